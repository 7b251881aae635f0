//! Making text to print, so that no name or comment can forge a line.

use std::fmt::{Display, Write};
use std::path::Path;

use crate::encoding::text::date;
use crate::files::Claims;
use crate::files::lists::is_obeyed_by_terminals;
use serde::Serialize;

fn escape(text: &str, replacement: impl Fn(char) -> String) -> String {
    let mut out = String::with_capacity(text.len() + 1);
    text.chars().for_each(|c| if is_obeyed_by_terminals(c) { out.push_str(&replacement(c)) } else { out.push(c) });
    out
}

/// `text` on one line, with nothing in it that a terminal would obey.
pub fn escaped(text: impl Display) -> String {
    escape(&text.to_string(), |c| c.escape_default().to_string())
}

/// JSON on one line, in which nothing is left for [`escaped`] to escape.
pub fn json(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("our records are plain data");
    escape(&text, |c| format!("\\u{:04x}", u32::from(c)))
}

/// A name as JSON has it. Each byte that is not UTF-8 becomes U+FFFD and two hexadecimal digits, and so do
/// the bytes of a real U+FFFD. So no two names look the same.
pub fn json_name(name: &[u8]) -> String {
    let mut text = String::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        text += &chunk.valid().replace('\u{fffd}', "\u{fffd}ef\u{fffd}bf\u{fffd}bd");
        chunk.invalid().iter().for_each(|byte| _ = write!(text, "\u{fffd}{byte:02x}"));
    }
    text
}

pub fn json_path(path: &Path) -> String {
    json_name(path.as_os_str().as_encoded_bytes())
}

pub fn entries(count: usize) -> String {
    if count == 1 { "1 entry".into() } else { format!("{count} entries") }
}

/// A signature's claims, as JSON shows them.
#[derive(Clone, Default, Serialize)]
pub struct ClaimsRecord {
    time: Option<String>,
    name: Option<String>,
    comment: Option<String>,
}

impl From<&Claims> for ClaimsRecord {
    fn from(claims: &Claims) -> Self {
        Self {
            time: Some(date(claims.time())),
            name: claims.name().map(json_name),
            comment: claims.comment().map(String::from),
        }
    }
}

impl ClaimsRecord {
    /// The claims that are present, with their labels.
    pub fn labelled(&self) -> impl Iterator<Item = (&str, &str)> {
        let claims = [("time", &self.time), ("name", &self.name), ("comment", &self.comment)];
        claims.into_iter().filter_map(|(label, value)| Some((label, value.as_deref()?)))
    }
}
