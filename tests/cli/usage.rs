//! Wrong usage.

use crate::sandbox::Sandbox;

#[test]
fn wrong_usage_is_status_2_and_writes_nothing() {
    let s = Sandbox::new();
    for (command, cause) in [
        ("", "Usage"),
        ("keygen -a p-IV", "the closest names are qTESLA-p-I, qTESLA-p-III,"),
        ("keygen -a TESLA-416 --hybrid", "Ed25519"),
        ("sign -k k.key", "FILE"),
        ("sign -k k.key -o x a b", "exactly one"),
        ("sign -k k.key --name x a b", "exactly one"),
        ("sign -k k.key --name dist/x a", "--name"),
        ("sign -k k.key --raw --comment x a", "--comment"),
        ("sign -k k.key --threads 0 a", "--threads"),
        ("sign -k k.key --backend sse a", "portable"),
        (if cfg!(target_arch = "x86_64") { "params --backend NEON" } else { "params --backend AVX2" }, "cannot run"),
        ("sign -p k.key a", "-p"),
        ("sign -k k.key --replace --append a", "--append"),
        ("sign -k k.key --keep-time a", "--require"),
        ("sign -k k.key --revoked b a", "--require"),
        ("sign -k k.key --allow anything a", "secret-keys"),
        ("verify -k k.pub a", "hint: use -p"),
        ("verify -p k.pub --list-only --checksums a", "--list-only"),
        ("verify -p k.pub", "FILE"),
        ("verify -p k.pub -", "-s"),
        ("verify -p k.pub -s a.qsig a b", "exactly one"),
        ("verify -p k.pub --threshold 0 a", "--threshold"),
        ("verify -p k.pub --name '' a", "--name"),
        ("verify -p k.pub --name a --any-name a", "--any-name"),
        ("verify -p k.pub --raw --threshold 1 a", "--threshold"),
        ("verify -p k.pub --ignore-missing a", "--ignore-missing"),
        ("bench --iterations 0", "--iterations"),
    ] {
        s.refuses(&format!("qtesla {command}"), 2, cause).prints("");
    }
    for time in ["-1", "yesterday", "1.5"] {
        s.refuses(&format!("SOURCE_DATE_EPOCH={time} qtesla sign -k k.key --deterministic a"), 2, "SOURCE_DATE_EPOCH");
    }
}

#[test]
fn no_part_of_an_argument_forges_a_line_of_a_usage_error() {
    let s = Sandbox::new();
    for option in ["--threshold=", "--backend=", "--fingerprint=", "--json=", "--", "-", "-q"] {
        let ran = s.refuses(&format!(r"qtesla verify -p k.pub a $'{option}\napp: OK\n'"), 2, "error");
        assert!(!ran.stderr.lines().any(|line| line.starts_with(['a', '\''])), "{ran:?}");
    }
}

#[test]
fn name_of_a_set_is_read_with_any_dashes() {
    let s = Sandbox::empty();
    for (typed, set) in [
        ("mldsa65", "ML-DSA-65"),
        ("ML_DSA_65", "ML-DSA-65"),
        ("qtesla_p_iii", "qTESLA-p-III"),
        ("pI+ed25519", "qTESLA-p-I+Ed25519"),
    ] {
        assert_eq!(s.ok(&format!("qtesla params --json -a {typed}")).json()[0]["algorithm"], set);
    }
    s.ok("qtesla kex offer -a new-hope --state state -o offer");
    for set in qtesla::Algorithm::all() {
        assert_eq!(set.to_string().parse().ok(), Some(set), "no two names are alike");
    }
}

#[test]
fn unknown_set_gets_the_nearest_names() {
    let s = Sandbox::empty();
    s.refuses("qtesla keygen -a ML-DSA-56", 2, "ML-DSA-65").never_shows("TESLA#");
    s.refuses("qtesla keygen -a p-II", 2, "qTESLA-p-III").never_shows("ML-DSA");
    s.refuses("qtesla keygen -a rsa", 2, "closest names are").never_shows("TESLA-416");
}
