//! `verify --policy`.

use crate::sandbox::{Sandbox, saved_forms};

const POLICY: &str = "public-key = [\"keys\"]\nthreshold = 2\nrevoked = \"revoked.txt\"\nsince = \"90d\"\n";
const VERIFY: &str = "qtesla verify --policy trust/policy.toml";

/// `a` has the signatures of both keys, and `b` of one.
fn with_policy() -> Sandbox {
    let s = Sandbox::new();
    s.ok("qtesla keygen -a p-I -o l; qtesla sign -k l.key --append a; mkdir -p trust/keys; cp ?.pub trust/keys; touch trust/revoked.txt");
    s.write("trust/policy.toml", POLICY);
    s
}

#[test]
fn each_key_means_what_its_option_does() {
    let s = with_policy();
    let codes = |options: &str| s.run(&format!("{VERIFY} --json {options} a b")).codes();
    assert_eq!(codes(""), ["a:null", "b:threshold"]);
    s.ok("cd trust; qtesla verify --policy policy.toml ../a; qtesla verify --policy - ../a < policy.toml");
    s.ok("cp k.pub ./-; echo \"public-key = '-'\" > dash; qtesla verify --policy dash a < l.pub").says("label: -");
    s.write("mine", s.fingerprint("l.pub"));
    assert_eq!(codes("--revoked mine")[0], "a:threshold");
    s.write("trust/revoked.txt", s.fingerprint("k.pub"));
    assert_eq!(codes("--revoked mine"), ["a:revoked", "b:revoked"]);

    for (line, of_b) in [
        (format!("fingerprint = '{}'", s.fingerprint("l.pub").to_uppercase()), "b:untrusted"),
        ("since = 2001-02-03".into(), "b:null"),
        ("since = 2999-01-01".into(), "b:time"),
        ("since = 2999-01-01 12:00:00+01:00".into(), "b:time"),
        ("threshold = 0x2".into(), "b:threshold"),
    ] {
        s.write("trust/policy.toml", line);
        assert_eq!(codes("-p trust/keys")[1], of_b);
    }
}

#[test]
fn policy_is_read_as_people_save_it() {
    let s = with_policy();
    for form in saved_forms(&format!("# Ours\n\n{}", POLICY.replace('\n', " # why\n\t"))) {
        s.write("trust/policy.toml", form);
        assert_eq!(s.run(&format!("{VERIFY} --json a b")).codes(), ["a:null", "b:threshold"]);
    }
}

#[test]
fn mistake_is_status_3_with_its_line() {
    let s = with_policy();
    s.ok("mkfifo trust/pipe");
    for (mistake, cause) in [
        ("treshold = 2", "unknown setting \"treshold\""),
        ("Threshold = 2", "unknown setting \"Threshold\""),
        ("[verify]\nthreshold = 2", "unknown setting \"verify\""),
        ("threshold = '2'", "whole number"),
        ("threshold = 0", "whole number"),
        ("threshold = -1", "whole number"),
        ("threshold = 2.0", "whole number"),
        ("threshold =", "not valid TOML"),
        ("threshold: 2", "not valid TOML"),
        ("public-key = 'keys'", "duplicate"),
        ("fingerprint = []", "empty"),
        ("fingerprint = ''", "64"),
        ("fingerprint = [1]", "string"),
        ("revoked = ''", "empty"),
        ("revoked = 'gone.txt'", "gone.txt"),
        ("revoked = 'pipe'", "not a regular file"),
        ("since = 90", "90d"),
        ("since = ''", "90d"),
        ("since = 2026-01-01T00:00:00", "offset"),
    ] {
        s.write("trust/policy.toml", format!("public-key = 'keys'\n\n{mistake}\n"));
        s.refuses(&format!("{VERIFY} a"), 3, cause).says("trust/policy.toml: line 3: ").prints("a: FAILED\n");
    }
    s.write("trust/policy.toml", "# cut short");
    assert_eq!(
        s.refuses(&format!("{VERIFY} --json -p k.pub a b"), 3, "the policy is empty").codes(),
        ["a:malformed", "b:malformed"]
    );
    s.write("trust/policy.toml", "threshold = 1");
    s.refuses(&format!("{VERIFY} a"), 3, "trusts no keys");
    s.refuses("qtesla verify --policy k.pub a", 3, "use -p for a public key");
    s.refuses("qtesla verify --policy k.key a", 3, "is a secret key");
    s.refuses("qtesla verify --policy /dev/zero a", 3, "1 MiB");
}

#[test]
fn option_that_the_policy_sets_too_is_wrong_usage_and_none_is_found_by_itself() {
    let s = with_policy();
    for option in ["-p k.pub", "--threshold 1", "--since 2001-01-01"] {
        s.refuses(&format!("{VERIFY} --json {option} a"), 2, "sets it too").prints("");
    }
    let (ours, other) = (s.fingerprint("k.pub"), s.fingerprint("l.pub"));
    let pinned = |policy: &str| format!("qtesla verify -p k.pub --fingerprint {ours} --policy <(echo \"{policy}\") a");
    s.refuses(&pinned(&format!("fingerprint = '{other}'")), 2, "sets it too");
    s.ok(&pinned("threshold = 1"));
    s.refuses(&format!("{VERIFY} --raw a"), 2, "--raw");
    s.refuses("cd trust; qtesla verify ../a", 2, "required");
    s.refuses(&format!("{VERIFY} -o trust/revoked.txt a"), 3, "an input");
}

#[test]
fn threshold_that_cannot_be_met_names_the_policy() {
    let s = Sandbox::new();
    s.write("trust.toml", "public-key = 'k.pub'\nthreshold = 2");
    s.run("qtesla verify --policy trust.toml a").exits(1).says("trust.toml").never_shows("--threshold");
    s.run("qtesla verify -p k.pub --threshold 2 a").exits(1).says("--threshold");
}

#[test]
fn threshold_of_one_suits_a_raw_signature() {
    let s = Sandbox::new();
    s.write("trust.toml", "public-key = 'k.pub'\nthreshold = 1");
    s.ok("qtesla sign --raw -k k.key a; qtesla verify --raw --policy trust.toml a");
}
