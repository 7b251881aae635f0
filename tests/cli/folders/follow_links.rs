//! `--follow-links`.

use crate::sandbox::{Sandbox, capped};

/// Laid out as Hugging Face's cache is, and signed in `model.manifest`.
fn with_snapshot() -> Sandbox {
    let s = Sandbox::new();
    s.ok("mkdir -p hub/{blobs,snapshots/1f3a/onnx}; cd hub; seq 9000 > blobs/aa; echo {} > blobs/bb; cd snapshots/1f3a
          ln -s ../../blobs/aa model.safetensors; ln -s ../../blobs/bb config.json; ln -s ../../../blobs/aa onnx/model.onnx
          ln -s onnx other; cd ../../..; ln -s hub/snapshots/1f3a model");
    s.refuses("qtesla sign -k k.key model", 3, "--follow-links");
    s.ok("qtesla sign -k k.key --follow-links model").says_nothing();
    s
}

#[test]
fn snapshot_is_signed_by_its_content_and_a_plain_copy_verifies() {
    let s = with_snapshot();
    s.ok("cp -rL model copy; qtesla manifest copy | cmp - model.manifest");
    s.ok("qtesla verify -p k.pub --manifest model.manifest copy/; qtesla verify -p k.pub --follow-links model/");
    s.run("qtesla verify -p k.pub model/").exits(1).says("this is a symlink");
    s.ok("rm copy/other/*; mv copy/other emptied; ln -s ../emptied copy/other
          qtesla verify -p k.pub --manifest model.manifest --follow-links --ignore-missing copy");
    s.run("echo [] > hub/blobs/bb; qtesla verify -p k.pub --follow-links model/").exits(1).says("config.json");
    s.ok("qtesla manifest --follow-links --exclude other/ --exclude '*.onnx' --exclude blobs model | wc -l")
        .prints("3\n");
}

#[test]
fn loop_or_link_to_nothing_or_to_a_pipe_fails_unopened() {
    for (target, cause) in [
        ("nowhere", "broken symlink"),
        ("config.json", "loop"),
        (".", "loop"),
        ("/dev/zero", "device"),
        ("../../../pipe", "pipe"),
    ] {
        let s = with_snapshot();
        s.ok(&format!("mkfifo pipe; ln -sfn {target} model/config.json"));
        s.refuses("qtesla sign -k k.key --follow-links model", 3, cause).says("config.json");
        s.run("qtesla verify -p k.pub --follow-links --ignore-missing model").exits(1).says("config.json").says(cause);
    }
}

#[test]
fn listed_link_is_compared_as_a_link_and_no_more_is_read_than_is_listed() {
    let s = Sandbox::with_folder();
    s.ok("qtesla verify -p k.pub --follow-links dist");
    s.run("cp dist/app.tgz same; ln -sf ../same dist/latest; qtesla verify -p k.pub --follow-links dist").exits(1);
    s.ok("ln -sf app.tgz dist/latest; truncate -s 1T huge; ln -sf ../huge dist/app.tgz");
    s.run(&capped(100, 5, "qtesla verify -p k.pub --follow-links dist")).exits(1).says("bytes");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn links_that_multiply_folders_meet_the_limit() {
    let s = Sandbox::empty();
    s.ok("mkdir {0..40}; for i in {0..39}; do ln -s ../$((i + 1)) $i/a; ln -s ../$((i + 1)) $i/b; done");
    // What is excluded counts as folders do, and brings the limit nearer in less time.
    s.run("touch 40/{1..100}.tmp; qtesla manifest --follow-links --exclude '*.tmp' 0")
        .exits(3)
        .says("limit of 2000000");
}
