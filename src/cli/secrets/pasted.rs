//! Refusing a secret that was pasted into the command line, before any message can quote it.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};

use crate::cli::failure::{Failure, Outcome};
use crate::encoding::form::{Form, SHORTEST_SECRET, compact};

/// The place for a key's text.
pub(super) const VARIABLE: &str = "QTESLA_SECRET_KEY";
/// The version, and the first bytes of the length of the algorithm's name.
pub(super) const BODY_START: &str = "AQAAA";

/// Refuses key text where a path belongs, which any message about that "path" would print.
pub fn refuse_in_arguments(words: &[OsString]) -> Outcome {
    // Unquoted, the text comes as several words. It may also have lost its markers, or have been
    // put through base64 once more for a secret store.
    let text = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let markers = ["SECRETKEY-----", "PRIVATEKEY-----", "EXCHANGESTATE-----"];
    let has_marker = markers.iter().any(|marker| text.to_ascii_uppercase().replace(' ', "").contains(marker));
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let is_body = |run: &str| {
        run.len() >= 64 && [BODY_START, "kAQAAA", "LS0tLS1CRUdJTi"].iter().any(|start| run.starts_with(start))
    };
    if has_marker || text.split(|c| !is_digit(c)).any(is_body) {
        return Err(refusal("an argument contains the text of a key, where a path is expected"));
    }
    Ok(())
}

/// Bare digits could be a fingerprint or a file's name, so they are refused only where a secret's file belongs,
/// and only if they name none.
pub fn refuse_as_path(path: &Path) -> Outcome {
    let text = path.as_os_str().to_string_lossy().replace(':', "");
    let is_digits = matches!(Form::of(text.as_bytes()), Form::Hex | Form::Base64);
    let is_in_a_folder = || path.parent().is_some_and(|folder| folder.file_name().is_some() && folder.is_dir());
    if is_digits && compact(text.as_bytes()).len() >= SHORTEST_SECRET && !path.exists() && !is_in_a_folder() {
        return Err(refusal("an argument names no file, and is not shown because it could be the digits of a key"));
    }
    Ok(())
}

/// Unquoted, several lines of digits come as several words, and clap would quote the second.
pub fn refuse_among_unexpected(words: &[OsString], error: &clap::Error) -> Outcome {
    let unexpected = error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
    let Some(unexpected) = unexpected.map(ToString::to_string) else { return Ok(()) };
    let Some(at) = words.iter().position(|word| word.to_string_lossy().starts_with(&unexpected)) else { return Ok(()) };
    let first = if unexpected.starts_with('-') { at } else { at.saturating_sub(1) };
    words[first..=at].iter().try_for_each(|word| refuse_as_path(word.as_ref()))
}

fn refusal(problem: &str) -> Failure {
    Failure::usage(problem).with_hint(format_args!("name the key's file, or put a secret key's text in {VARIABLE}"))
}
