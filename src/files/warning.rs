//! Advice. The result is right with or without it: whatever could lose data or mislead is an error.

use std::fmt::{self, Display};

use crate::KeyName;

/// How often something happened, and where first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Occurrences {
    pub(crate) first: String,
    pub(crate) count: usize,
}

impl Occurrences {
    pub(crate) fn add(&mut self, example: impl Display) {
        if self.count == 0 {
            self.first = example.to_string();
        }
        self.count += 1;
    }
}

impl Display for Occurrences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.first)?;
        if self.count > 1 { write!(f, " (and {} more)", self.count - 1) } else { Ok(()) }
    }
}

/// The kind of a [`Warning`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Concern {
    /// Metadata from Git or a file manager, such as `.DS_Store`.
    Clutter,
    SimilarNames,
    ImpossibleOnWindows,
    RenamedByGitHub,
    /// A pipe was signed, and no name was given for it.
    Nameless,
    DifferentComment,
    /// This key's signature no longer verified, and was removed as requested.
    StaleSignature(KeyName),
    /// A list that is already signed has a control character.
    HiddenCharacter,
    /// A revocation list has a trusted key in a `#` comment.
    NotRevoked,
}

/// One kind of advice, such as about names that will not survive copying. It displays as a sentence, with
/// the first occurrence and a count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    concern: Concern,
    occurrences: Occurrences,
}

impl Warning {
    pub(crate) fn concern(&self) -> &Concern {
        &self.concern
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Concern::*;
        let all = &self.occurrences;
        match &self.concern {
            Clutter => write!(f, "{all} is often dropped or changed by copying, which fails verification"),
            SimilarNames => write!(
                f,
                "{all} differ only in letter case or Unicode form, so the folder will not verify on some file systems"
            ),
            ImpossibleOnWindows => write!(f, "Windows cannot create {all}, so the folder will not verify there"),
            RenamedByGitHub => {
                write!(f, "GitHub would rename {all} in a release, and a renamed file fails verification")
            }
            Nameless => write!(f, "the signature of {all} has no name, so it is valid for this content under any name"),
            DifferentComment => write!(f, "an earlier signature has a different comment in {all}"),
            StaleSignature(key) => write!(f, "the signature by {key} no longer verified, and was removed from {all}"),
            HiddenCharacter => write!(f, "{all}, which can hide an entry from someone who reads the list"),
            NotRevoked => {
                write!(f, "the key {all} is not revoked, because the revocation list has it only in a comment")
            }
        }
    }
}

/// The advice from signing or verifying. It is safe to ignore.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// Returns each warning, in the order in which they first occurred.
    pub fn iter(&self) -> impl Iterator<Item = &Warning> {
        self.0.iter()
    }

    pub(crate) fn merge(&mut self, other: Self) {
        for warning in other.0 {
            match self.0.iter_mut().find(|earlier| earlier.concern == warning.concern) {
                Some(earlier) => earlier.occurrences.count += warning.occurrences.count,
                None => self.0.push(warning),
            }
        }
    }

    pub(crate) fn add(&mut self, concern: Concern, example: impl Display) {
        let position = self.iter().position(|earlier| earlier.concern == concern).unwrap_or(self.0.len());
        if position == self.0.len() {
            self.0.push(Warning { concern, occurrences: Occurrences::default() });
        }
        self.0[position].occurrences.add(example);
    }
}
