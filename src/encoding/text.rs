//! Paths and times, as messages show them.

use std::fmt::{self, Display};
use std::path::Path;
use std::time::Duration;

/// A path or a name, with `\xNN` for bytes that are not UTF-8.
pub(crate) struct Shown<'a, T: ?Sized>(pub(crate) &'a T);

impl Display for Shown<'_, [u8]> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.utf8_chunks().try_for_each(|chunk| write!(f, "{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
    }
}

impl Display for Shown<'_, Path> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Shown(self.0.as_os_str().as_encoded_bytes()).fmt(f)
    }
}

/// Seconds since 1970, in the form of RFC 3339.
pub(crate) fn date(seconds: u64) -> String {
    let date = spki::der::DateTime::from_unix_duration(Duration::from_secs(seconds));
    date.map_or("the year 10000".into(), |date| date.to_string())
}

/// The first few, and a count of the rest.
pub(crate) fn first_few(items: impl ExactSizeIterator<Item = impl Display>) -> String {
    let more = items.len().saturating_sub(3);
    let shown = Vec::from_iter(items.take(3).map(|item| item.to_string())).join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
