//! Generated signers and rules: a fingerprint gives the same verdict as its public key.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::sandbox::Sandbox;

const KEYS: [&str; 4] = ["alice", "bob", "carol", "dave"];

/// Each key has three signature files for `app`, with itself attached: an old one, a new one, and one of
/// other content. Nobody pins `stranger`.
const SETTING: &str = "
    sets=(ML-DSA-44 p-I+Ed25519 ML-DSA-44 I ML-DSA-44); echo app > app; echo other > other
    for key in alice bob carol dave stranger; do
      qtesla keygen -a ${sets[i++]} -o $key > $key.id
      qtesla sign -k $key.key --time 2020-01-01 -o $key.old app
      qtesla sign -k $key.key --time 2024-01-01 -o $key.new app
      qtesla sign -k $key.key --name app -o $key.stale other
    done";

#[derive(Clone, Debug)]
struct Case {
    /// For each key, the ending of its signature file, if it signs.
    signatures: [Option<&'static str>; 4],
    trusted: Vec<&'static str>,
    revoked: Vec<&'static str>,
    threshold: u32,
    since: &'static str,
    /// With a policy, the keys that retired between the old signatures and the new ones.
    retired: Option<Vec<&'static str>>,
}

fn case() -> impl Strategy<Value = Case> {
    let signature = prop::option::weighted(0.8, select(&["old", "new", "new", "stale"][..]));
    let keys = |count| subsequence(&KEYS[..], count);
    let (since, retired) = (select(&["", "", "--since 2022-01-01"][..]), prop::option::of(keys(0..2)));
    (prop::array::uniform4(signature), keys(1..5), keys(0..2), 1..3u32, since, retired).prop_map(
        |(signatures, trusted, revoked, threshold, since, retired)| Case {
            signatures,
            trusted,
            revoked,
            threshold,
            since,
            retired,
        },
    )
}

/// The status, the code and the signatures that counted.
fn verdict(s: &Sandbox, case: &Case, by_fingerprint: bool) -> (Option<i32>, String, Vec<String>) {
    let (mut options, mut policy) = (String::new(), String::from("[signers]\n"));
    for key in &case.trusted {
        let (option, setting, value) = match by_fingerprint {
            true => ("--fingerprint", "fingerprint", s.read(&format!("{key}.id")).trim().into()),
            false => ("-p", "public-key", format!("{key}.pub")),
        };
        let until = if case.retired.iter().flatten().any(|it| it == key) { ", until = 2022-01-01" } else { "" };
        options += &format!(" {option} {value}");
        policy += &format!("{key} = {{ {setting} = '{value}'{until} }}\n");
    }
    s.write("policy.toml", policy);
    let trust = if case.retired.is_some() { "--policy policy.toml" } else { &options };
    let Case { threshold, since, .. } = case;
    let ran = s.run(&format!("qtesla verify --json {trust} --revoked revoked --threshold {threshold} {since} app"));
    let counted =
        ran.json()[0]["signatures"].as_array().unwrap().iter().map(|it| it["fingerprint"].to_string()).collect();
    // Only the word differs.
    (ran.status, ran.codes().concat().replace("unpinned", "untrusted"), counted)
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn fingerprints_give_the_verdict_of_their_keys_and_a_key_that_is_not_pinned_changes_none() {
    let (s, passes) = (Sandbox::empty(), Cell::new(0));
    s.ok(SETTING);
    let config = Config { cases: 100, rng_seed: RngSeed::Fixed(35), failure_persistence: None, ..Config::default() };
    let check = |case: Case| {
        let signed = KEYS.iter().zip(case.signatures).filter_map(|(key, ending)| Some(format!("{key}.{}", ending?)));
        let signatures = String::from_iter(signed.map(|file| s.read(&file)));
        prop_assume!(!signatures.is_empty());
        s.write("app.qsig", &signatures);
        s.write("revoked", String::from_iter(case.revoked.iter().map(|key| s.read(&format!("{key}.id")))));

        let expected = verdict(&s, &case, false);
        passes.set(passes.get() + u32::from(expected.0 == Some(0)));
        prop_assert_eq!(&verdict(&s, &case, true), &expected);
        s.write("app.qsig", s.read("stranger.new") + &signatures);
        prop_assert_eq!(verdict(&s, &case, true), expected);
        Ok(())
    };
    TestRunner::new(config).run(&case(), check).unwrap();
    assert!((20..80).contains(&passes.get()), "{passes:?} of the cases pass, so they show little");
}
