//! The results and the samples as CSV. Null is an empty field, and only `baseline_cpu` needs quotes.

use std::fmt::Write;

use super::results::{Measurement, Report};
use super::turns::Sample;

pub const SAMPLES_HEADER: &str = "algorithm,backend,operation,round,value\n";

pub fn of_samples(report: &Report, samples: &[Vec<Sample>]) -> String {
    let mut text = String::from(SAMPLES_HEADER);
    for (Measurement { algorithm, backend, operation, .. }, samples) in report.results.iter().zip(samples) {
        for sample in samples {
            let _ = writeln!(
                text,
                "{algorithm},{backend},{},{},{}",
                operation.name,
                sample.round,
                sample.time(report.clock)
            );
        }
    }
    text
}

/// Scripts may count columns, so new ones go last.
fn header(report: &Report) -> String {
    let mut header = String::from("algorithm,backend,operation,threads,iterations,median,average");
    header += ",minimum,lower_quartile,upper_quartile,maximum,microseconds,attempts";
    if report.has_baseline() {
        header += ",speedup";
    }
    header += ",per_second,round_low,round_high";
    if report.has_baseline() {
        header += ",speedup_low,speedup_high,within_noise";
    }
    if report.is_of_kernels() {
        header += ",batch,covers";
    }
    header + ",standard_error,status,nist_category,public_key_bytes,signature_bytes,provider"
}

pub fn lines(report: &Report) -> Vec<String> {
    let header = header(report);
    let line = |result: &Measurement| {
        let object = serde_json::to_value(result).expect("our records are plain data");
        let field = |name| match &object[name] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        header.split(',').map(field).collect::<Vec<_>>().join(",")
    };
    let mut lines: Vec<_> = std::iter::once(header.clone()).chain(report.results.iter().map(line)).collect();
    if let Some(processor) = &report.baseline_cpu {
        lines[0] += ",baseline_cpu";
        lines[1..].iter_mut().for_each(|line| *line += &format!(",\"{}\"", processor.replace('"', "\"\"")));
    }
    lines
}
