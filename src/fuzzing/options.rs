//! The values of options, and the policy file.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use crate::encoding::form::{from_base64, from_hex};
use crate::files::folder::patterns::{self, Pattern};
use crate::files::format::FileKind;
use crate::files::trust::overview::Overview;
use crate::files::trust::settings::{KeyEntry, TrustSettings};
use crate::files::trust::when::parse_time_or_span;

/// Every setting, signer and `until` of an accepted policy becomes a rule.
fn as_policy(bytes: &[u8]) {
    let Ok(settings) = TrustSettings::parse(bytes, &"tests/fixtures/v1/policy.toml".into()) else { return };
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let table = DeTable::parse(&text).unwrap().into_inner();

    let lengths = [settings.keys.len(), settings.fingerprints.len(), settings.revoked.len(), settings.required.len()];
    let are_set = lengths
        .map(|length| length > 0)
        .into_iter()
        .chain([settings.minimum.threshold.is_some(), settings.minimum.since.is_some()]);
    assert_eq!(are_set.filter(|&is_set| is_set).count(), table.len());

    let signers = table.get("signers").map(|signers| signers.get_ref().as_table().unwrap());
    for (name, keys) in signers.into_iter().flatten() {
        let is_retired = |entry: &KeyEntry| match entry {
            KeyEntry::OfSigner { name: signer, until, .. } if signer == name.get_ref() => Some(until.is_some()),
            _ => None,
        };
        assert_eq!(Vec::from_iter(settings.keys.iter().filter_map(is_retired)), are_retired(keys.get_ref()));
    }

    let Ok(trusted) = settings.load() else { return };
    let overview = Overview::of(&trusted);
    assert!(signers.is_none_or(|signers| signers.len() == overview.signers.len()));
    assert!(settings.required.iter().all(|(name, _)| overview.required.contains(name)));
    assert_eq!((overview.threshold, overview.since), (settings.minimum.signers(), settings.minimum.since));
}

/// For each path or fingerprint among a signer's `keys`, whether it has an `until`.
fn are_retired(keys: &DeValue) -> Vec<bool> {
    match keys {
        DeValue::Array(keys) => keys.iter().flat_map(|key| are_retired(key.get_ref())).collect(),
        DeValue::Table(key) => {
            let listed = key.get("public-key").or(key.get("fingerprint")).unwrap();
            vec![key.contains_key("until"); are_retired(listed.get_ref()).len()]
        }
        _ => vec![false],
    }
}

fn as_digits(text: &[u8]) {
    assert!(from_hex(text).is_none_or(|bytes| 2 * bytes.len() <= text.len()));
    assert!(from_base64(text).is_none_or(|bytes| 4 * bytes.len() <= 3 * text.len()));
}

/// A pattern is taken back by its negation.
fn as_pattern(line: &[u8], path: &[u8]) {
    let parse = |line: &[u8]| Pattern::parse(OsStr::from_bytes(line).into());
    // The walk gives only paths that are made of real names.
    let is_entry = path.split(|&byte| byte == b'/').all(|name| !matches!(name, b"" | b"." | b".."));
    let (Ok(pattern), path) = (parse(line), Path::new(OsStr::from_bytes(path))) else { return };
    if !is_entry || !patterns::exclude(std::slice::from_ref(&pattern), path, true) {
        return;
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    match parse(&[b"!", line].concat()) {
        Ok(negation) => assert!(!patterns::exclude(&[pattern, negation], path, true)),
        Err(cause) => assert!(has_unclosed_class(line), "{cause}"),
    }
}

/// `gix-glob` reads a `[:` without its `:]` differently from Git. The negation may then be refused, which is safe.
fn has_unclosed_class(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line);
    let is_closed = |rest: &str| rest.split_once(']').is_some_and(|(class, _)| class.ends_with(':'));
    text.match_indices("[:").any(|(at, _)| !is_closed(&text[at + 2..]))
}

/// The first byte chooses the parser.
pub fn options(input: &[u8]) {
    match input {
        [b'P', rest @ ..] => as_policy(rest),
        [b'X', rest @ ..] => {
            let mut parts = rest.splitn(2, |&byte| byte == 0);
            as_pattern(parts.next().unwrap(), parts.next().unwrap_or(b"name"));
        }
        [b'T', rest @ ..] => _ = parse_time_or_span(&String::from_utf8_lossy(rest)),
        [b'H', rest @ ..] => as_digits(rest),
        _ => _ = FileKind::all_of(input),
    }
}
