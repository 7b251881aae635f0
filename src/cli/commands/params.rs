use clap::Args;
use qtesla::Algorithm;
use serde::{Serialize, Serializer};
use serde_json::Number;

use crate::cli::failure::Outcome;
use crate::cli::terminal::table::{self, Column};
use crate::cli::terminal::{print, text};

const ESTIMATE: &str = "Claimed bits are the authors' estimate for the lattice problem.";

/// List the parameter sets for signing, with their sizes and standing
///
/// Sizes are of the packed forms, in bytes. Claimed bits are the authors' estimate for the lattice
/// problem.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla params
  qtesla params -a p-III
  qtesla params --json | jq -r 'select(.status == \"current\").algorithm'")]
pub struct Params {
    /// Show this set in full
    #[arg(short, long, value_name = "SET")]
    algorithm: Option<Algorithm>,

    /// Print one JSON object for each set
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record {
    algorithm: String,
    status: String,
    public_key_bytes: usize,
    /// A hybrid has no packed secret key.
    secret_key_bytes: Option<usize>,
    signature_bytes: usize,
    security: &'static str,
    #[serde(serialize_with = "as_object")]
    parameters: Vec<(&'static str, f64)>,
}

impl Record {
    fn of(algorithm: Algorithm) -> Self {
        Self {
            algorithm: algorithm.to_string(),
            status: algorithm.status().to_string(),
            public_key_bytes: algorithm.public_key_len(),
            secret_key_bytes: algorithm.secret_key_len(),
            signature_bytes: algorithm.signature_len(),
            security: algorithm.claimed_security(),
            parameters: algorithm.parameters(),
        }
    }
}

fn as_object<S: Serializer>(parameters: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    let number =
        |value: f64| if value.fract() == 0.0 { Some(Number::from(value as u64)) } else { Number::from_f64(value) };
    serializer.collect_map(parameters.iter().map(|&(name, value)| (name, number(value))))
}

impl Params {
    pub fn run(self) -> Outcome {
        match (self.algorithm, self.json) {
            (Some(set), true) => print::line(text::json(&Record::of(set))),
            (None, true) => Algorithm::all().try_for_each(|set| print::line(text::json(&Record::of(set)))),
            (Some(set), false) => show_in_full(set),
            (None, false) => show_table(),
        }
    }
}

fn show_table() -> Outcome {
    let sets: Vec<_> = Algorithm::all().map(Record::of).collect();
    let columns = [
        Column::of_text("algorithm", sets.iter().map(|set| &set.algorithm)),
        Column::of_text("status", sets.iter().map(|set| &set.status)),
        Column::of_numbers("public key", sets.iter().map(|set| set.public_key_bytes)),
        Column::of_numbers("secret key", sets.iter().map(|set| set.secret_key_bytes.unwrap_or_default())),
        Column::of_numbers("signature", sets.iter().map(|set| set.signature_bytes)),
        Column::of_text("claimed security", sets.iter().map(|set| set.security)),
    ];
    table::lines(&columns).try_for_each(print::line)?;
    print::note(ESTIMATE);
    Ok(())
}

fn show_in_full(algorithm: Algorithm) -> Outcome {
    let set = Record::of(algorithm);
    let bytes = |count: usize| format!("{count} bytes");
    let estimate = if set.security.ends_with("bits") { " (the authors' estimate for the lattice problem)" } else { "" };
    let facts = [
        ("algorithm", Some(set.algorithm)),
        ("status", Some(set.status)),
        ("caution", algorithm.caution().map(String::from)),
        ("claimed security", Some(format!("{}{estimate}", set.security))),
        ("computed by", algorithm.provider().map(String::from)),
        ("public key", Some(bytes(set.public_key_bytes))),
        ("secret key", set.secret_key_bytes.map(bytes)),
        ("signature", Some(bytes(set.signature_bytes))),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let parameters = set.parameters.into_iter().map(|(name, value)| (name, value.to_string()));
    facts.chain(parameters).try_for_each(|(name, value)| print::line(format_args!("{name}: {value}")))
}
