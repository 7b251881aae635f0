//! Nothing waits on a pipe that the user did not name.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "slow; .ci/run runs it"]
fn pipe_in_the_place_of_a_signature_or_manifest_is_refused_at_once() {
    for (pipe, commands) in [
        ("dist.manifest", &["verify -p k.pub dist", "sign -k k.key dist", "sign -k k.key --append dist"][..]),
        (
            "dist.manifest.qsig",
            &["verify -p k.pub dist", "verify -p k.pub --manifest dist.manifest a", "sign -k k.key dist"],
        ),
        (
            "a.qsig",
            &["verify -p k.pub a", "verify -p k.pub --checksums a", "sign -k k.key a", "sign -k k.key --append a"],
        ),
        ("a.sig", &["verify -p k.pub --raw a", "sign -k k.key --raw a"]),
        ("n.pub", &["keygen -o n"]),
    ] {
        let s = Sandbox::with_folder();
        for make in ["mkfifo", "mkfifo behind; ln -s behind"] {
            s.ok(&format!("rm -f {pipe}; {make} {pipe}"));
            for command in commands {
                s.refuses(&format!("timeout 20 qtesla {command}"), 3, &format!("{pipe}: this is not a regular file"));
            }
        }
    }
}

#[test]
fn pipe_that_the_user_names_is_read() {
    Sandbox::with_folder()
        .ok("qtesla verify -p k.pub --manifest <(cat dist.manifest) -s <(cat dist.manifest.qsig) --any-name dist");
}

#[test]
#[cfg(target_os = "linux")]
fn file_that_does_not_know_its_size_is_to_be_piped() {
    let s = Sandbox::new();
    for command in ["sign -k k.key -o out", "sign --raw -k k.key -o out", "verify -p k.pub -s a.qsig", "inspect"] {
        s.refuses(&format!("qtesla {command} /proc/version"), 3, "pipe it").never_shows("changed");
    }
}
