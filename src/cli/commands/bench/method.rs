//! The words around a table or a plot: the machine, the method, and what the marks mean.

use super::clock::Clock;
use super::counter;
use super::inputs::Inputs;
use super::results::{Measurement, Report, distinct};
use super::turns::ROUNDS;

/// The width that output for a terminal keeps to.
pub const TERMINAL_COLUMNS: usize = 100;

/// For a build without the setting of `.cargo/config.toml`, where the comparison flatters qTESLA.
/// `docs/performance.md` has the figures and the cause.
pub const CAVEAT: &str = "* Our ML-DSA library is up to twice as slow as the fastest C code.";

pub const WITHIN_NOISE: &str = "~ The difference is within the noise between rounds.";

fn gigahertz(hz: u64) -> String {
    format!("{:.2} GHz", hz as f64 / 1e9)
}

/// The unit, and the speeds of both clocks.
pub fn clocks(report: &Report) -> String {
    let counter = format!("{} at {}", counter::NAME, gigahertz(report.counter_hz));
    match (report.clock, report.core_hz.map(gigahertz)) {
        (Clock::Core, Some(core)) => format!("core cycles at {core}, {counter}"),
        (_, Some(core)) => format!("{} of the {counter}, core clock at {core}", report.unit),
        (_, None) => format!("{} of the {counter}", report.unit),
    }
}

pub fn threads(report: &Report) -> String {
    match report.results.iter().map(|it| it.threads).max() {
        Some(threads) if threads > report.processors => {
            let plural = if report.processors == 1 { "" } else { "s" };
            format!("{threads} threads on only {} processor{plural}", report.processors)
        }
        Some(threads) if threads > 1 => format!("{threads} threads"),
        _ => "1 thread".into(),
    }
}

fn backends(report: &Report) -> String {
    match &distinct(report.results.iter().map(|it| it.backend))[..] {
        [only] => format!("{only} back end"),
        [others @ .., last] => format!("back ends {} and {last}", others.join(", ")),
        [] => "no back end".into(),
    }
}

pub fn program(report: &Report) -> String {
    format!("qtesla {}, {}, seed {}", report.version, report.compiler, report.seed)
}

/// What was measured with what.
fn facts(report: &Report) -> Vec<String> {
    let mut facts = vec![report.processor.to_string(), backends(report), threads(report)];
    if report.message_bytes != Inputs::USUAL_MESSAGE_BYTES && !report.is_of_kernels() {
        facts.push(format!("messages of {} bytes", report.message_bytes));
    }
    facts.extend([clocks(report), program(report)]);
    facts.extend(report.baseline_cpu.as_ref().map(|processor| format!("baseline from {processor}")));
    facts
}

pub fn heading_in_one_line(report: &Report) -> String {
    facts(report).join(", ")
}

pub fn heading_for_terminal(report: &Report) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for fact in facts(report) {
        match lines.last_mut() {
            Some(line) if line.len() + ", ".len() + fact.len() <= TERMINAL_COLUMNS => *line += &format!(", {fact}"),
            _ => lines.push(fact),
        }
    }
    lines
}

/// What a reader of a report needs to repeat the run, in whole sentences.
pub fn for_report(report: &Report) -> Vec<String> {
    let counts = || report.results.iter().map(|it| it.iterations);
    let timings = match (counts().min().unwrap_or(0), counts().max().unwrap_or(0)) {
        (fewest, most) if fewest == most => most.to_string(),
        (fewest, most) => format!("{fewest} to {most}"),
    };
    let mut method = format!(
        "Method: the operations take turns for {ROUNDS} rounds, each after a warm-up. Timings for each figure: {timings}. "
    );
    if report.is_of_kernels() {
        method += "Short steps are timed in batches, and each figure is for one call.";
    } else {
        method += &format!("Messages have {} bytes.", report.message_bytes);
    }
    if report.results.iter().any(|it| it.operation.is_prepared) {
        method +=
            " sign and verify start from packed keys, and the -prepared operations use a key that was expanded once.";
    }
    if let Some(error) = largest_error_of_signing(report) {
        method += &format!(" The averages of signing have a standard error of at most {:.1}%.", 100.0 * error);
    }
    let mut sentences = vec![
        format!("Machine: {}, {}, {}.", report.processor, backends(report), threads(report)),
        format!("Unit: {}.", clocks(report)),
        format!("Program: {}.", program(report)),
        method,
    ];
    if report.results.iter().any(|it| it.set.is_ml_dsa()) {
        let with = if report.ml_dsa_inlined { "with" } else { "without" };
        sentences.push(format!("Build: {with} the inlining setting that ML-DSA's vector code needs on x86-64."));
    }
    sentences.extend(report.baseline_cpu.as_ref().map(|it| format!("The baseline is from another processor: {it}.")));
    sentences.extend(disturbance(report));
    sentences
}

/// As a share of its average.
fn largest_error_of_signing(report: &Report) -> Option<f64> {
    let signing = report.results.iter().filter(|it| it.operation.retries);
    signing.filter_map(|it| Some(it.standard_error? as f64 / it.average.max(1) as f64)).reduce(f64::max)
}

/// Which code ML-DSA ran on, for a table that has no column for that.
pub fn code_of_ml_dsa(report: &Report) -> Option<String> {
    let rows = || report.results.iter().filter(|it| it.set.is_ml_dsa());
    let (provider, backends) = (rows().next()?.facts.provider?, distinct(rows().map(|it| it.backend)));
    Some(format!("ML-DSA ran on the {} code of the crate {provider}.", backends.join(" and ")))
}

pub fn disturbance(report: &Report) -> Option<String> {
    report.disturbed.as_ref().map(|sign| format!("Other work disturbed this run: {sign}."))
}

/// The meaning of each mark that the results have.
pub fn marks(report: &Report) -> Vec<String> {
    let mut notes = Vec::new();
    if report.results.iter().any(Measurement::has_caveat) {
        notes.push(CAVEAT.into());
    }
    if report.results.iter().any(Measurement::is_within_noise) {
        notes.push(WITHIN_NOISE.into());
    }
    notes
}

/// What one call of each step covers.
pub fn coverage<'a>(results: impl IntoIterator<Item = &'a Measurement>) -> Vec<String> {
    distinct(results.into_iter().filter_map(|it| Some(format!("{}: {}", it.operation.name, it.kernel?.covers))))
}
