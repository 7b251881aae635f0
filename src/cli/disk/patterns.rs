//! The values of `--exclude`, which are the lines of a `.gitignore`.

use std::ffi::OsString;
use std::path::Path;

use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

#[derive(Clone)]
pub struct Pattern(gix_glob::Pattern);

impl Pattern {
    /// Git would pass over a line with a slip, or match nothing with it. Here that is an error.
    pub fn parse(line: OsString) -> Result<Self, &'static str> {
        let line = without_blank_end(line.as_encoded_bytes());
        let glob = line.strip_prefix(b"!").unwrap_or(line);
        if glob.iter().all(|&byte| byte == b'/' || byte.is_ascii_whitespace()) {
            return Err("it is blank");
        }
        if line.contains(&b'\n') {
            return Err("it has several lines; give each its own --exclude");
        }
        if line.starts_with(b"#") {
            return Err("it would be a comment; write \\# for a name that starts so");
        }
        if glob.split(|&byte| byte == b'/').any(|component| matches!(component, b"." | b"..")) {
            return Err("no path in a folder has . or .. in it; write /name for a name at its top");
        }
        // Each of them can double the time that a match takes.
        if glob.split(|&byte| byte != b'*').filter(|stars| stars.len() > 1).count() > 16 {
            return Err("it has ** more than 16 times");
        }
        check_is_closed(glob)?;
        gix_glob::Pattern::from_bytes(line).map(Self).ok_or("it is blank")
    }
}

/// The last pattern that matches decides.
pub fn exclude(patterns: &[Pattern], path: &Path, is_folder: bool) -> bool {
    let path = path.as_os_str().as_encoded_bytes();
    let name_start = path.iter().rposition(|&byte| byte == b'/').map(|slash| slash + 1);
    let matches = |Pattern(pattern): &&Pattern| {
        let mode = Mode::NO_MATCH_SLASH_LITERAL;
        pattern.matches_repo_relative_path(path.into(), name_start, Some(is_folder), Case::Sensitive, mode)
    };
    patterns.iter().rfind(matches).is_some_and(|Pattern(pattern)| !pattern.is_negative())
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

fn check_is_closed(mut glob: &[u8]) -> Result<(), &'static str> {
    let mut is_in_brackets = false;
    loop {
        glob = match (glob, is_in_brackets) {
            ([], false) => return Ok(()),
            ([], true) => return Err("it has a [ that is not closed; write \\[ for that sign"),
            ([b'\\'], _) => return Err("it ends in a backslash; folders are separated by /"),
            ([b'\\', _, rest @ ..], _) => rest,
            // A ] that comes first stands for itself.
            ([b'[', b'!' | b'^', b']', rest @ ..] | [b'[', b']', rest @ ..] | [b'[', rest @ ..], false) => {
                is_in_brackets = true;
                rest
            }
            ([b'[', b':', rest @ ..], true) => match rest.iter().position(|&byte| byte == b']') {
                Some(end) if rest[..end].ends_with(b":") => &rest[end + 1..],
                _ => rest,
            },
            ([b']', rest @ ..], true) => {
                is_in_brackets = false;
                rest
            }
            ([_, rest @ ..], _) => rest,
        };
    }
}
