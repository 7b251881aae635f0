//! Expanding patterns such as `dist\*.zip`, which no shell of Windows does.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;

use crate::cli::failure::{About, Outcome};

/// Expands the operands, and never an option's value. A name that exists is taken literally, because Git Bash
/// may have expanded it already.
pub fn expand(words: Vec<OsString>, command: Command) -> Outcome<Vec<OsString>> {
    let is_pattern = |word: &OsString| {
        word.to_str().is_some_and(|text| text.contains(['*', '?', '[']) && !text.starts_with('-'))
            && Path::new(word).symlink_metadata().is_err()
    };
    if !words.iter().any(is_pattern) {
        return Ok(words);
    }
    // Only clap knows which words are operands. So it gets each pattern's position in its place, after a
    // character that no argument can have.
    let mark = |(at, word): (usize, &OsString)| if is_pattern(word) { format!("\0{at}").into() } else { word.clone() };
    let mut is_operand = vec![false; words.len()];
    for operand in operands(command, words.iter().enumerate().map(mark).collect()) {
        if let Some(at) = operand.to_str().and_then(|text| text.strip_prefix('\0')?.parse::<usize>().ok()) {
            is_operand[at] = true;
        }
    }

    let mut expanded = Vec::new();
    for (word, is_operand) in words.into_iter().zip(is_operand) {
        let found = if is_operand { matches_of(&word.to_string_lossy())? } else { Vec::new() };
        // A pattern without a match stays, so that it is reported as missing.
        if found.is_empty() { expanded.push(word) } else { expanded.extend(found) }
    }
    Ok(expanded)
}

/// There are none if the words are wrong, which the real parsing reports.
fn operands(mut command: Command, words: Vec<OsString>) -> Vec<OsString> {
    command.build();
    let Ok(matches) = command.try_get_matches_from_mut(words) else { return Vec::new() };
    let (mut command, mut matches) = (&command, &matches);
    while let Some((name, inner)) = matches.subcommand() {
        (command, matches) = (command.find_subcommand(name).expect("clap has just matched it"), inner);
    }
    let values = command.get_positionals().filter_map(|operand| matches.get_raw(operand.get_id().as_str()));
    values.flatten().map(Into::into).collect()
}

/// A folder that cannot be read is an error, because its files would go unchecked.
fn matches_of(pattern: &str) -> Outcome<Vec<OsString>> {
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    let mut found = Vec::new();
    for path in glob::glob_with(pattern, options).into_iter().flatten() {
        let path = path.or_else(|error| Err(std::io::Error::from(error.error().kind())).about(error.path()))?;
        // A name such as -q must not become an option.
        let is_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        found.push(if is_like_option { Path::new(".").join(path) } else { path }.into());
    }
    Ok(found)
}
