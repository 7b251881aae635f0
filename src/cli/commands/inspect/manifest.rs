//! What `inspect` shows of a manifest.

use std::path::Path;

use serde::Serialize;

use crate::cli::failure::{About, Outcome};
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text;
use crate::cli::terminal::warnings;
use crate::encoding::text::Shown;
use crate::files::lists::manifest::summary::{ManifestSummary, describe_entries};
use crate::files::lists::{HiddenCharacter, Manifest};
use crate::files::verify::warning_of;

#[derive(Serialize)]
struct Record<'a> {
    file: String,
    kind: &'a str,
    entries: usize,
    bytes: u64,
    sha256: &'a str,
}

pub fn show(path: &Path, text: &[u8], as_json: bool, tally: &mut Tally) -> Outcome {
    let manifest = Manifest::parse(text).about(path)?;
    let ManifestSummary { entries, bytes, sha256 } = ManifestSummary::of(text, &manifest);
    if as_json {
        let file = text::json_path(path);
        tally.print(text::json(&Record { file, kind: "manifest", entries, bytes, sha256: &sha256 }));
    } else {
        tally.print(format_args!("{}:", Shown(path)));
        tally.print("  kind: manifest");
        tally.print(format_args!("  entries: {entries}"));
        tally.print(format_args!("  bytes: {bytes}"));
        tally.print(format_args!("  sha256: {sha256}"));
        tally.print("  contents (unverified):");
        describe_entries(&manifest).for_each(|entry| tally.print(format_args!("    {entry}")));
    }
    warnings::show(&warning_of(HiddenCharacter::first_in_text(text)?, path), false);
    Ok(())
}
