//! Times builds of `qtesla bench` in turns with what that cannot time: ML-DSA from AWS-LC, and ECDSA.
//! `scripts/compare-operations` builds the programs and runs this.
//!
//! ```text
//! cargo run --release --manifest-path benches/Cargo.toml --all-features -- PROGRAM... -- SET...
//! ```

mod peers;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const ROUNDS: usize = 15;

/// Each operation's microseconds in one round: the average for signing, and otherwise the median.
type Round = Vec<(String, f64)>;
type Candidate = (String, Box<dyn Fn(u32) -> Round>);

/// `None` if the program lacks the set.
fn round_of(program: &str, set: &str, iterations: u32) -> Option<Round> {
    let mut bench = Command::new(program);
    bench.args(["bench", "--json", "-a", set, "--iterations", &iterations.to_string()]);
    let report: Value = serde_json::from_slice(&bench.output().expect("the program runs").stdout).ok()?;
    let typical = |result: &Value| {
        let operation = result["operation"].as_str()?;
        let ticks = result[if operation.starts_with("sign") { "average" } else { "median" }].as_f64()?;
        Some((operation.into(), 1e6 * ticks / report["counter_hz"].as_f64()?))
    };
    report["results"].as_array()?.iter().map(typical).collect()
}

fn compare(programs: &[String], set: &str) {
    let mut candidates = Vec::from_iter(peers::of(set));
    for program in programs.iter().filter(|program| round_of(program, set, 1).is_some()) {
        let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy().into();
        let (program, set) = (program.clone(), set.to_owned());
        candidates
            .push((name, Box::new(move |iterations| round_of(&program, &set, iterations).expect("it ran before"))));
    }
    // Keys of megabytes take a thousand times longer to make and to expand.
    let iterations = if set.to_uppercase().starts_with("TESLA-") { 3 } else { 300 };
    let rounds: Vec<Vec<Round>> =
        (0..ROUNDS).map(|_| candidates.iter().map(|(_, run)| run(iterations)).collect()).collect();

    let Some(first) = rounds[0].first() else { return eprintln!("{set} is no set") };
    for (position, (operation, _)) in first.iter().enumerate() {
        print!("{set:18} {operation:16}");
        for (candidate, (name, _)) in candidates.iter().enumerate() {
            let time = median(rounds.iter().map(|round| round[candidate][position].1));
            let ratio = median(rounds.iter().map(|round| round[0][position].1 / round[candidate][position].1));
            print!("  {name} {time:9.1} ({ratio:.2})");
        }
        println!();
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Some(split) = arguments.iter().position(|argument| argument == "--") else {
        return eprintln!("Usage: qtesla-benches PROGRAM... -- SET...");
    };
    println!("Microseconds in the median round, and in brackets how many times as fast as the first");
    arguments[split + 1..].iter().for_each(|set| compare(&arguments[..split], set));
}
