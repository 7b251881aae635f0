//! The parts of messages that take more than a line to make.

use std::time::Duration;

use super::Error;
use crate::KeyName;

/// The first few, and a count of the rest.
pub(super) fn list(items: &[impl ToString]) -> String {
    let (shown, rest) = items.split_at(items.len().min(3));
    let shown = shown.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match rest.len() {
        _ if items.is_empty() => "none (are they all commented out?)".into(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub(super) fn naming(name: &Option<Vec<u8>>, otherwise: &str) -> String {
    name.as_ref().map_or(otherwise.into(), |name| format!("under the name {:?}", String::from_utf8_lossy(name)))
}

pub(super) fn whole(names: &[KeyName]) -> Vec<String> {
    names.iter().map(|name| format!("{name:#}")).collect()
}

pub(super) fn shortfall(found: usize, needed: usize, missing: &[String], is_within_reach: bool) -> String {
    let mut parts = Vec::new();
    if !is_within_reach {
        parts.push("the threshold is more than the trusted keys, so no file can meet it".into());
    }
    if !missing.is_empty() {
        parts.push(format!("it must be signed by {}", missing.join(" and ")));
    }
    parts.push(match found < needed {
        true => format!("only {found} of the {needed} required keys made a valid signature"),
        false => "the valid signatures are by".into(),
    });
    parts.join("; ")
}

pub(super) fn account(counted: &[KeyName], refused: &[(KeyName, Error)]) -> String {
    let counted: Vec<_> = counted.iter().map(KeyName::to_string).collect();
    let refused = refused.iter().map(|(name, cause)| match cause {
        Error::Revoked { .. } => format!("; {cause}"),
        _ => format!("; not {name}: {cause}"),
    });
    counted.join(", ") + &refused.collect::<String>()
}

pub(super) fn date(seconds: u64) -> String {
    let date = spki::der::DateTime::from_unix_duration(Duration::from_secs(seconds));
    date.map_or("the year 10000".into(), |date| date.to_string())
}

pub(super) fn objection(signed: u64, since: u64) -> String {
    if signed < since {
        format!("before {}", date(since))
    } else {
        "more than a day ahead of this machine's clock".into()
    }
}

pub(super) fn after_semicolon(text: &Option<String>) -> String {
    text.as_ref().map_or(String::new(), |text| format!("; {text}"))
}

pub(super) fn entries_fail(count: usize) -> String {
    if count == 1 { "1 entry fails".into() } else { format!("{count} entries fail") }
}
