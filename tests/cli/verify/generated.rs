//! Generated command lines of `verify`: demanding more never turns a failure into a pass.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::sandbox::{Sandbox, program};

/// `app` has its own old signature, and other content than `v2.manifest` and `SUMS` list. `both` is
/// signed by two keys, `changed` and `stale/` were changed after signing, and `gone` does not exist.
const SETTING: &str = "
    for key in k l; do qtesla keygen -a ML-DSA-44 -o $key > $key.id; done
    mkdir v2 dist stale; echo new > v2/app; echo tool > v2/tool; cp v2/tool .; cp v2/* dist; cp v2/* stale
    echo old > app; echo both > both; echo before > changed; (cd v2; sha256sum app tool) > SUMS
    
    qtesla sign -k k.key --comment v1 app tool both changed v2 dist stale SUMS
    qtesla sign -k l.key --comment v1 --append both dist v2
    qtesla sign -k k.key --raw app tool changed
    echo after > changed; echo after > stale/app";

const WAYS: [&str; 7] = [
    "",
    "",
    "--manifest v2.manifest",
    "--manifest v2.manifest",
    "--manifest gone.manifest",
    "--checksums SUMS",
    "--raw",
];
const PATHS: [&str; 14] = [
    "app",
    "app",
    "app.qsig",
    "app.sig",
    "tool",
    "both",
    "changed",
    "changed.qsig",
    "gone",
    "dist",
    "stale",
    "stale.manifest",
    "v2.manifest",
    "v2/app",
];
/// From less to more.
const THRESHOLDS: [&str; 3] = ["", "--threshold 2", "--threshold 3"];
const DEMANDS: [&str; 6] =
    ["--since 2020-01-01", "--since 2030-01-01", "--comment v1", "--comment v2", "--revoked k.id", "--revoked l.id"];

fn argument() -> impl Strategy<Value = String> {
    (select(&PATHS), select(&["", "", "/"])).prop_map(|(path, slash)| format!("{path}{slash}"))
}

struct Outcome {
    passed: bool,
    /// The paths that are reported as `OK`.
    ok: Vec<String>,
}

fn verify(s: &Sandbox, line: &str) -> Outcome {
    let mut command = std::process::Command::new(program());
    command.args(["verify", "-p", "k.pub", "-p", "l.pub"]).args(line.split_whitespace()).current_dir(s.path(""));
    let output = command.output().unwrap();
    assert!(matches!(output.status.code(), Some(0..=3)), "{line}: {output:?}");
    let printed = String::from_utf8(output.stdout).unwrap();
    let ok = printed.lines().filter_map(|line| line.strip_suffix(": OK")).map(String::from).collect();
    Outcome { passed: output.status.success(), ok }
}

/// Whether `file` is the signature or manifest with which `owner` is verified on this command line.
fn vouches_for(file: &str, owner: &str, way: &str) -> bool {
    let ending = file.strip_prefix(owner.trim_end_matches('/')).unwrap_or_default();
    [".qsig", ".sig", ".manifest"].contains(&ending) || way.split(' ').any(|word| word == file)
}

fn run_cases<S: Strategy>(cases: u32, strategy: S, check: impl Fn(&Sandbox, S::Value) -> Result<(), TestCaseError>) {
    let s = Sandbox::empty();
    s.ok(SETTING);
    let config = Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() };
    TestRunner::new(config).run(&strategy, |case| check(&s, case)).unwrap();
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn further_demand_never_turns_a_failure_into_a_pass() {
    let passes = std::cell::Cell::new(0);
    let lines = (select(&WAYS), prop::collection::vec(argument(), 1..3), 0..2usize, select(&DEMANDS));
    run_cases(150, lines, |s, (way, arguments, threshold, demand)| {
        let line = |threshold: usize| format!("{way} {} {}", THRESHOLDS[threshold], arguments.join(" "));
        let before = verify(s, &line(threshold));
        passes.set(passes.get() + u32::from(before.passed));
        for stricter in [line(threshold + 1), format!("{demand} {}", line(threshold))] {
            let after = verify(s, &stricter);
            prop_assert!(before.passed || !after.passed, "{stricter}");
            prop_assert!(after.ok.iter().all(|path| before.ok.contains(path)), "{stricter}");
        }
        Ok(())
    });
    assert!(passes.get() > 0, "no generated line verified, so the setting is broken");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn further_argument_never_makes_a_failing_file_pass() {
    run_cases(300, (select(&WAYS), argument(), argument(), any::<bool>()), |s, (way, file, further, is_first)| {
        if vouches_for(&file, &further, way) || verify(s, &format!("{way} {file}")).passed {
            return Ok(());
        }
        let line = if is_first { format!("{way} {further} {file}") } else { format!("{way} {file} {further}") };
        let both = verify(s, &line);
        prop_assert!(!both.passed && !both.ok.contains(&file), "{line}");
        Ok(())
    });
}
