//! What goes through, but with a word about it.

use crate::sandbox::Sandbox;

#[test]
fn links_that_lead_out_of_a_folder_get_one_warning() {
    let s = Sandbox::with_folder();
    s.ok("ln -s ../app.tgz dist/arm64/inside; qtesla sign -k k.key dist").says_nothing();
    s.ok(
        "ln -s ../../a dist/arm64/b; ln -s \"$PWD/a\" dist/c; ln -s arm64/../../a dist/d; qtesla sign -q -k k.key dist",
    )
    .says_once("dist/arm64/b (and 2 more) points outside");
}

#[test]
fn any_secret_key_among_what_is_signed_is_named() {
    let s = Sandbox::with_folder();
    s.ok("qtesla keygen --hybrid -o other; cp k.pub $ROOT/docs/formats.md dist; qtesla sign -k k.key dist")
        .says_nothing();
    for key in [
        "cat other.key",
        r"tr -d ' \n' < other.key",
        "cat $ROOT/tests/fixtures/v1/TESLA-sharp-II.key k.pub",
        "cat $ROOT/tests/vectors/ML-DSA-65/seed.pem",
    ] {
        s.ok(&format!("{key} > dist/arm64/x"));
        for options in ["dist", "--append dist", "-o sig dist/arm64/x"] {
            s.ok(&format!("qtesla sign -q -k k.key {options}")).says("dist/arm64/x contains a secret key");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn folder_that_will_not_verify_elsewhere_gets_advice() {
    for (make, advice) in [
        ("mkdir .git; touch .git/{HEAD,config} arm64/.DS_Store", "dist/.git (and 1 more)"),
        ("touch App.tgz", "dist/App.tgz and dist/app.tgz"),
        ("touch README ReadMe", "dist/ReadMe and dist/README"),
        ("mkdir ARM64; touch ARM64/lib", "dist/ARM64 and dist/arm64"),
        ("touch \u{e9} e\u{301}", "Unicode form"),
        ("touch 'My App.dmg' arm64/1.0~rc1", "GitHub would rename \"dist/My App.dmg\" (and 1 more)"),
    ] {
        let s = Sandbox::with_folder();
        let ran = s.ok(&format!("(cd dist; {make}); qtesla sign -k k.key dist")).says_once(advice);
        assert!(ran.stderr.contains("will not verify") || ran.stderr.contains("fails verification"), "{ran:?}");
        s.ok("qtesla sign -q -k k.key dist").says_nothing();
    }
}

#[test]
fn each_kind_of_warning_comes_once_for_all_files() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other; qtesla sign -k other.key a b").says_once("was overwritten in a.qsig (and 1 more)");
}

#[test]
fn malformed_manifest_is_signed_with_a_warning() {
    let s = Sandbox::with_folder();
    s.ok("head -c 100 dist.manifest > x.manifest; qtesla sign -k k.key x.manifest dist.manifest")
        .says_once("warning")
        .says("x.manifest (line 2");
}

#[test]
fn verifying_a_list_alone_says_that_its_files_were_not_checked() {
    let s = Sandbox::with_folder();
    s.ok("sha256sum a > SUMS; qtesla sign -k k.key SUMS");
    for (list, remedy) in [("dist.manifest", "--manifest dist.manifest FOLDER/"), ("SUMS", "--checksums SUMS")] {
        s.ok(&format!("qtesla verify -p k.pub {list}"))
            .says("not the files that it lists")
            .says(remedy)
            .prints(&format!("{list}: OK\n"));
        s.ok(&format!("qtesla verify -q -p k.pub {list}")).says_nothing();
    }
    s.ok("qtesla verify -p k.pub a dist").never_shows("not the files");
}

#[test]
fn file_in_the_place_of_its_folder_is_a_warning_and_a_last_slash_demands_a_folder() {
    let s = Sandbox::new();
    s.ok("mkdir -p app/bin; cp a app/bin/app; cp b app; qtesla sign -k k.key app; qtesla verify -p k.pub --manifest app.manifest app/");
    s.ok("rm -r app; cp a app; qtesla verify -q -p k.pub --manifest app.manifest app")
        .says("warning: only 1 of the 2 entries");
    s.ok("qtesla verify -p k.pub --manifest app.manifest b")
        .says("note: only 1 of the 2 entries")
        .never_shows("warning");
    s.refuses("qtesla verify -p k.pub --manifest app.manifest app/", 3, "a folder is needed");
}

#[test]
fn passphrase_that_goes_unused_gets_a_note() {
    let s = Sandbox::new();
    for command in ["keygen --hybrid -o n", "import -o m <(qtesla export k.key)"] {
        s.ok(&format!("QTESLA_PASSPHRASE=x qtesla {command}")).says("the key is not encrypted");
    }
}

#[test]
fn threshold_above_the_trusted_keys_blames_the_options() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other");
    s.refuses("qtesla verify -p k.pub -p other.pub -p k.pub --threshold 3 a", 1, "too few keys are trusted")
        .says("lower --threshold");
    s.refuses("qtesla verify -p k.pub -p other.pub --threshold 2 a", 1, "only 1 of the 2").never_shows("--threshold");
}
