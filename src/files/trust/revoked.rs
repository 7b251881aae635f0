//! Lists of revoked keys, parsed so that no formatting mistake can hide a revocation.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::error::Flaw;
use crate::files::format::block::within_limit;
use crate::{Error, Fingerprint, Result};

const DIGITS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Revocations {
    /// With the reason, if one was given.
    revoked: HashMap<Fingerprint, Option<String>>,
    /// Those in a reason, which may have been meant for lines of their own.
    in_reasons: HashMap<Fingerprint, Line>,
    pub(super) in_comments: Vec<Fingerprint>,
}

#[derive(Debug)]
struct Line {
    list: Option<Arc<Path>>,
    number: usize,
}

impl Revocations {
    /// On an error, nothing is added.
    pub(super) fn add_list(&mut self, text: &[u8], path: Option<&Path>) -> Result<()> {
        let text = encoding_rs::UTF_8.decode(within_limit(text)?).0.replace("\r\n", "\n");
        let (mut new, list) = (Self::default(), path.map(Arc::from));
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            // A byte-order mark within a line is where another list began.
            for part in line.split('\u{feff}') {
                let in_reason = new.add_line(part.trim()).map_err(|flaw| flaw.of(format_args!("line {number}")))?;
                new.in_reasons.extend(in_reason.into_iter().map(|key| (key, Line { list: list.clone(), number })));
            }
        }
        self.revoked.extend(new.revoked);
        self.in_reasons.extend(new.in_reasons);
        self.in_comments.extend(new.in_comments);
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.revoked.is_empty()
    }

    pub(super) fn has_mentions(&self) -> bool {
        !self.in_reasons.is_empty()
    }

    /// `None` if the key is not revoked.
    pub(super) fn reason_for(&self, key: Fingerprint) -> Option<Option<&str>> {
        self.revoked.get(&key).map(Option::as_deref)
    }

    pub(super) fn check_is_in_no_reason(&self, key: Fingerprint) -> Result<()> {
        let Some(Line { list, number }) = self.in_reasons.get(&key) else { return Ok(()) };
        let error =
            Error::malformed(format!("line {number} is ambiguous, because its reason names the trusted key {key}"))
                .with_hint(
                    "to revoke that key too, put it on a line of its own; to keep it, write \"replaced by\" before it",
                );
        Err(match list {
            Some(list) => error.in_file(&**list),
            None => error,
        })
    }

    /// Returns the fingerprints that its reason mentions.
    fn add_line(&mut self, line: &str) -> std::result::Result<Vec<Fingerprint>, Flaw> {
        if line.contains('\0') {
            return Err(Flaw("has a zero byte", Some("save the list as UTF-8")));
        }
        let is_comment = line.is_empty() || line.starts_with('#');
        let (first, rest) = first_word(line.trim_start_matches('#').trim_start());
        let free_text = match first.parse() {
            Ok(_) if is_comment => rest,
            Err(_) if is_comment => line,
            Err(_) => return Err("does not start with a fingerprint of 64 hexadecimal digits".into()),
            Ok(_) if first_word(rest).0.parse::<Fingerprint>().is_ok() => {
                return Err(Flaw("has two fingerprints", Some("put each on its own line")));
            }
            Ok(fingerprint) => {
                self.revoked.insert(fingerprint, (!rest.is_empty()).then(|| rest.into()));
                rest
            }
        };
        let mut mentioned = self.search(free_text);
        if is_comment {
            self.in_comments.append(&mut mentioned);
        }
        Ok(mentioned)
    }

    /// Returns the fingerprints in free text, except after "replaced by". One that directly follows a word
    /// or the end of a sentence is revoked instead, since `cat` puts it there when the list before it lacks
    /// its last line end.
    fn search(&mut self, text: &str) -> Vec<Fingerprint> {
        let (mut mentioned, mut after_sentence, mut last_words) = (Vec::new(), false, ["", ""]);
        for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let mention = match word.parse() {
                Ok(alone) if !after_sentence => Some(alone),
                _ => self.search_word(word),
            };
            let is_successor =
                last_words[0].eq_ignore_ascii_case("replaced") && last_words[1].eq_ignore_ascii_case("by");
            mentioned.extend(mention.filter(|_| !is_successor));
            after_sentence = piece.ends_with([')', ']', '>', '.', '!', '?']);
            if !word.is_empty() {
                last_words = [last_words[1], word];
            }
        }
        mentioned
    }

    /// Revokes the fingerprints that are joined to other text, and returns the one after a leading `0x`.
    fn search_word(&mut self, word: &str) -> Option<Fingerprint> {
        let after_0x = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"));
        let mention = after_0x.and_then(|digits| digits.get(..DIGITS));
        for digits in word.as_bytes().split(|byte| !byte.is_ascii_hexdigit()) {
            // The text on either side may look like digits too.
            for glued in digits.rchunks_exact(DIGITS).chain(digits.get(..DIGITS)) {
                if !mention.is_some_and(|mention| std::ptr::eq(mention.as_bytes(), glued)) {
                    self.revoked
                        .entry(Fingerprint(hex::FromHex::from_hex(glued).expect("they are 64 digits")))
                        .or_insert_with(|| Some("its fingerprint is joined to the end of another line".into()));
                }
            }
        }
        mention?.parse().ok()
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}
