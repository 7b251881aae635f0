//! `verify -o PATH --replace`.

use crate::sandbox::Sandbox;

const VERIFY: &str = "qtesla verify -p k.pub";

#[test]
fn file_is_overwritten_only_with_the_option_and_only_after_the_verdict() {
    let s = Sandbox::new();
    s.ok("echo old > app; chmod 6550 app; ln app second-name; ln -s app link");
    s.refuses(&format!("{VERIFY} -o app a"), 3, "--replace").says("did verify");
    s.refuses(&format!("{VERIFY} -o app --replace -s b.qsig a"), 1, "does not match");

    s.ok(&format!("{VERIFY} -o app --replace a; ls -l app | cut -c 1-10; cat app second-name"))
        .prints("a: OK\n-r-xr-x---\nalpha\nold\n");
    s.ok(&format!("{VERIFY} -q -o link --replace b; test -L link; cat app")).prints("beta\n");
    s.ok(&format!("{VERIFY} -q -o new --replace b; cat new")).prints("beta\n");
}

#[test]
#[cfg(target_os = "linux")]
fn running_program_is_replaced() {
    let s = Sandbox::new();
    s.ok(&format!(
        "cp /bin/bash app; mkfifo started; ./app -c 'echo > started; read < started' & read < started
         {VERIFY} -o app --replace a; echo > started; wait $!; cmp a app"
    ));
}

#[test]
fn inputs_keys_and_signatures_are_never_replaced() {
    let s = Sandbox::with_folder();
    s.ok("qtesla keygen -o other; qtesla sign --raw -k k.key b; qtesla export --format pem -o k.pem k.key
          qtesla export --format der -o k.der k.key; ln -s k.key link; echo '# none' > revoked; cp dist/app.tgz .");
    for input in ["a.qsig", "k.pub", "revoked"] {
        s.refuses(&format!("{VERIFY} --revoked revoked --replace -o {input} a"), 3, "an input");
    }
    s.refuses(&format!("{VERIFY} --manifest dist.manifest --replace -o dist.manifest app.tgz"), 3, "an input");
    for precious in ["k.key", "other.pub", "b.qsig", "b.sig", "k.pem", "k.der", "link"] {
        s.refuses(&format!("{VERIFY} --replace -o {precious} a"), 3, "a key or a signature");
    }
    s.refuses(&format!("{VERIFY} --replace -o dist a"), 3, "dist");
    s.refuses(&format!("{VERIFY} --replace a"), 2, "--output");
    s.refuses(&format!("{VERIFY} --replace -o - a"), 2, "--replace");
}
