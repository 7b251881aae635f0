//! Recognizing common accidents that make an honest file fail, so that a hint can name them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::files::disk::Limit;
use crate::files::format::is_lfs_pointer;

/// A larger file is not read again for a hint.
pub(crate) const TEXT: Limit = Limit::new(16 << 20, "a hint");

pub(crate) const EMPTY: &str = "the file is empty, so a download may have failed";

/// Says so if `content` is empty or a Git LFS pointer, or `fits` once it has the other kind of line ends.
pub(crate) fn in_content(content: &[u8], fits: impl FnOnce(&[u8]) -> bool) -> Option<String> {
    if content.is_empty() {
        return Some(EMPTY.into());
    }
    if is_lfs_pointer(content) {
        return Some("this is a Git LFS pointer instead of the real file, so run git lfs pull".into());
    }
    if content.len() > TEXT.bytes() || content.contains(&0) || !content.contains(&b'\n') {
        return None;
    }
    let is_crlf = content.windows(2).any(|pair| pair == b"\r\n");
    let (now, before) = if is_crlf { ("CRLF", &b"\n"[..]) } else { ("LF", &b"\r\n"[..]) };
    let mut original = Vec::with_capacity(content.len());
    for line in content.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")) {
            Some(text) => original.extend([text, before].into_iter().flatten()),
            None => original.extend(line),
        }
    }
    fits(&original).then(|| format!("the line endings were changed to {now} after signing, perhaps by Git"))
}

/// One spelling for the names that macOS or Windows take for one.
pub(crate) fn folded(name: &[u8]) -> Cow<'_, [u8]> {
    if name.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return name.into();
    }
    match str::from_utf8(name) {
        Ok(text) if !text.is_ascii() => text.to_lowercase().nfc().collect::<String>().into_bytes().into(),
        _ => name.to_ascii_lowercase().into(),
    }
}

/// Says so if two names differ only in a way that is hard to see.
pub(crate) fn in_names(first: &[u8], second: &[u8]) -> Option<String> {
    let (a, b) = (String::from_utf8_lossy(first), String::from_utf8_lossy(second));
    let difference = if first == second || folded(first.trim_ascii()) != folded(second.trim_ascii()) {
        return None;
    } else if first.trim_ascii() == second.trim_ascii() {
        "the white space around them"
    } else if a.nfc().eq(b.nfc()) {
        "their Unicode form"
    } else {
        "their letter case"
    };
    Some(format!("the names \"{a}\" and \"{b}\" differ only in {difference}"))
}
