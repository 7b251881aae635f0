//! Lists of revoked keys, parsed so that no formatting mistake can hide a revocation.

use std::collections::HashMap;

use crate::error::Flaw;
use crate::files::format::block::within_limit;
use crate::{Fingerprint, Result};

const DIGITS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Revocations {
    /// With the reason, if one was given.
    pub(super) revoked: HashMap<Fingerprint, Option<String>>,
    /// Those in a reason or comment, which may have been meant for lines of their own.
    pub(super) mentioned: Vec<Fingerprint>,
}

impl Revocations {
    /// On an error, nothing is added.
    pub(super) fn add_list(&mut self, text: &[u8]) -> Result<()> {
        let text = encoding_rs::UTF_8.decode(within_limit(text)?).0.replace("\r\n", "\n");
        let mut new = Self::default();
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            // A byte-order mark within a line is where another list began.
            let added = line.split('\u{feff}').try_for_each(|part| new.add_line(part.trim()));
            added.map_err(|flaw| flaw.of(format_args!("line {number}")))?;
        }
        self.revoked.extend(new.revoked);
        self.mentioned.extend(new.mentioned);
        Ok(())
    }

    fn add_line(&mut self, line: &str) -> std::result::Result<(), Flaw> {
        if line.contains('\0') {
            return Err(Flaw("has a zero byte", Some("save the list as UTF-8")));
        }
        let is_comment = line.is_empty() || line.starts_with('#');
        let (first, rest) = first_word(line.trim_start_matches('#').trim_start());
        match first.parse() {
            Ok(_) if is_comment => self.search(rest),
            Err(_) if is_comment => self.search(line),
            Err(_) => return Err("does not start with a fingerprint of 64 hexadecimal digits".into()),
            Ok(_) if first_word(rest).0.parse::<Fingerprint>().is_ok() => {
                return Err(Flaw("has two fingerprints", Some("put each on its own line")));
            }
            Ok(fingerprint) => {
                self.revoked.insert(fingerprint, (!rest.is_empty()).then(|| rest.into()));
                self.search(rest);
            }
        }
        Ok(())
    }

    /// Finds the fingerprints in free text. One that directly follows a word or the end of a sentence
    /// is revoked, since `cat` puts it there when the list before it lacks its last line end.
    fn search(&mut self, text: &str) {
        let mut after_sentence = false;
        for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            match word.parse() {
                Ok(alone) if !after_sentence => self.mentioned.push(alone),
                _ => self.search_word(word),
            }
            after_sentence = piece.ends_with([')', ']', '>', '.', '!', '?']);
        }
    }

    fn search_word(&mut self, word: &str) {
        let after_0x = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"));
        let mention = after_0x.and_then(|digits| digits.get(..DIGITS));
        for digits in word.as_bytes().split(|byte| !byte.is_ascii_hexdigit()) {
            // The text on either side may look like digits too.
            for glued in digits.rchunks_exact(DIGITS).chain(digits.get(..DIGITS)) {
                let fingerprint = Fingerprint(hex::FromHex::from_hex(glued).expect("they are 64 digits"));
                if mention.is_some_and(|mention| std::ptr::eq(mention.as_bytes(), glued)) {
                    self.mentioned.push(fingerprint);
                } else {
                    self.revoked
                        .entry(fingerprint)
                        .or_insert_with(|| Some("its fingerprint is joined to the end of another line".into()));
                }
            }
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}
