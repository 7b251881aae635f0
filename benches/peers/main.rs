//! Every scheme beside its peers and its targets, interleaved in one process.
//!
//! ```text
//! cargo bench --bench peers                          everything
//! cargo bench --bench peers -- p-III NewHope         names that contain one of these words
//! cargo bench --bench peers -- --chart speed.svg     and draw the chart
//! cargo bench --bench peers -- --acceptance          acceptance rates, not times
//! ```

// The library offers neither the unguarded TESLA# signer nor the outcome of single attempts, so
// its private modules are compiled in here a second time.
#[allow(unused)]
#[path = "../../src/core/mod.rs"]
mod core;
#[allow(unused)]
#[path = "../../src/encoding/mod.rs"]
mod encoding;
#[allow(unused)]
#[path = "../../src/secret/mod.rs"]
mod secret;

#[path = "../../src/cli/commands/bench/counter.rs"]
mod counter;

mod acceptance;
mod candidates;
mod chart;
mod targets;

use candidates::Candidate;

const ROUNDS: usize = 7;

/// A candidate's time as a multiple of M, the time of one ML-DSA-65 verification.
struct Measured {
    name: String,
    engine: String,
    operation: &'static str,
    ticks: f64,
    in_m: f64,
}

impl Measured {
    /// How many times faster than the authors' figure this is, and how many it should be.
    fn against_authors(&self) -> Option<(f64, Option<f64>)> {
        let (authors, target) = targets::of(&self.name, self.operation).filter(|_| self.engine == "avx2")?;
        Some((authors / self.in_m, target))
    }
}

fn main() -> std::io::Result<()> {
    let mut words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words == ["--acceptance"] {
        acceptance::print();
        return Ok(());
    }
    let chart = words.iter().position(|word| word == "--chart").and_then(|i| words.drain(i..).nth(1));
    let results = measure(candidates::all(&|name| words.is_empty() || words.iter().any(|word| name.contains(word))));
    print(&results);
    chart.map_or(Ok(()), |path| std::fs::write(path, chart::draw(&results)))
}

/// Every round runs every candidate on the same inputs, and each input keeps its best time. So a
/// busy neighbour drops out, but an unlucky input, which needs many attempts, does not.
fn measure(mut candidates: Vec<Candidate>) -> Vec<Measured> {
    let mut best: Vec<_> = candidates.iter().map(|candidate| vec![u64::MAX; candidate.inputs]).collect();
    for round in 1..=ROUNDS {
        eprintln!("round {round} of {ROUNDS}");
        for (candidate, best) in candidates.iter_mut().zip(&mut best) {
            best.iter_mut().enumerate().for_each(|(i, best)| *best = (candidate.run)(i).min(*best));
        }
    }
    let summary = |(candidate, times): (&Candidate, &mut Vec<u64>)| {
        times.sort_unstable();
        // The median of signing would hide its retries.
        match candidate.operation.starts_with("sign") {
            true => times.iter().sum::<u64>() as f64 / times.len() as f64,
            false => times[times.len() / 2] as f64,
        }
    };
    let ticks: Vec<_> = candidates.iter().zip(&mut best).map(summary).collect();
    let m = ticks[0];
    let result = |(Candidate { name, engine, operation, .. }, ticks)| Measured {
        name,
        engine,
        operation,
        ticks,
        in_m: ticks / m,
    };
    candidates.into_iter().zip(ticks).map(result).collect()
}

fn print(results: &[Measured]) {
    println!("{}; thousands of {} of the {}", counter::processor(), counter::UNIT, counter::NAME);
    println!("{:18} {:15} {:16} {:>9} {:>8}  comparison", "algorithm", "back end", "operation", "time", "in M");
    let mut verdicts = Vec::new();
    for result in results {
        let Measured { name, engine, operation, ticks, in_m } = result;
        let on_avx2 =
            results.iter().find(|other| (&other.name, other.operation, &*other.engine) == (name, operation, "avx2"));
        let comparison = match (result.against_authors(), on_avx2) {
            (Some((gain, target)), _) => Some((gain, "the authors' speed", target)),
            (None, Some(single)) if engine == candidates::TWO_THREADS => {
                Some((single.ticks / ticks, "one thread's speed", targets::on_two_threads(name, operation)))
            }
            (None, Some(avx2)) if engine == "portable" => Some((ticks / avx2.ticks, "AVX2's time", None)),
            _ => None,
        };
        print!("{name:18} {engine:15} {operation:16} {:9.1} {in_m:8.3}", ticks / 1000.0);
        if let Some((ratio, of, target)) = comparison {
            print!("  {ratio:.2}× {of}");
            if let Some(target) = target {
                verdicts.push(ratio >= target);
                print!(", target {target}×: {}", if ratio >= target { "met" } else { "MISSED" });
            }
        }
        println!();
    }
    println!("{} of {} targets met", verdicts.iter().filter(|&&met| met).count(), verdicts.len());
}
