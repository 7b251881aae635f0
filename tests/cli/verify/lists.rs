//! A manifest or checksum list as an argument of `verify`.

use crate::sandbox::Sandbox;

const VERIFY: &str = "qtesla verify -q -p k.pub";

#[test]
fn manifest_stands_for_the_folder_next_to_it() {
    let s = Sandbox::with_folder();
    s.ok("qtesla verify -p k.pub dist.manifest").prints("dist.manifest: OK\n");
    s.ok("qtesla verify -p k.pub dist*").prints("dist: OK\n");
    s.ok("qtesla sign --raw -k k.key dist.manifest; echo >> dist/.notes");
    for arguments in ["dist.manifest", "a ./dist.manifest", "dist.manifest dist/", "dist*", "--raw dist.manifest"] {
        let ran = s.refuses(&format!("{VERIFY} {arguments}"), 1, "dist/.notes");
        assert_eq!(ran.stdout.matches("dist/.notes: FAILED").count(), 1, "{ran:?}");
    }
    s.ok(&format!("{VERIFY} --list-only dist.manifest")).says_nothing();
    s.ok(&format!("rm dist/.notes; touch dist/log; {VERIFY} --ignore-missing --exclude log dist.manifest"));
}

#[test]
fn checksum_list_stands_for_the_files_that_are_next_to_it() {
    let s = Sandbox::new();
    s.ok(
        "mkdir got; sha256sum a b k.pub > got/SUMS; qtesla sign -k k.key got/SUMS; qtesla sign --raw -k k.key got/SUMS",
    );
    for way in ["", "--raw"] {
        s.ok(&format!("cp a b got; {VERIFY} {way} got/SUMS")).says("skipped 1 missing entry").prints("");
        s.ok(&format!("cd got; qtesla verify -p ../k.pub {way} SUMS && sha256sum -c --ignore-missing SUMS"));
        s.ok("echo >> got/b");
        s.refuses(&format!("{VERIFY} {way} got/SUMS"), 1, "got/b").prints("got/b: FAILED\ngot/SUMS: FAILED\n");
    }
    s.refuses(&format!("{VERIFY} a got/SUMS"), 1, "got/b");
}

#[test]
fn status_0_needs_a_checked_file_that_is_not_a_list() {
    let s = Sandbox::with_folder();
    s.ok("mkdir alone; cp dist.manifest* alone; sha256sum a > alone/SUMS; md5sum a > MD5SUMS; cd alone
          sha256sum SUMS dist.manifest > LISTS; qtesla sign -k ../k.key SUMS LISTS ../MD5SUMS");
    for (lists, remedy) in [
        ("alone/dist.manifest", "--manifest"),
        ("alone/SUMS", "--checksums"),
        ("alone/LISTS", "--checksums"),
        ("MD5SUMS", "--list-only"),
        ("alone/SUMS alone/dist.manifest", "--list-only"),
    ] {
        s.refuses(&format!("qtesla verify -p k.pub {lists}"), 3, remedy).says("--list-only").never_shows(": OK");
        s.ok(&format!("{VERIFY} --list-only {lists}; {VERIFY} a {lists}"));
    }
}

#[test]
fn list_is_a_file_like_any_other_when_it_is_copied_or_piped() {
    let s = Sandbox::with_folder();
    s.ok(&format!("echo >> dist/.notes; {VERIFY} -o copy dist.manifest; cmp copy dist.manifest"));
    s.ok(&format!("{VERIFY} -s dist.manifest.qsig --name dist.manifest - < dist.manifest"));
}

#[test]
fn signed_list_of_revoked_keys_verifies_with_list_only() {
    let s = Sandbox::new();
    s.write("revoked.txt", "ab".repeat(32) + " stolen\n");
    s.ok(&format!("qtesla sign -k k.key revoked.txt; {VERIFY} --list-only revoked.txt"));
    s.refuses(&format!("{VERIFY} revoked.txt"), 3, "--list-only");
}

#[test]
fn file_in_the_place_of_its_folder_is_refused_unless_its_entry_is_named() {
    let s = Sandbox::new();
    s.ok("mkdir app; cp a app/app; cp b app; qtesla sign -k k.key app; rm -r app; cp a app");
    s.refuses(&format!("{VERIFY} --manifest app.manifest app"), 3, "--entry app").prints("app: FAILED\n");
    s.refuses(&format!("{VERIFY} --manifest app.manifest app/"), 3, "a folder is needed");
    for arguments in ["--entry app app", "b"] {
        s.ok(&format!("qtesla verify -p k.pub --manifest app.manifest {arguments}")).never_shows("only 1");
    }
    s.ok(&format!("mkdir one; cp a one/one; qtesla sign -k k.key one; {VERIFY} --manifest one.manifest one/one"));
}

#[test]
fn each_argument_gets_a_line_whatever_failed() {
    let s = Sandbox::with_folder();
    for wrong in ["--comment v9", &format!("--fingerprint {}", "0".repeat(64)), "--revoked gone"] {
        let ran = s.run(&format!("{VERIFY} {wrong} --manifest dist.manifest dist/app.tgz"));
        assert!(ran.status != Some(0) && ran.stdout.ends_with("dist/app.tgz: FAILED\n"), "{ran:?}");
    }
}

#[test]
fn with_a_manifest_no_argument_is_verified_in_another_way() {
    let s = Sandbox::new();
    s.ok("mkdir v2; echo newer > v2/a; qtesla sign -k k.key v2");
    for other in ["a.qsig/", "docs/", "b/"] {
        s.run(&format!("qtesla verify -p k.pub --manifest v2.manifest a {other}")).exits(1).never_shows("OK");
        s.run(&format!("qtesla verify -p k.pub --manifest gone a {other}")).exits(3).never_shows("OK");
        s.refuses(&format!("qtesla verify -p k.pub --manifest v2.manifest --ignore-missing a {other}"), 2, "FOLDER");
    }
    s.run("qtesla verify -p k.pub a a.qsig/").exits(3).prints("a: OK\na.qsig/: FAILED\n");
}
