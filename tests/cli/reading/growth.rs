//! Work and memory must grow no faster than the input. Caps on processor time stop a run that does.

use std::fmt::Write;

use crate::sandbox::{Sandbox, capped};

/// A signed list `SUMS` of at most `size` bytes: the file `a`, and then lines as short as can be.
fn with_long_list(size: usize) -> Sandbox {
    let s = Sandbox::new();
    let (mut list, zeros) = (s.ok("sha256sum a").stdout, "0".repeat(64));
    for i in 0..(size - list.len()) / 72 {
        writeln!(list, "{zeros} {i:06x}").unwrap();
    }
    s.write("SUMS", list);
    s.ok("qtesla sign -k k.key SUMS");
    s
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn files_that_a_long_list_does_not_have_take_linear_time() {
    let verify = capped(200, 8, "qtesla verify -p k.pub --checksums SUMS $(seq -f x%g 50000) 2> /dev/null");
    assert_eq!(with_long_list(16 << 20).run(&verify).exits(1).stdout.matches("FAILED").count(), 50000);
}

#[test]
#[ignore = "writes 256 MiB; .ci/run runs it"]
fn list_at_the_limit_takes_at_most_twice_its_size_and_less_memory_is_status_3() {
    let s = with_long_list(256 << 20);
    for source in ["SUMS --ignore-missing", "- -s SUMS.qsig --any-name a < SUMS"] {
        s.ok(&capped(512, 90, &format!("qtesla verify -p k.pub --checksums {source}"))).prints("a: OK\n");
    }
    for mebibytes in [100, 300] {
        s.refuses(&capped(mebibytes, 90, "qtesla verify -p k.pub --checksums SUMS a"), 3, "memory");
    }
    for kibibytes in [100_000, 300_000] {
        s.run(&format!("ulimit -v {kibibytes}; yes | qtesla verify -p k.pub --checksums - -s SUMS.qsig")).exits(3);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn threads_keep_within_the_limit_of_open_files() {
    let s = Sandbox::new();
    s.ok("mkdir d; cd d; touch $(seq 256); ulimit -n 32
          for again in 1 2; do qtesla sign --threads 64 -k ../k.key *; done; qtesla verify --threads 64 -p ../k.pub *
          for n in $(seq 64); do mkdir -p $n.d/e; (cd $n.d/e; touch $(seq 32)); done; cd ..
          qtesla sign --threads 64 -k k.key d; qtesla verify --threads 64 -p k.pub d");
}

#[test]
fn file_with_no_trusted_signer_is_not_read() {
    let s = Sandbox::new();
    std::fs::File::create(s.path("huge")).unwrap().set_len(1 << 40).unwrap();
    s.ok("qtesla keygen -o other; cp a.qsig huge.qsig");
    for file in ["huge", "-s a.qsig /dev/zero", "--checksums huge"] {
        s.refuses(&capped(32, 2, &format!("qtesla verify -p other.pub {file}")), 1, "not signed by a trusted key");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn trusted_keys_take_linear_time() {
    let s = Sandbox::new();
    s.ok("mkdir keys; cp k.pub keys");
    // Any bytes are an ML-DSA key.
    let set: qtesla::Algorithm = "ML-DSA-65".parse().unwrap();
    let key =
        |i: u32| qtesla::VerifyingKey::from_bytes(set, &i.to_le_bytes().repeat(set.public_key_len() / 4)).unwrap();
    for file in 0..40 {
        s.write(&format!("keys/{file}.pub"), (0..4000).map(|i| key(4000 * file + i).to_armor()).collect::<String>());
    }
    s.ok(&capped(1024, 20, "qtesla verify -p keys a"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn folders_that_are_signed_with_their_parent_take_linear_time() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -a ML-DSA-44 -o fast; mkdir dist; cd dist; mkdir {1..3000}; touch {1..3000}/file");
    s.ok(&capped(256, 10, "for again in 1 2; do qtesla sign -k fast.key dist/* dist; done"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn signers_and_revocations_take_linear_time() {
    let s = Sandbox::new();
    let signers = String::from_iter((0..11_000).map(|i| format!("s{i}={{fingerprint='{i:064x}'}}\n")));
    s.write("p.toml", format!("revoked = 'revoked'\n[signers]\nours = 'k.pub'\n{signers}"));
    s.write("revoked", String::from_iter((0..100_000).map(|i| format!("{:064x} lost\n", 2 * i))));
    s.ok(&capped(256, 2, "qtesla verify --policy p.toml a; qtesla inspect p.toml > /dev/null"));
}

#[test]
fn key_folder_that_is_named_many_times_is_held_once() {
    let s = Sandbox::new();
    s.ok("mkdir keys; for n in {1..20}; do cp k.pub keys/$n.pub; done");
    s.write(
        "p.toml",
        format!("public-key = [{}]", String::from_iter((1..200).map(|i| format!("'{}keys',", "./".repeat(i))))),
    );
    s.ok(&capped(32, 2, "qtesla verify --policy p.toml a"));
}

#[test]
fn long_comment_and_long_argument_take_linear_time() {
    let s = Sandbox::new();
    s.write("SUMS", format!("{}# {}\n", s.ok("sha256sum a").stdout, "aSHA(".repeat(200_000)));
    s.ok(&capped(64, 2, "qtesla sign -k k.key SUMS; qtesla verify -p k.pub --checksums SUMS"));
    let deep = capped(64, 2, "qtesla verify -p k.pub --checksums SUMS $(printf 'x/%.0s' {1..60000})b 2> /dev/null");
    s.run(&deep).exits(1);
}
