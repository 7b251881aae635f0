//! The advice that `sign` gives.

use crate::sandbox::Sandbox;

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; .ci/run runs it"]
fn folder_that_will_not_verify_elsewhere_gets_advice() {
    for (make, advice) in [
        ("mkdir .git; touch .git/{HEAD,config} arm64/.DS_Store", "dist/.git (and 1 more)"),
        ("touch App.tgz", "dist/App.tgz and dist/app.tgz"),
        ("touch README ReadMe", "dist/ReadMe and dist/README"),
        ("mkdir ARM64; touch ARM64/lib", "dist/ARM64 and dist/arm64"),
        ("touch \u{e9} e\u{301}", "Unicode form"),
        ("mkdir src; touch src/con.c", "dist/src/con.c"),
        ("touch 'My App.dmg' arm64/1.0~rc1", "GitHub would rename \"dist/My App.dmg\" (and 1 more)"),
    ] {
        let s = Sandbox::with_folder();
        let ran = s.ok(&format!("(cd dist; {make}); qtesla sign -k k.key dist")).says_once(advice);
        assert!(ran.stderr.contains("will not verify") || ran.stderr.contains("fails verification"), "{ran:?}");
        s.ok("qtesla sign -q -k k.key dist").says_nothing();
    }
}

#[test]
fn files_that_macos_keeps_for_itself_get_the_warning() {
    for make in ["touch dist/._app.tgz", "mkdir dist/__MACOSX; touch dist/__MACOSX/x"] {
        Sandbox::with_folder().ok(&format!("{make}; qtesla sign -k k.key dist")).says_once("--exclude");
    }
}

#[test]
fn names_that_github_would_change_get_one_warning() {
    let s = Sandbox::new();
    let ran = s
        .ok("mkdir 'a folder'; cd 'a folder'; touch 'My App 1.0~rc1.dmg' .hidden é; qtesla sign -k ../k.key My* .h* é");
    assert_eq!(
        ran.says("GitHub would rename \"My App 1.0~rc1.dmg\" (and 2 more)").stderr.matches("warning").count(),
        1
    );
    s.ok("qtesla sign -k k.key --name 'a b' a").says("GitHub");
    s.ok("touch 'a folder/App_1.0+x-y.dmg'; qtesla sign -k k.key 'a folder'/App*; qtesla sign --raw -k k.key 'a folder/é'")
        .never_shows("warning");
}

#[test]
fn signature_without_a_name_is_pointed_out_by_both_commands() {
    let s = Sandbox::new();
    s.ok("cat a | qtesla sign -k k.key -o a.qsig -").says("--name");
    s.ok("qtesla sign -k k.key --name '' a").says_nothing();
    s.ok("qtesla verify -p k.pub a").says("any name").prints("a: OK\n");
    s.ok("qtesla verify -q -p k.pub a; qtesla verify -p k.pub b; cat a | qtesla sign -k k.key --name a -")
        .never_shows("any name");
}

#[test]
fn withdrawn_and_research_sets_are_warned_of_once_unless_quiet() {
    let s = Sandbox::new();
    for (set, warnings) in [("I", 1), ("p-III-929", 1), ("p-I-2019", 0), ("p-I", 0)] {
        s.ok(&format!("qtesla keygen -a {set} -o {set}"));
        for command in [format!("sign -k {set}.key -- a b"), format!("verify -p {set}.pub -- a b")] {
            let count = |command: &str| s.ok(&format!("qtesla {command}")).stderr.matches("has the status").count();
            assert_eq!((count(&command), count(&command.replace("--", "-q"))), (warnings, 0), "{command}");
        }
    }
    s.ok("qtesla sign -k p-I.key --replace a; qtesla verify -p I.pub -p p-I.pub a").never_shows("warning");
}

#[test]
fn signature_that_is_put_inside_a_signed_folder_is_named_by_verify() {
    let s = Sandbox::with_folder();
    s.ok("qtesla sign -k k.key dist/app.tgz").says_nothing();
    s.refuses("qtesla verify -p k.pub dist", 1, "dist/app.tgz.qsig: not in the manifest");
    s.ok("qtesla sign -k k.key dist/app.tgz dist/arm64 dist; qtesla verify -q -p k.pub dist").says_nothing();
}
