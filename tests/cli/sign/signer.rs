//! `sign --signer`, with OpenSSL and with commands that go wrong.

use crate::sandbox::Sandbox;

pub const OPENSSL: &str = r#"'openssl pkeyutl -sign -rawin -inkey vault.pem -in "$QTESLA_MESSAGE"'"#;

pub fn make_vault(set: &str) -> String {
    format!(
        "openssl genpkey -algorithm {set} -out vault.pem; openssl pkey -in vault.pem -pubout | qtesla import -o vault -"
    )
}

const SIGN: &str = "qtesla sign --time 2020-01-01";

/// With `packed`, which a vault with the key `v` would answer for `a`.
fn with_answer(set: &str) -> Sandbox {
    let s = Sandbox::with_folder();
    s.ok(&format!("qtesla keygen -a {set} -o v; {SIGN} -k v.key -o expected a; mkdir tmp; rm a.qsig"));
    let length = set.parse::<qtesla::Algorithm>().unwrap().signature_len();
    s.ok(&format!("sed /^-----END/q expected | grep -v ^- | base64 -d | tail -c {length} > packed"));
    s
}

#[test]
fn every_kind_of_key_can_be_in_a_vault() {
    for set in ["p-III", "p-I+Ed25519", "TESLA#-I", "ML-DSA-44"] {
        with_answer(set)
            .ok(&format!("{SIGN} -k v.pub --signer 'cat packed' a; cmp a.qsig expected; qtesla verify -p v.pub a"));
    }
}

#[test]
fn command_gets_the_message_twice_and_no_secret() {
    let s = with_answer("ML-DSA-44");
    let signer = r#"'cat > input; cmp input "$QTESLA_MESSAGE" && env > seen && echo asking >&2 && cat packed'"#;
    s.ok(&format!("TMPDIR=tmp QTESLA_SECRET_KEY=x QTESLA_PASSPHRASE=x {SIGN} -k v.pub --signer {signer} a; rmdir tmp"))
        .says("asking");
    assert!(!s.read("seen").contains("QTESLA_SECRET_KEY") && !s.read("seen").contains("QTESLA_PASSPHRASE"));
    s.ok("head -c 21 input").prints("qtesla file signature");
    s.run("touch '$(touch ran)'; qtesla sign -k v.pub --signer false '$(touch ran)'").exits(3);
    assert!(!s.path("ran").exists());
}

#[test]
fn longest_message_for_ml_dsa_has_2196_bytes() {
    let s = with_answer("ML-DSA-87");
    let long = "x".repeat(1024);
    s.run(&format!("qtesla sign -k v.pub --name {long} --comment {long} --signer 'cat > input' a")).exits(3);
    s.ok("wc -c < input").prints("2196\n");
}

#[test]
fn wrong_answer_is_named_and_the_earlier_files_stay() {
    let s = with_answer("ML-DSA-65");
    s.ok("touch dist/new; head -c 2420 packed > shorter");
    for (signer, cause) in [
        ("cat packed; exit 4", "status: 4"),
        ("kill -9 $$", "signal"),
        ("no-such-command", "not found (status 127)"),
        ("./packed", "not executable"),
        ("true", "nothing"),
        ("base64 packed", "base64 -d"),
        ("od -An -v -tx1 packed", "hexadecimal"),
        ("echo {}", "JSON"),
        ("echo Please log in.", "text"),
        ("cat packed; echo", "1 extra byte,"),
        ("printf PIN:; cat packed", "4 extra bytes"),
        ("cat shorter", "ML-DSA-44"),
        ("cat packed packed | tail -c 3310 | head -c 3309", "does not verify with this public key"),
        ("yes | head -c 1048576", "base64 -d"),
        ("yes", "more than 1 MiB"),
    ] {
        s.refuses(&format!("TMPDIR=tmp {SIGN} -k v.pub --signer '{signer}' a"), 3, cause);
    }
    s.refuses("qtesla sign -k v.pub --signer 'cat packed' --replace dist", 3, "does not verify with this public key");
    s.refuses("qtesla sign -k v.pub --signer 'cat k.key' a", 3, "text").never_shows("AQAAA");
    s.refuses("TMPDIR=nowhere qtesla sign -k v.pub --signer true a", 3, "could not be run");
}

#[test]
fn command_is_not_run_again_after_a_failure() {
    let s = with_answer("ML-DSA-44");
    let ran = s
        .run(&format!("{SIGN} --json -k v.pub --signer 'echo >> calls; cat packed' gone a b dist k.pub lost"))
        .exits(3);
    assert_eq!(ran.codes(), ["gone:missing", "a:null", "b:signer", "dist:signer", "k.pub:signer", "lost:signer"]);
    assert_eq!(s.read("calls"), "\n\n");
}

#[test]
fn wrong_usage_runs_nothing() {
    let s = Sandbox::new();
    s.ok("cat k.pub k.key > both; qtesla keygen -a p-I -o l; cat k.pub l.pub > two");
    for (options, status, cause) in [
        ("-k k.key", 2, "public key"),
        ("-k both", 2, "public key"),
        ("-k $ROOT/tests/vectors/ML-DSA-65/seed.pem", 2, "public key"),
        ("", 2, "--key"),
        ("-k k.pub --raw", 2, "--raw"),
        ("-k k.pub --deterministic", 2, "--deterministic"),
        ("-k two", 3, "two"),
    ] {
        s.refuses(&format!("qtesla sign {options} --signer 'touch ran' a"), status, cause);
    }
    s.refuses("qtesla sign -k k.pub --signer ' ' a", 2, "empty");
}

#[test]
fn signal_ends_the_command_and_its_file_and_no_lock_is_held_meanwhile() {
    let s = with_answer("ML-DSA-44");
    let start = |signer: &str| {
        format!(
            "rm -f pid; TMPDIR=tmp {SIGN} -k v.pub --signer 'echo $$ > pid; {signer}' a & until [ -s pid ]; do sleep 0.01; done"
        )
    };
    s.run(&format!("{}; qtesla sign -k k.key --append a; kill $!; wait $!", start("exec sleep 1000"))).exits(143);
    s.ok("ls tmp").prints("");
    let patient = start(r#"until [ -e go ]; do sleep 0.01; done; test -s "$QTESLA_MESSAGE" && cat packed"#);
    s.ok(&format!("trap '' HUP; {patient}; kill -HUP $!; sleep 0.1; touch go; wait $!"));
}

#[test]
#[ignore = "needs OpenSSL 3.5; .ci/run runs it"]
fn openssl_signs_files_and_folders_one_at_a_time() {
    for set in ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"] {
        let s = Sandbox::with_folder();
        s.ok(&make_vault(set));
        s.ok(&format!(
            "qtesla sign -k vault.pub --signer 'mkdir busy && '{OPENSSL}' && rmdir busy' --append --comment v1 a b dist"
        ));
        s.ok("qtesla verify -p vault.pub --comment v1 a b dist; qtesla verify -p vault.pub -p k.pub --threshold 2 a b dist");
        s.ok(&format!(
            "qtesla sign -k vault.pub --signer {OPENSSL} --name x - < a | qtesla verify -p vault.pub --name x -s - a"
        ));
        s.ok(&format!("openssl genpkey -algorithm {set} -out vault.pem"));
        s.refuses(&format!("qtesla sign -k vault.pub --signer {OPENSSL} a"), 3, "does not verify with this public key");
    }
}

#[test]
#[ignore = "needs OpenSSL 3.5; .ci/run runs it"]
fn ml_dsa_agrees_with_openssl_in_both_directions() {
    for set in ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"] {
        let s = Sandbox::new();
        s.ok(&format!("{}; qtesla import -o theirs vault.pem; cmp theirs.pub vault.pub", make_vault(set)));
        s.ok("openssl pkeyutl -sign -rawin -inkey vault.pem -in a -out a.sig; qtesla verify --raw -p vault.pub a");
        s.ok(&format!("qtesla keygen -a {set} -o ours; qtesla sign --raw -k ours.key b; for half in key pub; do qtesla export --format der -o $half.der ours.$half; done"));
        let verify = "openssl pkeyutl -verify -rawin -pubin -inkey pub.der -sigfile b.sig -in";
        s.ok(&format!("{verify} b; openssl pkey -in key.der -pubout -outform DER | cmp - pub.der"));
        s.run(&format!("{verify} a")).exits(1);
        s.ok("openssl pkeyutl -sign -rawin -pkeyopt deterministic:1 -inkey key.der -in a | cmp - <(qtesla sign --raw --deterministic -k ours.key -o - a)");
    }
}

/// A process that holds its standard output open until the file `stop` appears, and then creates `stopped`.
const AGENT: &str = "{ until [ -e stop ]; do sleep 0.02; done; touch stopped; } 2> /dev/null &";

#[test]
fn agent_that_keeps_the_output_open_is_not_waited_for_and_keeps_running() {
    let s = with_answer("ML-DSA-44");
    for (signer, status, cause) in
        [("cat packed", 0, ""), ("exit 4", 3, "status: 4"), ("base64 packed", 3, "base64 -d")]
    {
        let ran = s.run(&format!("rm -f stop stopped; {SIGN} -k v.pub --signer '{AGENT} {signer}' a"));
        s.ok("touch stop; until [ -e stopped ]; do sleep 0.02; done");
        ran.exits(status).says(cause);
    }
    s.ok("cmp a.qsig expected");
}

#[test]
fn signature_may_arrive_after_the_command_has_exited() {
    let s = with_answer("ML-DSA-44");
    for signer in [
        r#"bash -c "base64 packed > >(sleep 0.2; base64 -d)""#,
        "head -c 100 packed; { sleep 0.2; tail -c +101 packed; } &",
    ] {
        s.ok(&format!("rm -f a.qsig; {SIGN} -k v.pub --signer '{signer}' a; cmp a.qsig expected"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_terminal_every_process_of_the_command_ends_with_us() {
    let s = with_answer("ML-DSA-44");
    s.write("slow", "touch started; sleep 5; touch used-the-key");
    for (signer, signal) in [
        ("sh slow | base64 -d", "TERM"),
        ("sh slow | base64 -d", "HUP"),
        ("sh slow | base64 -d", "KILL"),
        ("sh slow & wait", "INT"),
        ("sh slow &", "TERM"),
        ("exec timeout 60 sh slow", "TERM"),
    ] {
        // `cat` ends only when the last process that has our standard error does.
        s.ok(&format!(
            "rm -f started
             {{ TMPDIR=tmp setsid env --default-signal qtesla sign -k v.pub --signer '{signer}' a &
                until [ -e started ]; do sleep 0.01; done; kill -{signal} $!; }} 2>&1 | cat"
        ));
        assert!(!s.path("used-the-key").exists(), "{signer} outlived SIG{signal}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn exit_status_is_seen_although_the_parent_ignores_sigchld() {
    let s = with_answer("ML-DSA-44");
    let sign = format!("env --ignore-signal=CHLD {SIGN} -k v.pub --signer");
    s.ok(&format!("{sign} 'cat packed' a; cmp a.qsig expected"));
    s.refuses(&format!("{sign} 'cat packed; exit 4' a"), 3, "status: 4");
}

/// On Windows, a handle that can write would keep a .NET program from reading the file.
#[test]
#[cfg(target_os = "linux")]
fn message_is_open_only_for_reading() {
    let s = with_answer("ML-DSA-44");
    // The mode of a descriptor's link says how it was opened.
    let list = r#"find /proc/$PPID/fd /proc/$$/fd -lname "$QTESLA_MESSAGE" -printf "%M\n" > modes"#;
    s.ok(&format!("{SIGN} -k v.pub --signer '{list}; cat packed' a; sort -u modes")).prints("lr-x------\n");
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
