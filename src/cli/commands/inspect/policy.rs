//! What `inspect` shows of a policy.

use std::path::Path;

use serde::Serialize;

use crate::cli::disk::trust;
use crate::cli::failure::{About, Outcome};
use crate::cli::terminal::print;
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text;
use crate::encoding::text::{Shown, date};
use crate::files::Claims;
use crate::files::trust::overview::{KeyOverview, Overview};

#[derive(Serialize)]
struct Record<'a> {
    file: String,
    kind: &'a str,
    threshold: usize,
    require: &'a [String],
    since: Option<String>,
    signers: Vec<SignerRecord<'a>>,
}

#[derive(Serialize)]
struct SignerRecord<'a> {
    name: Option<&'a str>,
    keys: Vec<KeyRecord<'a>>,
}

#[derive(Serialize)]
struct KeyRecord<'a> {
    algorithm: Option<String>,
    status: Option<String>,
    fingerprint: String,
    label: Option<&'a str>,
    until: Option<String>,
    revoked: bool,
}

impl<'a> KeyRecord<'a> {
    fn of(key: &'a KeyOverview) -> Self {
        Self {
            algorithm: key.algorithm.map(|set| set.to_string()),
            status: key.algorithm.map(|set| set.status().to_string()),
            fingerprint: key.name.fingerprint().to_string(),
            label: key.name.label(),
            until: key.until.map(date),
            revoked: key.is_revoked,
        }
    }
}

/// A policy that cannot be met is shown too, so that the user can see why.
pub fn show(path: &Path, as_json: bool, tally: &mut Tally) -> Outcome {
    let overview = Overview::of(&trust::load(&trust::read_policy(path)?, false)?);
    let signers = overview.signers.iter().map(|signer| SignerRecord {
        name: signer.name.as_deref(),
        keys: signer.keys.iter().map(KeyRecord::of).collect(),
    });
    let record = Record {
        file: text::json_path(path),
        kind: "policy",
        threshold: overview.threshold,
        require: &overview.required,
        since: overview.since.map(date),
        signers: signers.collect(),
    };
    if as_json {
        tally.print(text::json(&record));
    } else {
        print_as_text(path, &record, tally);
    }

    let active = overview.count_active(Claims::now().time()).about(path)?;
    if overview.threshold > 1 && overview.threshold == active {
        print::warning(format_args!(
            "{}: the threshold of {active} needs every signer, so one lost key would block all releases",
            Shown(path)
        ));
        print::hint("add another signer, or lower the threshold");
    }
    Ok(())
}

fn print_as_text(path: &Path, record: &Record, tally: &mut Tally) {
    tally.print(format_args!("{}:", Shown(path)));
    tally.print("  kind: policy");
    tally.print(format_args!("  threshold: {}", record.threshold));
    if !record.require.is_empty() {
        tally.print(format_args!("  require: {}", record.require.join(", ")));
    }
    if let Some(since) = &record.since {
        tally.print(format_args!("  since: {since}"));
    }
    for signer in &record.signers {
        tally.print(format_args!("  signer: {}", signer.name.unwrap_or("(no name)")));
        for key in &signer.keys {
            tally.print(format_args!(
                "    key: {}",
                key.label.unwrap_or(if key.algorithm.is_some() { "(no label)" } else { "(given by fingerprint)" })
            ));
            if let Some((algorithm, status)) = key.algorithm.as_ref().zip(key.status.as_ref()) {
                tally.print(format_args!("      algorithm: {algorithm} ({status})"));
            }
            tally.print(format_args!("      fingerprint: {}", key.fingerprint));
            if let Some(until) = &key.until {
                tally.print(format_args!("      until: {until}"));
            }
            tally.print(format_args!("      revoked: {}", if key.revoked { "yes" } else { "no" }));
        }
    }
}
