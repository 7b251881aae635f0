//! Lists of revoked keys, read so that no slip in one swallows a revocation.

use std::collections::HashMap;

use crate::files::format::block::within_limit;
use crate::{Error, Fingerprint, Result};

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
            added.map_err(|cause| Error::Malformed(format!("line {number} {cause}")))?;
        }
        self.revoked.extend(new.revoked);
        self.mentioned.extend(new.mentioned);
        Ok(())
    }

    fn add_line(&mut self, line: &str) -> std::result::Result<(), &'static str> {
        if line.contains('\0') {
            return Err("has a zero byte; save the list as UTF-8");
        }
        let is_comment = line.is_empty() || line.starts_with('#');
        let (first, rest) = first_word(line.trim_start_matches('#').trim_start());
        match first.parse() {
            Ok(_) if is_comment => self.search(rest),
            Err(_) if is_comment => self.search(line),
            Err(_) => return Err("does not start with a fingerprint of 64 hexadecimal digits"),
            Ok(_) if first_word(rest).0.parse::<Fingerprint>().is_ok() => {
                return Err("has two fingerprints; give each a line");
            }
            Ok(fingerprint) => {
                self.revoked.insert(fingerprint, (!rest.is_empty()).then(|| rest.into()));
                self.search(rest);
            }
        }
        Ok(())
    }

    /// Finds the fingerprints in free text. One that is glued to a letter or digit counts, since
    /// `cat` does that to a list after another that lacks its last line end.
    fn search(&mut self, text: &str) {
        for word in text.split(|c: char| !c.is_alphanumeric()) {
            if let Ok(alone) = word.parse() {
                self.mentioned.push(alone);
                continue;
            }
            for digits in word.as_bytes().split(|byte| !byte.is_ascii_hexdigit()) {
                // The text on either side may look like digits too.
                for glued in digits.rchunks_exact(DIGITS).chain(digits.get(..DIGITS)) {
                    let glued = Fingerprint(hex::FromHex::from_hex(glued).expect("they are 64 digits"));
                    self.revoked.entry(glued).or_insert_with(|| Some("its line is joined to the one before".into()));
                }
            }
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}
