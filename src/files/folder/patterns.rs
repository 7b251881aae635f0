//! The values of `--exclude`, which are the lines of a `.gitignore`.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

use crate::encoding::text::Shown;

/// One line of a `.gitignore`.
#[derive(Clone)]
pub(crate) struct Pattern {
    glob: gix_glob::Pattern,
    has_matched: Arc<AtomicBool>,
}

impl Pattern {
    /// Git would ignore a line with a mistake, or match nothing with it. Here that is an error.
    pub(crate) fn parse(line: OsString) -> Result<Self, &'static str> {
        let line = without_blank_end(line.as_encoded_bytes());
        let glob = line.strip_prefix(b"!").unwrap_or(line);
        if glob.iter().all(|&byte| byte == b'/' || byte.is_ascii_whitespace()) {
            return Err("the pattern is blank");
        }
        if line.contains(&b'\n') {
            return Err("the pattern has several lines; give each line as a separate pattern");
        }
        if line.starts_with(b"#") {
            return Err("a pattern that starts with # is a comment; write \\# to match that character");
        }
        if glob.split(|&byte| byte == b'/').any(|component| matches!(component, b"." | b"..")) {
            return Err(
                "a pattern cannot contain . or .. as a folder name; write /name to match at the top of the folder",
            );
        }
        // Each of them can double the time that a match takes.
        if glob.split(|&byte| byte != b'*').filter(|stars| stars.len() > 1).count() > 16 {
            return Err("the pattern contains ** more than 16 times");
        }
        let example = example_for(glob)?;
        let pattern = Self::of(line).ok_or("the pattern is blank")?;

        // A ! pattern that does nothing leaves more excluded than was meant.
        if !pattern.is_negated() && String::from_utf8_lossy(line).trim_start().starts_with('!') {
            return Err("the ! has white space before it, so it would not negate the pattern; remove the white space");
        }
        if pattern.is_negated() && !example.is_some_and(|path| is_entry(&path) && pattern.matches(&path, true)) {
            return Err("no path can match this pattern; check for a doubled / and for a mistake between [ and ]");
        }
        Ok(pattern)
    }

    fn of(line: &[u8]) -> Option<Self> {
        gix_glob::Pattern::from_bytes(line).map(|glob| Self { glob, has_matched: Arc::default() })
    }

    /// Whether it starts with `!`.
    pub(crate) fn is_negated(&self) -> bool {
        self.glob.is_negative()
    }

    /// Whether it has matched an entry that [`exclude`] was asked about.
    pub(crate) fn has_matched(&self) -> bool {
        self.has_matched.load(Relaxed)
    }

    /// The pattern for what follows the folders `start`, if it starts with them.
    pub(crate) fn after(&self, start: &[u8]) -> Option<String> {
        let rest = self.glob.text.strip_prefix(start)?.strip_prefix(b"/")?;
        let ends_in_slash = self.glob.mode.contains(gix_glob::pattern::Mode::MUST_BE_DIR);
        let (negation, slash) = (if self.is_negated() { "!" } else { "" }, if ends_in_slash { "/" } else { "" });
        Some(format!("{negation}/{}{slash}", Shown(rest)))
    }

    pub(crate) fn matches(&self, path: &[u8], is_folder: bool) -> bool {
        let name_start = path.iter().rposition(|&byte| byte == b'/').map(|slash| slash + 1);
        let mode = Mode::NO_MATCH_SLASH_LITERAL;
        self.glob.matches_repo_relative_path(path.into(), name_start, Some(is_folder), Case::Sensitive, mode)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.glob.fmt(f)
    }
}

/// The last pattern that matches decides.
pub(crate) fn exclude(patterns: &[Pattern], path: &Path, is_folder: bool) -> bool {
    let mut is_excluded = None;
    for pattern in patterns.iter().rev() {
        let is_of_interest = is_excluded.is_none() || !pattern.has_matched();
        if is_of_interest && pattern.matches(path.as_os_str().as_encoded_bytes(), is_folder) {
            pattern.has_matched.store(true, Relaxed);
            is_excluded.get_or_insert(!pattern.is_negated());
        }
    }
    is_excluded.unwrap_or(false)
}

fn is_entry(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/').all(|component| !matches!(component, b"" | b"." | b".."))
}

/// Without its line end, and without the spaces before it that no backslash keeps.
fn without_blank_end(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let end = line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
    let backslashes = line[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
    &line[..(end + backslashes % 2).min(line.len())]
}

/// A path that `glob` matches if it can match any. It is `None` if a `[…]` stands for no character.
fn example_for(glob: &[u8]) -> Result<Option<Vec<u8>>, &'static str> {
    let (mut rest, mut example) = (glob.strip_prefix(b"/").unwrap_or(glob), Vec::new());
    while !matches!(rest, [] | [b'/']) {
        let (byte, length) = match *rest {
            [b'\\'] => return Err(LAST_BACKSLASH),
            [b'\\', escaped, ..] => (Some(escaped), 2),
            [b'*' | b'?', ..] => (Some(b'x'), 1),
            [b'[', ..] => {
                let brackets = &rest[..length_of_brackets(rest)?];
                let is_matched =
                    |byte: &u8| gix_glob::wildmatch(brackets.into(), [*byte][..].into(), Mode::NO_MATCH_SLASH_LITERAL);
                // A dot comes last, since it cannot be a name by itself.
                ((1..=u8::MAX).filter(|&byte| byte != b'.').chain([b'.']).find(is_matched), brackets.len())
            }
            _ => (Some(rest[0]), 1),
        };
        example.push(byte);
        rest = &rest[length..];
    }
    Ok(example.into_iter().collect())
}

const LAST_BACKSLASH: &str = "the pattern ends in a backslash; use / to separate folders";

/// Of the `[…]` that `glob` starts with.
fn length_of_brackets(glob: &[u8]) -> Result<usize, &'static str> {
    // A ] that comes first stands for itself.
    let ([b'[', b'!' | b'^', b']', inside @ ..] | [b'[', b']', inside @ ..] | [_, inside @ ..] | inside) = glob;
    let mut rest = inside;
    loop {
        rest = match rest {
            [] => return Err("the pattern has a [ that is not closed; write \\[ to match that character"),
            [b'\\'] => return Err(LAST_BACKSLASH),
            [b'\\', _, after @ ..] => after,
            [b'[', b':', after @ ..] => match after.iter().position(|&byte| byte == b']') {
                Some(end) if after[..end].ends_with(b":") => &after[end + 1..],
                _ => after,
            },
            [b']', after @ ..] => return Ok(glob.len() - after.len()),
            [_, after @ ..] => after,
        };
    }
}
