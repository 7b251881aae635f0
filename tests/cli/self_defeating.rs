//! Ways of signing that would leave something that cannot verify.

use crate::sandbox::Sandbox;
use crate::vaults::{OPENSSL, make_vault};

#[test]
fn standard_output_is_never_signed_if_something_will_be_printed() {
    let s = Sandbox::with_folder();
    s.ok("touch dist/out");
    for arguments in ["--json dist", "-o - dist", "--json dist/out", "--raw -o - dist/out"] {
        s.ok("cp dist.manifest before");
        s.run(&format!("qtesla sign -k k.key {arguments} > dist/out")).exits(3).says("standard output goes to");
        s.ok("cmp dist.manifest before; test ! -e dist/out.qsig");
    }
    s.ok("qtesla sign -k k.key dist > dist/out; qtesla verify -p k.pub dist");
    s.ok("qtesla sign -k k.key --json --exclude /out dist > dist/out; qtesla verify -p k.pub --exclude /out dist");
}

#[test]
fn folder_that_reaches_its_own_manifest_or_signature_through_a_link_is_refused() {
    for target in ["dist.manifest", "dist.manifest.qsig"] {
        let s = Sandbox::with_folder();
        s.ok(&format!("ln -s ../{target} dist/link"));
        s.refuses("qtesla sign -k k.key --follow-links dist", 3, "could never verify");
        s.ok("qtesla sign -k k.key dist; qtesla verify -p k.pub dist");
    }
    let s = Sandbox::with_folder();
    s.ok("ln -s ../dist.manifest dist/link");
    s.refuses("qtesla manifest --follow-links -o dist.manifest dist", 3, "could never verify");
}

#[test]
fn signing_inside_a_signed_folder_says_that_it_must_be_signed_again() {
    for arguments in ["dist/app.tgz", "dist/arm64", "./dist/arm64/app", "--raw dist/app.tgz", "dist dist/app.tgz"] {
        let s = Sandbox::with_folder();
        s.ok(&format!("qtesla sign -q -k k.key {arguments}")).says_once("dist.manifest must be signed again");
        s.run("qtesla verify -p k.pub dist").exits(1);
    }
    let s = Sandbox::with_folder();
    s.ok("qtesla sign -k k.key -o outside dist/app.tgz; qtesla sign -k k.key dist/app.tgz dist/arm64 dist")
        .says_nothing();
    s.ok("qtesla verify -p k.pub dist");
}

#[test]
#[ignore = "needs OpenSSL 3.5; .ci/run runs it"]
fn slow_signer_does_not_replace_the_signature_of_newer_content() {
    for (meanwhile, status) in [("touch dist/new", 3), ("true", 0)] {
        let s = Sandbox::with_folder();
        s.ok(&make_vault("ML-DSA-44"));
        s.run(&format!(
            "qtesla sign -k vault.pub --signer '{meanwhile}; qtesla sign -k k.key dist; '{OPENSSL} dist.manifest"
        ))
        .exits(status);
        s.ok("qtesla verify -p k.pub -p vault.pub dist");
    }
}
