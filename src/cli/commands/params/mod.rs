mod core_svp;
mod record;

use std::io::{self, IsTerminal};

use clap::Args;

use crate::Algorithm;
use crate::cli::failure::Outcome;
use crate::cli::terminal::table::{self, Column};
use crate::cli::terminal::{print, text};
use crate::sets::ParameterSet;
use record::Record;

const NOTES: [&str; 5] = [
    "Sizes are in bytes. Claimed security is what the authors claim for the scheme. Quote the NIST",
    "category: Grover's search limits every set to about 128 quantum bits. Core-SVP is one estimate for",
    "all sets, in classical/quantum bits. It covers key recovery only, and is pessimistic.",
    "`qtesla params -a SET` adds the authors' estimate for the lattice problem, and also takes NewHope,",
    "NewHope-Tor and JarJar.",
];

/// List the parameter sets for signing, with their sizes and status
///
/// Sizes are those of raw keys and signatures, in bytes. Claimed security is what the authors claim for the
/// scheme. Quote the NIST category, because seeds have 256 bits, and so Grover's search limits every set to
/// about 128 quantum bits. -a also shows the authors' estimate for the lattice problem alone.
///
/// Core-SVP is one estimate for all sets, so that they can be compared: the cost of the primal
/// attack, as in Section 6 of the NewHope paper. It covers key recovery only, not forgery. It is
/// pessimistic, because it counts only one step of the attack.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla params
  qtesla params -a p-III
  qtesla params --json | jq -r 'select(.status == \"current\").algorithm'")]
pub struct Params {
    /// Show this set in full. NewHope, NewHope-Tor and JarJar are accepted too
    #[arg(short, long, value_name = "SET", value_parser = parse_set)]
    algorithm: Option<ParameterSet>,

    /// Print one JSON object for each set
    #[arg(long)]
    json: bool,
}

fn parse_set(name: &str) -> Result<ParameterSet, String> {
    ParameterSet::parse(name).map_err(|error| format!("{error} (params also accepts NewHope, NewHope-Tor and JarJar)"))
}

impl Params {
    pub fn run(self) -> Outcome {
        let records: Vec<_> = match self.algorithm {
            Some(set) => vec![Record::of(set)],
            None => Algorithm::all().map(ParameterSet::Signature).map(Record::of).collect(),
        };
        if self.json {
            records.iter().try_for_each(|record| print::line(text::json(record)))
        } else if self.algorithm.is_some() {
            show_in_full(&records[0])
        } else {
            show_table(&records)
        }
    }
}

fn show_table(sets: &[Record]) -> Outcome {
    // A terminal gets shorter headings and claims, so that the table fits 100 columns.
    let is_narrow = io::stdout().is_terminal();
    let [public_key, secret_key] = if is_narrow { ["public", "secret"] } else { ["public key", "secret key"] };
    let claim = |set: &Record| {
        let has_two_figures = set.security.matches(" bits").count() == 2;
        if is_narrow && has_two_figures { set.security.replace(" bits", "") } else { set.security.into() }
    };
    let columns = [
        Column::of_text("algorithm", sets.iter().map(|set| &set.algorithm)),
        Column::of_text("status", sets.iter().map(|set| &set.status)),
        Column::of_numbers(public_key, sets.iter().map(|set| set.public_key_bytes.unwrap_or_default())),
        Column::of_numbers(secret_key, sets.iter().map(|set| set.secret_key_bytes.unwrap_or_default())),
        Column::of_numbers("signature", sets.iter().map(|set| set.signature_bytes.unwrap_or_default())),
        Column::of_text("claimed security", sets.iter().map(claim)),
        Column::of_numbers(
            "core-SVP",
            sets.iter().map(|set| format!("{}/{}", set.core_svp_classical, set.core_svp_quantum)),
        ),
    ];
    table::lines(&columns).try_for_each(print::line)?;
    print::note("");
    NOTES.into_iter().for_each(print::note);
    Ok(())
}

fn show_in_full(set: &Record) -> Outcome {
    let bytes = |count: usize| format!("{count} bytes");
    let hardness = |bits| format!("{bits} (the authors' estimate for the lattice problem alone)");
    let core_svp = format!(
        "{} classical bits, {} quantum bits (pessimistic, and for key recovery only)",
        set.core_svp_classical, set.core_svp_quantum
    );
    let facts = [
        ("algorithm", Some(set.algorithm.clone())),
        ("status", Some(set.status.clone())),
        ("caution", set.caution.map(String::from)),
        ("claimed security", Some(set.security.into())),
        ("lattice hardness", set.lattice_hardness.map(hardness)),
        ("core-SVP estimate", Some(core_svp)),
        ("core-SVP block size", Some(set.core_svp_block_size.to_string())),
        ("computed by", set.provider.map(String::from)),
        ("public key", set.public_key_bytes.map(bytes)),
        ("secret key", set.secret_key_bytes.map(bytes)),
        ("signature", set.signature_bytes.map(bytes)),
        ("offer", set.offer_bytes.map(bytes)),
        ("answer", set.answer_bytes.map(bytes)),
    ];
    for (name, value) in facts {
        if let Some(value) = value {
            print::line(format_args!("{name}: {value}"))?;
        }
    }
    for (name, value) in &set.parameters {
        // NewHope's σ is a square root.
        let rounded = (value * 100.0).round() / 100.0;
        print::line(format_args!("{name}: {rounded}"))?;
    }
    Ok(())
}
