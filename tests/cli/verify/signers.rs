//! Named signers in a policy, and `inspect` for policies.

use serde_json::json;

use crate::sandbox::{Sandbox, saved_forms};

const VERIFY: &str = "qtesla verify --policy p.toml";
const POLICY: &str = "threshold = 2
require = 'bob'
[signers]
alice = ['new.pub', { public-key = 'old.pub', until = 2020-01-01 }]
bob = 'bob.pub'
carol = 'k.pub'
";

fn with_policy() -> Sandbox {
    let s = Sandbox::new();
    s.ok("for name in old new bob; do qtesla keygen -a p-I -o $name; done");
    s.write("p.toml", POLICY);
    s
}

/// A script that replaces the signatures of `a`, the day before the old key retires.
fn signed_by(keys: &str) -> String {
    format!("rm a.qsig; for key in {keys}; do qtesla sign --time 2019-12-31 -k $key.key --append a; done")
}

#[test]
fn signer_counts_once_and_messages_and_json_name_them() {
    let s = with_policy();
    s.ok(&signed_by("old new"));
    s.refuses(&format!("{VERIFY} a"), 1, "only 1 of the 2").says("already been counted").says("(alice, ");
    s.ok(&signed_by("old k"));
    assert_eq!(s.refuses(&format!("{VERIFY} --json a"), 1, "a signature by bob is required").codes(), ["a:threshold"]);

    s.ok(&signed_by("old new bob"));
    for form in saved_forms(POLICY) {
        s.write("p.toml", form);
        let verdict = s.ok(&format!("{VERIFY} --json a")).says("signed by alice with").json().remove(0);
        let mut names =
            Vec::from_iter(verdict["signatures"].as_array().unwrap().iter().map(|it| it["signer"].to_string()));
        names.sort();
        assert_eq!(names, ["\"alice\"", "\"bob\""]);
    }
}

#[test]
fn retired_key_counts_until_the_second_before_its_time() {
    let s = with_policy();
    for until in ["2020-01-01", "'2020-01-01'", "2020-01-01T01:00:00+01:00"] {
        s.write("p.toml", format!("[signers]\nalice = {{ public-key = 'old.pub', until = {until} }}"));
        for (time, code) in [("2019-12-31T23:59:59Z", "a:null"), ("2020-01-01", "a:time")] {
            s.ok(&format!("qtesla sign --time {time} -k old.key a"));
            assert_eq!(s.run(&format!("{VERIFY} --json a")).codes(), [code]);
        }
    }
}

#[test]
fn key_may_retire_on_the_last_day_of_the_calendar() {
    let s = with_policy();
    s.write("p.toml", "[signers]\ncarol = { public-key = 'k.pub', until = 9999-12-31 }");
    s.ok(&format!("{VERIFY} a; qtesla inspect p.toml"));
}

#[test]
fn mistake_among_the_signers_is_status_3_with_its_line() {
    let s = with_policy();
    s.ok("sed 's/^/# /' bob.pub > none.pub; mkdir empty");
    for (line, cause) in [
        ("threshold = 2", "move it above"),
        ("Revoked = 'k.pub'", "is a setting"),
        ("public_key = 'bob.pub'", "is a setting"),
        ("require = 'alice'", "is a setting"),
        ("until = 2020-01-01", "is a setting"),
        ("'' = 'bob.pub'", "cannot be a signer's name"),
        ("\"b\\tob\" = 'bob.pub'", "cannot be a signer's name"),
        ("Alice = 'bob.pub'", "almost like"),
        ("bob = []", "has no key"),
        ("bob = 'none.pub'", "contains no key"),
        ("bob = 'empty'", "no *.pub"),
        ("bob = 'gone.pub'", "gone.pub"),
        ("bob = 'bob.key'", "is a secret key"),
        ("bob = 'old.pub'", "listed twice"),
        ("bob = ['bob.pub', 'bob.pub']", "listed twice"),
        ("bob = 1", "string"),
        ("bob = { until = 2020-01-01 }", "public-key"),
        ("bob = { public-key = 'bob.pub', untill = 2020-01-01 }", "\"untill\""),
        ("bob = { public-key = 'bob.pub', until = '90d' }", "not a valid time"),
        ("bob = { public-key = 'bob.pub', until = 2020-01-01T00:00:00 }", "offset"),
        ("bob = { public-key = 'bob.pub', fingerprint = 'ab' }", "either"),
        ("bob = { fingerprint = 'ab' }", "64"),
    ] {
        s.write("p.toml", format!("[signers]\nalice = 'old.pub'\n{line}\n"));
        s.refuses(&format!("{VERIFY} a"), 3, cause).says("p.toml: line 3: ").prints("a: FAILED\n");
        s.refuses("qtesla inspect p.toml", 3, cause).says("p.toml: line 3: ").prints("");
    }
    for (policy, cause) in [
        ("public-key = 'k.pub'\n[signers]\nbob = 'bob.pub'", "line 2: a policy has either"),
        ("require = ['bob', 'Carol']\n[signers]\nbob = 'bob.pub'", "line 1: \"Carol\" is required"),
        ("public-key = 'k.pub'\nrequire = 'k'", "line 2: \"k\" is required"),
        ("require = []\n[signers]\nbob = 'bob.pub'", "line 1: the list is empty"),
        ("threshold = 1\n[signers]", "line 2: [signers] needs"),
    ] {
        s.write("p.toml", policy);
        s.refuses(&format!("{VERIFY} a"), 3, cause);
    }
}

#[test]
fn options_that_would_bypass_the_signers_are_wrong_usage() {
    let s = with_policy();
    s.refuses(&format!("{VERIFY} -p k.pub a"), 2, "sets it too");
    s.ok("qtesla sign --raw -k k.key a");
    for (policy, rule) in [
        ("require = 'carol'\n[signers]\ncarol = 'k.pub'", "require"),
        ("[signers]\ncarol = { public-key = 'k.pub', until = 2999-01-01 }", "until"),
    ] {
        s.write("p.toml", policy);
        s.refuses(&format!("{VERIFY} --raw a"), 2, rule);
    }
    s.write("p.toml", "[signers]\ncarol = 'k.pub'");
    s.ok(&format!("{VERIFY} --raw a"));
    s.refuses(&format!("{VERIFY} --fingerprint {} a", s.fingerprint("bob.pub")), 1, "pinned");
}

#[test]
fn inspect_shows_a_policy() {
    let s = with_policy();
    s.write("revoked", s.fingerprint("k.pub"));
    s.write("p.toml", format!("revoked = 'revoked'\n{POLICY}"));
    let policy = s.ok("qtesla inspect --json p.toml").says("needs every signer").json().remove(0);
    assert_eq!(
        [&policy["kind"], &policy["threshold"], &policy["require"]],
        [&json!("policy"), &json!(2), &json!(["bob"])]
    );
    let old = json!({"algorithm": "qTESLA-p-I", "status": "current", "fingerprint": s.fingerprint("old.pub"),
                     "label": "old.pub", "until": "2020-01-01T00:00:00Z", "revoked": false});
    assert_eq!([&policy["signers"][0]["name"], &policy["signers"][0]["keys"][1]], [&json!("alice"), &old]);
    assert_eq!(policy["signers"][2]["keys"][0]["revoked"], true);
    let text = s.ok("qtesla inspect p.toml").stdout;
    assert!(
        ["require: bob\n", "signer: carol\n", "until: 2020", "revoked: yes"].iter().all(|it| text.contains(it)),
        "{text}"
    );

    s.write("p.toml", "public-key = ['k.pub', 'bob.pub']");
    let policy = s.ok("qtesla inspect --json p.toml").says_nothing().json().remove(0);
    assert!(policy["signers"].as_array().unwrap().len() == 2 && policy["signers"][1]["name"].is_null(), "{policy}");
}

#[test]
fn inspect_fails_if_the_keys_that_can_still_sign_cannot_meet_the_policy() {
    let s = with_policy();
    s.ok("qtesla inspect p.toml").says_nothing();
    s.write("revoked", s.fingerprint("bob.pub"));
    for (policy, cause) in [
        (POLICY.replace("= 2", "= 4"), "only 3 of its signers"),
        (POLICY.replace("threshold = 2", "threshold = 3").replace("'new.pub', ", ""), "only 2 of its signers"),
        (format!("revoked = 'revoked'\n{POLICY}"), "\"bob\" is required"),
        (format!("fingerprint = '{}'\n{POLICY}", s.fingerprint("bob.pub")), "only 1 of its signers"),
        ("since = 2998-01-01\n[signers]\na = { public-key = 'k.pub', until = 2998-01-01 }".into(), "only 0 of"),
        ("threshold = 1".into(), "trusts no keys"),
    ] {
        s.write("p.toml", policy);
        s.refuses("qtesla inspect p.toml", 3, cause);
    }
}
