//! One maintainer publishes a release, and a user verifies it with one line.

use crate::sandbox::Sandbox;
use crate::server::serve;

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn user_with_one_fingerprint_downloads_two_files_and_verifies() {
    let maintainer = Sandbox::empty();
    let fingerprint = maintainer.ok("qtesla keygen -o release").stdout.trim().to_owned();
    let forger = maintainer.ok("qtesla keygen -o forger").stdout.trim().to_owned();
    maintainer.ok("mkdir -p app-1.0 site/genuine; cp -R $(which qtesla) $ROOT/man $ROOT/README.md app-1.0
                   tar cf site/genuine/app-1.0.tar app-1.0; qtesla sign -k release.key site/genuine/app-1.0.tar
                   cd site; for mirror in changed forged stripped; do cp -R genuine $mirror; done
                   echo evil | tee -a changed/app-1.0.tar >> forged/app-1.0.tar
                   qtesla sign -k ../forger.key --replace forged/app-1.0.tar
                   sed -i '/BEGIN QTESLA SIGNER KEY/,$d' stripped/app-1.0.tar.qsig");
    let site = serve(maintainer.path("site"));

    let download_and_verify = |mirror: &str| {
        let user = Sandbox::empty();
        user.ok(&format!("curl -fsS -O {site}/{mirror}/app-1.0.tar -O {site}/{mirror}/app-1.0.tar.qsig; ls"))
            .prints("app-1.0.tar\napp-1.0.tar.qsig\n");
        user.run(&format!("qtesla verify --fingerprint {fingerprint} app-1.0.tar"))
    };
    download_and_verify("genuine").exits(0).prints("app-1.0.tar: OK\n");
    for (mirror, status, cause) in [
        ("changed", 1, "the signature does not match"),
        ("forged", 1, &format!("not signed by a pinned key (expected: {fingerprint}; found: {forger})")),
        ("stripped", 3, "does not carry the pinned key"),
    ] {
        download_and_verify(mirror).exits(status).says(cause).prints("app-1.0.tar: FAILED\n");
    }
}
