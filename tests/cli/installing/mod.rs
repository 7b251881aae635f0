//! The install script and the action's step, against a server of the test's own.

mod action;
mod script;

use crate::sandbox::{Sandbox, program};
use crate::server::serve;

/// A signed folder `dist`, and a server with a release in `v1.2.3/`, whose program runs the one under test.
struct Release {
    s: Sandbox,
    server: String,
}

impl Release {
    fn new() -> Self {
        Self::of_version("1.2.3")
    }

    fn of_version(version: &str) -> Self {
        let s = Sandbox::with_folder();
        s.write("program", format!("#!/bin/sh\nexec '{}' \"$@\"\n", program()));
        s.ok(&format!(
            "mkdir -p served/v{version} runner
             for name in qtesla-{version}-{{x86_64,aarch64}}-{{linux,macos}}; do
               install -D program $name/qtesla
               tar czf served/v{version}/$name.tar.gz $name
             done
             cd served/v{version}; sha256sum * > ../SHA256SUMS; mv ../SHA256SUMS ."
        ));
        let server = serve(s.path("served"));
        Self { s, server }
    }

    fn digest(&self) -> String {
        self.s.ok("sha256sum served/v1.2.3/SHA256SUMS").stdout[..64].into()
    }

    fn install(&self, folder: &str, options: &str) -> String {
        format!("sh $ROOT/packaging/install.sh --from {}/{folder} --to bin {options}", self.server)
    }

    /// The same from the disk, which needs no digest.
    fn install_locally(&self, folder: &str, options: &str) -> String {
        format!("sh $ROOT/packaging/install.sh --from file://$PWD/served/{folder} --to bin {options}")
    }

    /// The action's step, with these variables and the defaults of the other inputs.
    fn action(&self, inputs: &str) -> String {
        format!(
            "# The hints are those of verify.
             export INPUT_{{SHA256,BASE_URL,FILES,PUBLIC_KEY,FINGERPRINT,MANIFEST,THRESHOLD}}=unset INPUT_VERSION=v1.2.3
             export RELEASES=file://{} RUNNER_TEMP=runner GITHUB_PATH=runner/path
             {inputs} bash $ROOT/packaging/action.sh",
            self.s.path("served").display()
        )
    }
}
