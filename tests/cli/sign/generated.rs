//! Generated sequences of `sign`, `manifest` and edits: no signature of another key is ever lost.

use std::cell::Cell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::sandbox::Sandbox;

const KEYS: [&str; 3] = ["alice", "bob", "carol"];
const OPTIONS: [&str; 7] = ["", "", "", "--append", "--comment v2", "--require alice.pub", "--no-key"];
const SIGNED: [&str; 6] = ["app", "app", "dist", "dist", "dist.manifest", "-o app.qsig dist/one"];
const EDITS: [&str; 7] = [
    "echo 1 > app",
    "echo 2 > app",
    "echo 1 > dist/one",
    "echo 2 > dist/one",
    "touch dist/two",
    "rm -f dist/two",
    "rm -f dist.manifest",
];

#[derive(Clone, Debug)]
enum Step {
    Edit(&'static str),
    /// With the key that signs, if it is `sign`.
    Command(Option<&'static str>, String),
}

fn step() -> impl Strategy<Value = Step> {
    let sign = (select(&KEYS), select(&OPTIONS), select(&SIGNED))
        .prop_map(|(key, options, what)| Step::Command(Some(key), format!("sign -k {key}.key {options} {what}")));
    let manifest = Just(Step::Command(None, "manifest -o dist.manifest dist".into()));
    prop_oneof![6 => sign, 1 => manifest, 3 => select(&EDITS).prop_map(Step::Edit)]
}

/// The bodies of the signatures in `file`, except those that name the key `own`.
fn others_signatures(s: &Sandbox, file: &str, own: Option<&[u8]>) -> Vec<Vec<u8>> {
    let text = std::fs::read_to_string(s.path(file)).unwrap_or_default();
    let blocks = text.split("-----BEGIN QTESLA SIGNATURE-----").skip(1);
    let bodies = blocks.map(|block| STANDARD.decode(block.split('-').next().unwrap().replace('\n', "")).unwrap());
    bodies.filter(|body| !body.windows(32).any(|bytes| Some(bytes) == own)).collect()
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn no_command_removes_the_signature_of_another_key_and_a_refusal_changes_no_byte() {
    let s = Sandbox::empty();
    let made =
        KEYS.map(|key| hex::decode(s.ok(&format!("qtesla keygen -a ML-DSA-44 -o {key}")).stdout.trim()).unwrap());
    let (joined, refused) = (Cell::new(0), Cell::new(0));
    let config = Config { cases: 30, rng_seed: RngSeed::Fixed(32), failure_persistence: None, ..Config::default() };
    let sequence = |steps: Vec<Step>| {
        s.ok("rm -rf dist* app*; mkdir dist; echo 1 > app; echo 1 > dist/one");
        for step in steps {
            let (key, command) = match step {
                Step::Command(key, command) => (key, command),
                Step::Edit(edit) => {
                    s.ok(edit);
                    continue;
                }
            };
            let own = KEYS.iter().position(|name| Some(*name) == key).map(|position| &made[position][..]);
            let others = || ["app.qsig", "dist.manifest.qsig"].map(|file| others_signatures(&s, file, own));
            let (files, signatures) = (s.files(), others());

            if s.run(&format!("qtesla {command}")).status != Some(0) {
                refused.set(refused.get() + 1);
                prop_assert!(files == s.files(), "{command} was refused, but changed a file");
            } else if signatures.iter().any(|all| !all.is_empty()) {
                joined.set(joined.get() + 1);
            }
            prop_assert!(signatures == others(), "{command} changed the signatures of another key");
            let manifest = s.path("dist.manifest");
            let is_as_signed = signatures[1].is_empty() || files.get(&manifest) == s.files().get(&manifest);
            prop_assert!(is_as_signed, "{command} changed a manifest that another key has signed");
        }
        Ok(())
    };
    TestRunner::new(config).run(&prop::collection::vec(step(), 4..14), sequence).unwrap();
    assert!(joined.get() > 20 && refused.get() > 20, "too few cases matter: {joined:?}, {refused:?}");
}
