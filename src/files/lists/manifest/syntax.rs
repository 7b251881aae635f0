//! A manifest's lines, as `docs/formats.md` describes them.

use std::fmt::Write;
use std::io::{self, Read};

use super::budget::check_count;
use super::{Content, Entry, escape};
use crate::files::disk::Limit;
use crate::files::format::block::newer_format;
use crate::files::hashing::FileDigest;
use crate::files::lists::{HiddenCharacter, lines};
use crate::{Error, Result};

pub(super) const FORMAT: &str = "qtesla manifest";
pub(super) const VERSION: &str = "1";

/// Reads a manifest a line at a time, so that it need not be in memory. `check_line` sees each
/// line that is well-formed, with its number.
pub(crate) fn for_each_entry(
    reader: impl Read,
    check_line: impl Fn(&str, usize) -> Result<()>,
    mut take: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let mut limited = reader.take(Limit::MANIFEST.bytes() as u64 + 1);
    let mut text = lines::decoded(&mut limited);
    let (mut bytes, mut has_heading, mut count) = (Vec::new(), false, 0);
    // Made now, because there may be no memory for it when it is needed.
    let mut out_of_memory = Some(Error::from(io::Error::from(io::ErrorKind::OutOfMemory)));
    let mut read_lines = move || {
        for number in 1.. {
            if !lines::read_line(&mut text, &mut bytes)? {
                break;
            }
            let text =
                str::from_utf8(&bytes).map_err(|_| Error::malformed("this is not a manifest: it is not UTF-8"))?;
            match meaningful(text) {
                None => {}
                Some(heading) if !has_heading => has_heading = check_heading(heading).map(|()| true)?,
                Some(line) => {
                    let entry = Entry::parse(line, number, &mut out_of_memory)?;
                    if entry.content.target().is_some() && !text.ends_with('\n') {
                        return Err(Error::malformed(
                            "the last line has no line ending, so the manifest may be truncated",
                        ));
                    }
                    count += 1;
                    check_count(count)?;
                    take(entry)?;
                }
            }
            check_line(text, number)?;
        }
        match (has_heading, count) {
            (false, _) => check_heading(""),
            (true, 0) => Err(Error::malformed("the manifest has no entries")),
            (true, _) => Ok(()),
        }
    };
    let outcome = read_lines();
    drop(read_lines);
    Limit::MANIFEST.check(Limit::MANIFEST.bytes() as u64 + 1 - limited.limit()).and(outcome)
}

/// Merging writes each entry anew, so a part must mean exactly what it appears to say.
pub(super) fn check_is_fit_to_merge(line: &str, number: usize) -> Result<()> {
    if let Some(hidden) = HiddenCharacter::in_line(line.as_bytes(), number) {
        return Err(hidden.refusal());
    }
    let path = meaningful(line).and_then(|entry| entry.rsplitn(3, ' ').nth(2));
    if path.is_some_and(|path| path.ends_with([' ', '\t'])) {
        return Err(Error::malformed(format!(
            "line {number} has extra white space after its path, which would become part of the name"
        ))
        .with_hint("use one space"));
    }
    Ok(())
}

/// A line without the white space around it, unless it is empty or a comment.
pub(super) fn meaningful(line: &str) -> Option<&str> {
    Some(line.trim_ascii()).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

impl Entry {
    /// `PATH SIZE DIGEST` or `PATH -> TARGET`.
    fn parse(line: &str, number: usize, out_of_memory: &mut Option<Error>) -> Result<Self> {
        let malformed = |problem: &str| Error::malformed(format!("line {number} {problem}"));
        let not_an_entry =
            || malformed("is not a valid entry (PATH SIZE DIGEST, or PATH -> TARGET), and may be truncated");
        let bad_escape = || malformed("has a backslash that is not followed by x and two hexadecimal digits");
        let mut unescaped = |text| match escape::read(text) {
            Ok(bytes) => bytes.ok_or_else(bad_escape),
            Err(error) => Err(out_of_memory.take().unwrap_or_else(|| error.into())),
        };
        let (rest, last) = line.rsplit_once(' ').ok_or_else(not_an_entry)?;
        let (path, middle) = rest.rsplit_once(' ').ok_or_else(not_an_entry)?;
        let content = match middle {
            "->" => Content::Link { target: unescaped(last)? },
            size => {
                let mut digest = [0; 64];
                base16ct::mixed::decode(last, &mut digest)
                    .ok()
                    .filter(|bytes| bytes.len() == 64)
                    .ok_or_else(not_an_entry)?;
                Content::File { size: size.parse().map_err(|_| not_an_entry())?, digest: FileDigest(digest) }
            }
        };

        let path = unescaped(path)?;
        let mut components = path.split(|&byte| byte == b'/');
        if path.starts_with(b"/") {
            Err(malformed("has an absolute path"))
        } else if components.clone().any(|component| component == b"..") {
            Err(malformed("has a path with .., which could lead out of the folder"))
        } else if path.contains(&0) || components.any(|component| matches!(component, b"" | b".")) {
            Err(malformed("has a path with a zero byte, or with a component that is empty or a dot"))
        } else {
            Ok(Self { path, content })
        }
    }

    pub(super) fn write(&self, text: &mut String) -> Result<()> {
        escape::write_path(&self.path, text);
        match &self.content {
            Content::File { size, digest } => {
                // Unlike `hex`, this crate works on many digits at once, which a million lines notice.
                let mut digits = [0; 128];
                let digits = base16ct::lower::encode_str(digest.as_bytes(), &mut digits).expect("there is room");
                let _ = write!(text, " {size} {digits}");
            }
            Content::Link { target } => {
                text.push_str(" -> ");
                escape::write_word(target, text);
            }
        }
        text.push('\n');
        Limit::MANIFEST.check(text.len() as u64)
    }
}

pub(super) fn check_heading(line: &str) -> Result<()> {
    if line.contains('\r') {
        return Err(Error::malformed("a line contains a carriage return")
            .with_hint("save the manifest with LF or CRLF line endings"));
    }
    match line.rsplit_once(' ').filter(|(format, _)| format.eq_ignore_ascii_case(FORMAT)) {
        Some((_, VERSION)) => Ok(()),
        Some((_, version)) => Err(newer_format(format!("manifest version \"{version:.20}\""))),
        None => Err(Error::malformed(format!("this is not a manifest: its first line is not \"{FORMAT} {VERSION}\""))),
    }
}
