//! Parsing a long manifest on several threads.

use std::io::Read;

use super::budget::check_count;
use super::syntax::{FORMAT, VERSION};
use super::{Entry, Manifest};
use crate::files::hashing::{schedule, workers};

const PIECE_BYTES: usize = 128 << 10;
/// Only one round's entries are in memory twice.
const PIECES_IN_A_ROUND: usize = 32;

/// The entries of `text`, which is cut into pieces that each are parsed as a manifest of their own.
///
/// `None` if that would gain nothing, or if anything is unusual or wrong. Parsing the text from its
/// start then finds the first error, and the number of its line.
pub(super) fn entries_of(text: &[u8]) -> Option<Vec<Entry>> {
    if text.len() < 4 * PIECE_BYTES || workers::allowance().threads() == 1 {
        return None;
    }
    let heading = format!("{FORMAT} {VERSION}\n");
    let pieces = cut_at_line_ends(text.strip_prefix(heading.as_bytes())?);
    let parse = |piece: &&[u8]| Manifest::from_reader(heading.as_bytes().chain(*piece)).ok();

    let mut entries = Vec::new();
    for round in pieces.chunks(PIECES_IN_A_ROUND) {
        for part in schedule::map(round, parse) {
            let mut part = part?.entries;
            check_count(entries.len() + part.len()).ok()?;
            entries.try_reserve(part.len()).ok()?;
            entries.append(&mut part);
        }
    }
    Some(entries)
}

fn cut_at_line_ends(mut text: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let line_end = text.get(PIECE_BYTES..).and_then(|rest| memchr::memchr(b'\n', rest));
        let length = line_end.map_or(text.len(), |line_end| PIECE_BYTES + line_end + 1);
        pieces.extend(text.split_off(..length));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Engine;

    fn on_three_threads<T>(work: impl FnOnce() -> T) -> T {
        Engine::default().with_threads(3.try_into().unwrap()).run(work)
    }

    /// Its lines are not in the order of their paths.
    fn long_manifest(entries: usize) -> String {
        let lines = (0..entries).map(|number| format!("folder/{number} {number} {number:0128x}\n"));
        format!("qtesla manifest 1\n{}", String::from_iter(lines))
    }

    #[test]
    fn pieces_have_all_entries_of_the_whole() {
        let text = long_manifest(40_000);
        assert!(text.len() > PIECES_IN_A_ROUND * PIECE_BYTES);
        assert_eq!(on_three_threads(|| entries_of(text.as_bytes())).unwrap().len(), 40_000);
        assert!(on_three_threads(|| Manifest::parse(&text)).unwrap() == Manifest::parse(&text).unwrap());
    }

    #[test]
    fn errors_are_those_of_one_thread() {
        let text = long_manifest(5000);
        for (text, cause) in [
            (text.replace("folder/2000 ", "../2000 ").replace("folder/4000 ", "/4000 "), "line 2002 "),
            (text.replace("folder/4999 ", "folder/0 "), "\"folder/0\" twice"),
            (format!("{text}link -> targ"), "no line ending"),
            (format!("{text}qtesla manifest 1\n"), "line 5002 "),
        ] {
            let message = on_three_threads(|| Manifest::parse(&text)).unwrap_err().to_string();
            assert_eq!(message, Manifest::parse(&text).unwrap_err().to_string());
            assert!(message.contains(cause), "{message}");
        }
    }
}
