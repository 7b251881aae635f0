//! Nothing waits on a pipe that the user did not name, and no shape of folder ends a run badly.

use crate::sandbox::Sandbox;

#[test]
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

/// Goes down so many folders of 250 letters in `dist`.
fn deep_down(levels: usize) -> String {
    format!(
        "cd dist; name=$(printf 'd%.0s' $(seq 250)); for level in $(seq {levels}); do mkdir -p $name; cd $name; done"
    )
}

#[test]
fn link_whose_path_is_longer_than_the_systems_limit_is_listed() {
    let s = Sandbox::with_folder();
    s.ok(&format!(
        "({}; touch file; ln -s file link); qtesla sign -k k.key dist; qtesla verify -p k.pub dist",
        deep_down(20)
    ));
    assert!(s.read("dist.manifest").contains("d/link -> file\n"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn folder_is_refused_as_soon_as_its_manifest_would_pass_the_limit() {
    let s = Sandbox::with_folder();
    s.ok(&format!("{}; seq 20000 | xargs touch", deep_down(190)));
    for command in ["sign -k k.key", "sign -k k.key --append", "verify -p k.pub"] {
        s.refuses(&format!("ulimit -v 819200; qtesla {command} dist"), 3, "256 MiB for a manifest");
    }
    s.ok("rm -rf dist");
}
