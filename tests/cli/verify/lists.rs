//! A manifest or checksum list as an argument of `verify`.

use crate::sandbox::Sandbox;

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
fn last_slash_is_advised_only_if_the_manifest_is_named_after_the_argument() {
    let s = Sandbox::new();
    s.ok("mkdir dist; touch dist/{a,d,dist}; qtesla sign -k k.key dist");
    for file in ["dist/a", "dist/d"] {
        s.ok(&format!("qtesla verify -p k.pub --manifest dist.manifest {file}")).never_shows(&format!("{file}/"));
    }
    s.ok("qtesla verify -q -p k.pub --manifest dist.manifest dist/dist").says("write dist/dist/");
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
