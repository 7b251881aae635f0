//! `verify -o`: no byte is given out before the verdict.

use crate::sandbox::{Sandbox, capped};

const WAYS: [&str; 5] = [
    "dist/app.tgz",
    "--raw dist/app.tgz",
    "--checksums SUMS dist/app.tgz",
    "--manifest dist.manifest --entry app.tgz - < dist/app.tgz",
    "-s dist/app.tgz.qsig --name app.tgz <(cat dist/app.tgz)",
];

fn signed_in_every_way() -> Sandbox {
    let s = Sandbox::with_folder();
    s.ok("sha256sum dist/app.tgz > SUMS; qtesla sign -k k.key SUMS dist/app.tgz; qtesla sign --raw -k k.key dist/app.tgz");
    s
}

#[test]
fn file_that_verifies_is_copied_in_every_way_of_verifying() {
    let s = signed_in_every_way();
    for way in WAYS {
        let to_file = s.ok(&format!("rm -f out; umask 22; qtesla verify -p k.pub -o out {way}; cmp out dist/app.tgz"));
        assert!(to_file.stdout.ends_with(": OK\n"));
        s.ok("find out -perm 644").prints("out\n");
        for stdout in ["-", "/dev/stdout"] {
            s.ok(&format!("qtesla verify -p k.pub -o {stdout} {way}")).prints(&s.read("out")).says(": OK");
        }
    }
}

#[test]
fn file_that_fails_creates_nothing_and_prints_nothing() {
    let s = signed_in_every_way();
    s.write("dist/app.tgz", s.read("dist/app.tgz").replace("5000", "6666"));
    for way in WAYS {
        s.refuses(&format!("qtesla verify -p k.pub -o out {way}"), 1, "");
        s.refuses(&format!("qtesla verify -p k.pub -o - {way}"), 1, ": FAILED").prints("");
    }
}

#[test]
fn copy_replaces_only_an_empty_file_or_the_same_bytes() {
    let s = Sandbox::new();
    s.ok(": > out; for again in 1 2; do qtesla verify -p k.pub -o out a; done; cmp out a; cat a a > longer; head -c 2 a > shorter");
    for place in ["b", "longer", "shorter", "a", "k.pub", "nowhere/out"] {
        s.refuses(&format!("qtesla verify -p k.pub -o {place} a"), 3, "").prints("a: FAILED\n");
    }
    s.ok("mkfifo pipe; cat pipe > got & qtesla verify -p k.pub -o pipe a; wait; cmp got a");
}

#[test]
fn bytes_that_are_given_out_are_those_that_were_hashed() {
    let s = Sandbox::new();
    // The copy waits for its reader, who first rewrites the file.
    s.ok("seq 200000 > big; cp big first; qtesla sign -k k.key big
          qtesla verify -p k.pub -o - big | (dd bs=1 count=1; yes | head -c 2000000 1<> big; cat) | cmp - first");
}

#[test]
#[cfg(target_os = "linux")]
fn kill_leaves_no_unverified_copy() {
    let s = Sandbox::new();
    s.ok("mkdir place; mkfifo pipe");
    for output in ["place/out", "-"] {
        s.ok(&format!(
            "TMPDIR=place qtesla verify -p k.pub -s a.qsig -o {output} pipe &
             exec 3> pipe; head -c 3000000 /dev/zero >&3; kill -9 $!; wait; ls -A place"
        ))
        .prints("");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn memory_stays_flat_and_a_full_disk_is_status_3() {
    let s = Sandbox::new();
    s.ok("head -c 100000000 /dev/zero > big; qtesla sign -k k.key big");
    s.ok(&capped(32, 20, "qtesla verify --threads 2 -p k.pub -o - big | cmp - big"));
    for output in ["out", "-"] {
        s.refuses(
            &format!("ulimit -f 1000; qtesla verify -p k.pub -o {output} big"),
            3,
            "cannot store a temporary copy",
        )
        .never_shows("\0");
    }
}
