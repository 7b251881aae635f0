//! Outputs that exist, and outputs that cannot be written.

use crate::sandbox::Sandbox;

#[test]
fn other_outputs_replace_only_an_empty_file_or_the_same_bytes() {
    let s = Sandbox::new();
    for command in ["pubkey -k k.key", "export k.pub", "export k.key"] {
        s.refuses(&format!("qtesla {command} -o a"), 3, "already exists");
        s.ok(&format!(": > out; qtesla {command} -o out; qtesla {command} -o out; qtesla {command} -o - | cmp - out"));
    }
    s.ok("qtesla pubkey -k k.key -o k.pub");
}

#[test]
#[cfg(target_os = "linux")]
fn failed_write_is_status_3() {
    let s = Sandbox::new();
    for command in [
        "sign -k k.key -o - a",
        "verify -p k.pub a b",
        "pubkey -k k.key",
        "inspect k.pub",
        "params",
        "completions bash",
        "--help",
    ] {
        s.refuses(&format!("qtesla {command} > /dev/full"), 3, "standard output");
    }
    s.refuses("qtesla sign -k k.key -o /dev/full a", 3, "/dev/full");
    s.ok("qtesla verify -p k.pub a 2> /dev/full");
}

#[test]
fn no_two_outputs_are_the_same_file() {
    let s = Sandbox::with_folder();
    s.ok("qtesla kex offer --state state -o A; qtesla kex accept -o B A; touch empty n.pub m.key; ln -s free link; ln empty twin");
    for command in [
        "kex accept -o empty A > empty",
        "kex accept -o twin A >> empty",
        "kex accept -o /dev/stdout A",
        "kex accept -o - A",
        "kex accept -o C A >> A",
        "kex offer --state empty -o - > empty",
        "kex offer --state free -o dist/../free",
        "kex finish --state state B >> state",
        "kex finish --state state B >> B",
        "keygen -o n > n.pub",
        "keygen -o m > m.key",
        "import -o n A > n.pub",
        "sign -k k.key --json a >> a.qsig",
        "sign -k k.key --json b a >> a.qsig",
        "sign -k k.key --json dist >> dist.manifest",
        "sign -k k.key -o - dist >> dist.manifest",
        "sign -k k.key --manifest free -o ./free dist",
        "sign -k k.key -o dist.manifest dist",
        "verify -p k.pub --json -o empty a > empty",
        "bench --plot free.svg --samples ./free.svg",
        "bench --plot free --samples link",
        "bench --samples empty > empty",
    ] {
        s.refuses(&format!("qtesla {command}"), 2, "cannot both go to").prints("");
    }
    s.ok("qtesla sign -k k.key --json -o /dev/null a > /dev/null; qtesla sign -k k.key a > a.qsig; qtesla verify -p k.pub a");
}

#[test]
#[cfg(target_os = "linux")]
fn files_are_written_below_a_folder_that_cannot_be_searched() {
    let s = Sandbox::empty();
    // Without its capabilities, root must obey a folder's mode too.
    let as_user = if rustix::process::geteuid().is_root() { "setpriv --bounding-set=-all" } else { "" };
    s.ok(&format!(
        "mkdir -p closed/work/dist; cd closed/work; echo a > dist/a; trap 'chmod 700 ..' EXIT; chmod 0 ..
         q() {{ {as_user} qtesla \"$@\"; }}
         q keygen -o k; ln -s k.key link; q passwd -k link --remove
         for _ in 1 2; do q sign -k k.key dist/a; q sign -k k.key dist; done
         q verify -p k.pub dist; q verify -p k.pub -o copy dist/a; cmp copy dist/a; test -L link"
    ));
}

#[test]
#[ignore = "needs to mount; .ci/run runs it"]
fn bind_mounted_output_gets_a_hint() {
    let s = Sandbox::with_folder();
    if s.run("unshare -rm mount --bind a b").status != Some(0) {
        return eprintln!("NOT RUN: this user cannot mount");
    }
    for (output, signed) in [("a.qsig", "a"), ("dist.manifest", "dist"), ("dist.manifest.qsig", "dist")] {
        let script = format!("unshare -rm sh -c 'mount --bind {output} {output}; qtesla sign -k k.key {signed}'");
        s.refuses(&script, 3, "mount its folder instead");
    }
}
