//! Signing and verifying whole folders.

use crate::sandbox::Sandbox;

const VERIFY: &str = "qtesla verify -p k.pub dist";

#[test]
fn folder_verifies_however_its_path_is_spelled() {
    let s = Sandbox::with_folder();
    s.ok("qtesla verify -p k.pub dist.manifest; cp dist.manifest first; ln -s dist current");
    for path in ["dist/", "./dist//", "$PWD/dist"] {
        s.ok(&format!(
            "rm dist.manifest*; qtesla sign -k k.key {path}; cmp first dist.manifest; qtesla verify -p k.pub {path}"
        ));
    }
    s.ok(VERIFY).prints("dist: OK\n").says("name: dist.manifest");
    s.ok("qtesla verify -p k.pub --manifest dist.manifest current").prints("current: OK\n");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn each_changed_removed_or_added_entry_is_named_with_its_cause() {
    for (change, entry, cause) in [
        ("echo ARM > arm64/app", "arm64/app", "does not match the signed checksum"),
        ("echo x >> .notes", ".notes", "the file has 8 bytes, but the manifest says 6"),
        ("rm amd64/app", "amd64/app", "removed"),
        ("rm -r amd64", "amd64/app", "removed"),
        ("mkdir -p x/y; touch x/y/.z", "x/y/.z", "added"),
        ("ln -s nowhere link", "link", "added"),
        ("mkfifo pipe", "pipe", "added"),
        ("ln -sf .notes latest", "latest", r#"a symlink to ".notes", but the manifest lists a symlink to "app.tgz""#),
        ("rm latest; cp app.tgz latest", "latest", "this is a file, but"),
        ("mv .notes ..; ln -s ../.notes .notes", ".notes", "but the manifest lists a file"),
        ("rm .notes; mkfifo .notes", ".notes", "a pipe"),
    ] {
        let ran = Sandbox::with_folder().run(&format!("(cd dist; {change}); {VERIFY}/")).exits(1);
        ran.prints(&format!("dist/{entry}: FAILED\ndist/: FAILED\n")).says(cause).never_shows("signed by");
    }
    let swap = "mv dist/arm64 x; mv dist/amd64 dist/arm64; mv x dist/amd64";
    let ran = Sandbox::with_folder().run(&format!("{swap}; {VERIFY} -q")).exits(1);
    ran.prints("dist/amd64/app: FAILED\ndist/arm64/app: FAILED\ndist: FAILED\n");
}

#[test]
fn links_are_never_followed() {
    let s = Sandbox::with_folder();
    s.run(&format!("mv dist/arm64 outside; ln -s ../outside dist/arm64; {VERIFY}"))
        .exits(1)
        .prints("dist/arm64: FAILED\ndist/arm64/app: FAILED\ndist: FAILED\n");
    s.ok(
        "cd dist; ln -s . self; ln -s one two; ln -s two one; ln -s /dev/zero zero; mkfifo ../pipe; ln -s ../pipe pipe",
    );
    s.ok(&format!("qtesla sign -k k.key --allow outside-links dist; echo changed > outside/app; {VERIFY}"));
    s.refuses("qtesla verify -p k.pub --manifest dist.manifest --entry one a", 1, "does not point to a listed file");
    s.refuses("qtesla sign -k k.key dist/one", 3, "(os error 40)");
}

#[test]
fn times_modes_and_empty_folders_are_not_signed() {
    let s = Sandbox::with_folder();
    s.ok(&format!(
        "cp dist.manifest first; chmod 700 dist/app.tgz; touch -t 200001010000 dist/.notes; mkdir -p dist/a/b; {VERIFY}"
    ));
    for options in ["--threads 1", "--threads 5 --backend portable"] {
        s.ok(&format!("qtesla sign -k k.key {options} dist; cmp first dist.manifest"));
    }
}

#[test]
fn manifest_inside_its_folder_leaves_out_itself_and_its_signature() {
    let s = Sandbox::with_folder();
    s.refuses("cd dist; qtesla sign -k ../k.key .", 2, "--manifest");
    s.refuses("cd dist; qtesla verify -p ../k.pub .", 2, "--manifest");
    s.ok("cd dist; for again in 1 2; do qtesla sign -k ../k.key --manifest arm64/M .; done; cmp arm64/M ../dist.manifest");
    s.ok(&format!("{VERIFY} --manifest $PWD/dist/arm64/../arm64/M"));
    s.run(&format!("touch dist/arm64/M.qsig.qsig; {VERIFY} --manifest dist/arm64/M")).exits(1);
    s.ok("mkfifo dist/P");
    s.refuses(&format!("{VERIFY} --manifest dist/P"), 3, "regular file");
}

#[test]
fn namesake_of_the_manifest_is_an_entry_like_any_other() {
    let s = Sandbox::with_folder();
    s.ok("qtesla sign -k k.key --manifest dist/arm64/SUMS dist");
    for planted in ["SUMS", "amd64/SUMS.qsig", "arm64/UMS"] {
        s.run(&format!("touch dist/{planted}; {VERIFY} --manifest dist/arm64/SUMS"))
            .exits(1)
            .prints(&format!("dist/{planted}: FAILED\ndist: FAILED\n"));
        s.ok(&format!("rm dist/{planted}"));
    }
}

#[test]
fn manifest_inside_may_be_a_link_only_to_verify_with_links_followed() {
    let s = Sandbox::with_folder();
    s.ok("ln -s ../dist.manifest{,.qsig} dist; ln -s dist.manifest outer");
    let inside = "--manifest dist/dist.manifest";
    s.ok(&format!("{VERIFY} {inside} --follow-links; {VERIFY} --manifest outer -s dist.manifest.qsig --any-name --exclude 'dist.*'"));
    s.refuses(&format!("{VERIFY} {inside}"), 3, "must be a regular file");
    s.refuses(&format!("qtesla sign -k k.key {inside} --follow-links dist"), 3, "must be a regular file");
}

#[test]
fn folder_that_cannot_be_listed_whole_writes_nothing() {
    let s = Sandbox::with_folder();
    s.ok("mkdir -p empty/within; mkfifo dist/arm64/pipe; echo more >> dist/.notes");
    s.refuses("qtesla sign -k k.key empty", 3, "nothing to sign");
    s.refuses("qtesla sign -k k.key dist", 3, "dist/arm64/pipe: this is a pipe");
    s.ok("rm dist/arm64/pipe");
    let _socket = std::os::unix::net::UnixListener::bind(s.path("dist/socket")).unwrap();
    s.refuses("qtesla sign -k k.key dist", 3, "dist/socket");
}

#[test]
#[cfg(target_os = "linux")]
fn unreadable_part_is_status_3_and_not_called_removed() {
    let s = Sandbox::with_folder();
    s.ok("chmod -R a+rwX .; cp $(which qtesla) tool");
    let tool = if rustix::process::geteuid().is_root() { "setpriv --reuid 1234 ./tool" } else { "./tool" };
    for part in ["dist/arm64", "dist/.notes"] {
        s.ok(&format!("chmod 0 {part}"));
        s.refuses(&format!("{tool} sign -k - dist < k.key"), 3, &format!("{part}: Permission denied"));
        s.refuses(&format!("{tool} verify -p k.pub dist"), 3, "denied")
            .prints(&format!("{part}: FAILED\ndist: FAILED\n"));
        s.ok(&format!("chmod 777 {part}"));
    }
}

#[test]
fn file_may_be_below_200_folders() {
    let s = Sandbox::empty();
    s.ok("deep=dist/$(printf 'd/%.0s' {1..200}); mkdir -p $deep; touch $deep/file; qtesla manifest dist");
    s.refuses("qtesla manifest -q dist/..", 3, "200 levels");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn folder_that_is_nested_ten_thousand_deep_is_past_a_limit() {
    let s = Sandbox::with_folder();
    // Each turn puts what there is below 250 more levels, so that no path is too long.
    s.ok("levels=$(printf 'd/%.0s' $(seq 250)); mkdir d; touch d/file
          for turn in $(seq 40); do mv d deep; mkdir -p $levels; mv deep $levels; done; mv d dist");
    s.refuses("qtesla sign -k k.key dist", 3, "200 levels");
    s.refuses(VERIFY, 3, "200 levels");
    s.ok("rm -rf dist");
}

#[test]
fn only_an_earlier_manifest_is_replaced_and_only_with_its_signature() {
    let s = Sandbox::with_folder();
    s.ok("echo more >> dist/.notes; cp dist.manifest noted; echo 'my notes' >> noted");
    for place in ["a", "k.key", "noted"] {
        s.refuses(&format!("qtesla sign -k k.key --manifest {place} dist"), 3, "would be lost");
    }
    s.refuses("qtesla sign -k k.key -o a dist", 3, "other than signatures");
    s.refuses("qtesla sign -k k.key --manifest new -o a dist", 3, "other than signatures");
    s.refuses("ulimit -f 2; qtesla sign -k k.key dist", 3, "File too large");
    s.ok(&format!("qtesla sign -k k.key dist; {VERIFY}"));
}

#[test]
fn pattern_over_files_and_subfolders_works_twice() {
    let s = Sandbox::with_folder();
    s.ok("rm dist.manifest*; qtesla sign -k k.key dist/*; ls dist > first; qtesla sign -k k.key dist/*; ls dist | cmp - first")
        .never_shows("warning");
    let all_ok = "dist/amd64: OK\ndist/app.tgz: OK\ndist/arm64: OK\ndist/latest: OK\n";
    s.ok("qtesla verify -p k.pub dist/*").prints(all_ok);
    for planted in ["touch dist/arm64.manifest.qsig.qsig", "rm dist/*.qsig.qsig; mkdir dist/arm64.qsig"] {
        s.run(&format!("{planted}; qtesla verify -p k.pub dist/*")).exits(3);
    }
}

#[test]
fn signature_options_apply_to_the_manifest() {
    let s = Sandbox::with_folder();
    s.ok("cp -RP dist v2; cp dist.manifest v2.manifest; cp dist.manifest.qsig v2.manifest.qsig");
    s.refuses("qtesla verify -p k.pub v2", 1, "\"dist.manifest\"").prints("v2: FAILED\n");
    s.ok("qtesla verify -p k.pub --name dist.manifest v2; qtesla verify -p k.pub --any-name -s dist.manifest.qsig v2");
    s.refuses(&format!("{VERIFY} --threshold 2"), 1, "only 1 of the 2");
    s.run(&format!("rm dist/.notes; grep -v notes v2.manifest > dist.manifest; {VERIFY}"))
        .exits(1)
        .prints("dist: FAILED\n");
    s.run(&format!("rm dist.manifest; {VERIFY}")).exits(3).says("dist.manifest");
}

#[test]
fn option_that_a_mode_cannot_honour_is_a_usage_error() {
    let s = Sandbox::with_folder();
    for command in [
        "sign -k k.key --raw dist",
        "sign -k k.key --manifest m a",
        "sign -k k.key --manifest m dist/amd64 dist/arm64",
        "sign -k k.key --manifest - dist",
        "sign -k k.key -p k.pub a",
        "sign -k k.key --raw -p k.pub a",
        "verify -p k.pub --raw dist",
        "verify -p k.pub --raw --since 1d a",
        "verify -p k.pub --raw --comment x a",
        "verify -p k.pub --raw --manifest dist.manifest a",
        "verify -p k.pub --raw --entry a a",
        "verify -p k.pub --manifest dist.manifest",
        "verify -p k.pub --manifest dist.manifest dist a",
        "verify -p k.pub --manifest dist.manifest --ignore-missing",
        "verify -p k.pub --manifest dist.manifest --checksums a a",
        "verify -p k.pub --manifest dist.manifest --entry latest a b",
        "verify -p k.pub --manifest dist.manifest --entry latest dist",
        "verify -p k.pub --entry a a",
        "verify -p k.pub --checksums a --entry a",
        "verify -p k.pub --checksums a -o out",
        "verify -p k.pub -o out dist",
        "verify -p k.pub -o out a b",
        "verify -p k.pub -o - --json a",
    ] {
        s.refuses(&format!("qtesla {command}"), 2, "").prints("");
    }
}

#[test]
fn folder_and_its_manifest_are_one_argument_however_they_are_spelled() {
    let s = Sandbox::with_folder();
    s.ok("ln -s . here; qtesla sign -k k.key --append dist \"$PWD/dist.manifest\" here/dist.manifest.qsig");
    s.ok("qtesla verify -p k.pub dist \"$PWD/dist.manifest\" a dist/../a.qsig").prints("dist: OK\na: OK\n");
}

#[test]
fn folder_that_is_not_as_asked_for_is_described() {
    let s = Sandbox::with_folder();
    s.ok("mkdir links; ln -s a links/one; qtesla sign -k k.key links");
    s.refuses("qtesla verify -p k.pub --ignore-missing links", 3, "only symlinks");
    for command in ["verify -p k.pub", "sign -k k.key"] {
        s.refuses(&format!("qtesla {command} a/"), 3, "a/: this is a file, but a folder is needed");
        s.refuses(&format!("qtesla {command} gone/"), 3, "gone/: No such file");
    }
    s.refuses("qtesla manifest --exclude '*' dist", 3, "everything in the folder is excluded");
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
