//! The parts of messages that take more than a line to make.

use std::time::Duration;

use super::Error;
use crate::KeyName;

/// The first few, and a count of the rest.
pub(super) fn list(items: &[impl ToString]) -> String {
    let (shown, rest) = items.split_at(items.len().min(3));
    let shown = shown.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match rest.len() {
        _ if items.is_empty() => "none, perhaps because all keys are commented out".into(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub(super) fn list_of_paths(paths: &[Vec<u8>]) -> String {
    list(&Vec::from_iter(paths.iter().map(|path| String::from_utf8_lossy(path))))
}

pub(super) fn size_or_more(size: Option<u64>) -> String {
    size.map_or("more".into(), |size| size.to_string())
}

/// Splits a message into what is wrong, and the remedy if it has one.
pub fn problem_and_hint(error: &Error) -> (String, Option<String>) {
    use Error::*;
    let mut problem = error.to_string();
    let may_have_remedy = matches!(
        error,
        Malformed(_) | Unsupported(_) | InvalidKey(_) | InvalidArgument(_) | PastLimit(_) | NewerFormat(_)
    ) || matches!(error, Io(_) | Unwritable(_) | Signer(_) | Fault);
    // Text from outside is quoted in these, so whatever follows the last quote is ours.
    let ours = problem.rfind('"').unwrap_or(0);
    let Some(offset) = problem[ours..].find("; ").filter(|_| may_have_remedy) else { return (problem, None) };
    let hint = problem.split_off(ours + offset).split_off("; ".len());
    (problem, Some(hint))
}

pub(super) fn naming(name: &Option<Vec<u8>>, before: &str, otherwise: &str) -> String {
    name.as_ref().map_or(otherwise.into(), |name| format!("{before} {:?}", String::from_utf8_lossy(name)))
}

pub(super) fn whole(names: &[KeyName]) -> Vec<String> {
    names.iter().map(|name| format!("{name:#}")).collect()
}

pub(super) fn shortfall(found: usize, needed: usize, missing: &[String], is_within_reach: bool) -> String {
    let mut parts = Vec::new();
    if found < needed {
        parts.push(format!("too few signers: only {found} of the {needed} needed"));
    }
    if !missing.is_empty() {
        parts.push(format!("a signature by {} is required", missing.join(" and ")));
    }
    if !is_within_reach {
        parts.push("too few keys are trusted to reach that number".into());
    }
    parts.join(", and ")
}

pub(super) fn account(counted: &[KeyName], refused: &[(KeyName, Error)]) -> String {
    let counted: Vec<_> = counted.iter().map(KeyName::to_string).collect();
    let refused = refused.iter().map(|(name, cause)| match cause {
        Error::Revoked { .. } => format!("; {cause}"),
        _ => format!("; not counted: {name}: {cause}"),
    });
    format!("counted: {}{}", counted.join(", "), refused.collect::<String>())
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

pub(super) fn entries_differ(count: usize) -> String {
    if count == 1 { "1 entry differs".into() } else { format!("{count} entries differ") }
}
