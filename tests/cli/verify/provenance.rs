//! Trust never comes from the folder that is being verified.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "slow; .ci/run runs it"]
fn key_from_inside_the_folder_is_wrong_usage_unless_it_is_pinned_from_outside() {
    let s = Sandbox::with_folder();
    let pin = s.fingerprint("k.pub");
    s.ok("cp k.pub dist; ln -s ../k.pub dist/link; ln -s .. dist/up; ln -s dist/k.pub inward; ln -s dist alias
          cp k.pub dist/twice.pub; ln dist/twice.pub hard.pub; qtesla sign -k k.key --allow outside-links dist");
    s.write("outside.toml", "public-key = 'dist/k.pub'");
    s.write("pinned.toml", format!("public-key = 'dist/k.pub'\nfingerprint = '{pin}'"));
    for trust in [
        "-p dist/k.pub",
        "-p dist",
        "-p dist/link",
        "-p dist/up/k.pub",
        "-p inward",
        "-p alias/k.pub",
        "-p hard.pub",
        "-p - < dist/k.pub",
        "-p k.pub -p dist/k.pub",
        "--policy outside.toml",
    ] {
        for verified in ["dist/", "dist.manifest", "a dist", "--manifest dist.manifest alias/"] {
            s.refuses(&format!("qtesla verify -q {trust} {verified}"), 2, "proves nothing").prints("");
        }
        s.ok(&format!("qtesla verify -q {trust} --fingerprint {pin} dist/; qtesla verify -q {trust} a")).says_nothing();
    }
    let from_inside = "cd dist; echo \"public-key = 'k.pub'\" | qtesla verify --policy - --manifest ../dist.manifest .";
    s.refuses(from_inside, 2, "proves nothing");
    s.ok("qtesla verify -q --policy pinned.toml dist/; qtesla verify -q -p dist/../k.pub dist/").says_nothing();
}

#[test]
fn policy_or_revocation_list_from_inside_the_folder_is_wrong_usage_even_with_a_pin() {
    let s = Sandbox::with_folder();
    let pin = s.fingerprint("k.pub");
    s.write("dist/policy.toml", "public-key = '../k.pub'");
    s.write("outside.toml", "public-key = 'k.pub'\nrevoked = 'dist/revoked'");
    s.ok("touch dist/revoked; ln -s dist/policy.toml link; qtesla sign -k k.key dist");
    for trust in
        ["--policy dist/policy.toml", "--policy link", "--policy outside.toml", "-p k.pub --revoked dist/revoked"]
    {
        s.refuses(&format!("qtesla verify {trust} --fingerprint {pin} dist"), 2, "proves nothing");
    }
    s.ok("cp -R dist old; qtesla verify -q --policy old/policy.toml dist").says_nothing();
}

#[test]
fn key_is_found_inside_a_folder_whose_absolute_path_is_too_long() {
    let s = Sandbox::with_folder();
    let descend = "top=$PWD; for _ in {1..20}; do name=$(printf %0250d 0); mkdir -p $name; cd $name; done";
    s.ok(&format!("{descend}; mkdir dist; cp $top/k.pub dist; qtesla sign -k $top/k.key dist"));
    s.run(&format!("{descend}; qtesla verify -p dist/k.pub dist")).exits(2).says("proves nothing");
    s.ok(&format!("{descend}; qtesla verify -p $top/k.pub dist"));
}

#[test]
fn key_is_found_inside_a_folder_below_one_that_cannot_be_searched() {
    let s = Sandbox::with_folder();
    s.ok(
        "mkdir -p locked/work; cp k.pub dist; qtesla sign -k k.key dist; cp -R dist* k.pub $(which qtesla) locked/work",
    );
    let verify = |key: &str| s.run_below_locked_folder(&format!("verify -p {key} dist"));
    verify("k.pub").exits(0);
    verify("dist/k.pub").exits(2).says("proves nothing");
}

#[test]
fn key_from_a_pipe_or_with_another_name_outside_the_folder_is_trusted() {
    let s = Sandbox::with_folder();
    s.ok("cat k.pub | qtesla verify -p - dist; qtesla verify -p <(cat k.pub) dist; ln k.pub twin; qtesla verify -p twin dist");
    s.ok("mkdir keys; cp k.pub keys; ln -s keys alias; qtesla verify -p alias/k.pub dist");
}

#[test]
fn key_inside_the_folder_is_found_beside_one_that_has_another_name_outside() {
    let s = Sandbox::with_folder();
    s.ok("ln k.pub twin; cp k.pub dist; qtesla sign -k k.key dist");
    s.refuses("qtesla verify -p twin -p dist/k.pub dist", 2, "dist/k.pub is inside");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace; .ci/run runs it"]
fn key_whose_folder_cannot_be_told_does_not_pass_as_outside() {
    let s = Sandbox::with_folder();
    s.ok("mkdir keys; cp k.pub keys");
    let failing_disk = "strace -f -o /dev/null -P keys/.. -e inject=%%stat:error=EIO";
    s.refuses(&format!("{failing_disk} qtesla verify -p keys/k.pub dist"), 3, "cannot tell which folder");
}
