//! Comparing with an earlier `bench --json`.

use std::path::Path;

use qtesla::files::Limit;
use serde::Deserialize;

use super::machine::Processor;
use super::operations::Messages;
use super::results::{Report, ratio};
use super::{counter, turns};
use crate::cli::disk::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::print;

/// Only what the first release wrote is required.
#[derive(Deserialize)]
pub struct Baseline {
    unit: String,
    #[serde(flatten)]
    processor: Processor,
    message_bytes: Option<usize>,
    results: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    algorithm: String,
    backend: String,
    operation: String,
    median: u64,
    average: u64,
}

impl Baseline {
    pub fn read(path: &Path) -> Outcome<Self> {
        let bytes = place(path).read(Limit::new(1 << 24, "a baseline"))?;
        let parsed = serde_json::from_str::<Self>(&encoding_rs::UTF_8.decode(&bytes).0);
        match parsed {
            Ok(baseline) if baseline.unit == counter::UNIT => Ok(baseline),
            Ok(Self { unit, .. }) => {
                Err(Failure::trouble(format_args!("it counts {unit:.20}, but this machine counts {}", counter::UNIT)))
            }
            Err(error) => Err(Failure::trouble(format_args!("it is not what qtesla bench --json prints: {error}"))),
        }
        .about(path)
    }

    /// Gives each result its speedup.
    pub fn compare(&self, report: &mut Report) {
        if !self.processor.is_like(&report.processor) {
            print::warning(format_args!("the baseline is from another processor: {}", self.processor));
        }
        let earlier_bytes = self.message_bytes.unwrap_or(Messages::USUAL_BYTES);
        if earlier_bytes != report.message_bytes {
            print::warning(format_args!("the baseline is for messages of another length: {earlier_bytes} bytes"));
        }
        for result in &mut report.results {
            let key = (result.algorithm.as_str(), result.operation, result.backend);
            let earlier = self.results.iter().find(|row| (&*row.algorithm, &*row.operation, &*row.backend) == key);
            let speedup =
                earlier.map(|row| ratio(turns::typical(&row.operation, row.median, row.average), result.typical()));
            result.speedup = Some(speedup);
        }
        if report.results.iter().all(|result| result.speedup == Some(None)) {
            print::warning("no row of the baseline has the same set and back end; choose those with -a and --backend");
        }
    }
}
