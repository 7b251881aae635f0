//! What went through, but is probably not what was meant.

use std::fmt::{self, Display};
use std::path::Path;

use crate::KeyName;

/// A kind of [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Concern {
    /// Another key's signature was replaced.
    DroppedSignature,
    /// A signature no longer verified, and was removed.
    StaleSignature,
    /// The signature of a file with another name was replaced.
    ReplacedSignature,
    /// A signature was appended for a folder whose manifest was gone.
    NothingToCompare,
    /// A manifest was replaced, and its signature was not.
    OutdatedSignature,
    /// A manifest was written beside a signature that had none.
    EarlierSignature,
    /// A signature inside a folder is neither listed nor the one that was written.
    StraySignature,
    /// A secret key was signed.
    SecretKey,
    /// A link leads out of its folder.
    OutsideLink,
    /// A trusted key's fingerprint stands in a list of revoked keys, but not where it counts.
    NotRevoked,
    /// The file system did not give a secret's file its mode.
    LooseMode,
    /// A secret's file had a second name, which still holds it.
    OtherHardLink,
    /// A folder holds what Git or a file manager keeps for itself.
    Clutter,
    /// Two names are one on some file systems.
    SimilarNames,
    /// GitHub would change a name.
    RenamedByGitHub,
    /// A signature has no name.
    Nameless,
    /// A signature file was signed.
    SignatureItself,
    /// A file that is named as a manifest is not one.
    MalformedManifest,
    /// A manifest was verified, and not its files.
    ManifestAlone,
    /// A checksum list was verified, and not its files.
    ChecksumsAlone,
    /// Entries that the manifest does not list were passed over, as was asked.
    Excluded,
    /// Entries that are missing were passed over, as was asked.
    Missing,
    /// A signature was written inside a folder whose manifest does not list it.
    OutdatedManifest,
    /// A Git LFS pointer was signed in place of the file that it stands for.
    LfsPointer,
    /// A manifest or checksum list has a control character that can hide an entry on a terminal.
    HiddenCharacter,
    /// A signature was appended to others that have a different comment.
    DifferentComment,
}

impl Concern {
    /// Whether it is only advice: nothing was lost or exposed, and nothing passed unasked.
    pub fn is_advice(self) -> bool {
        use Concern::*;
        match self {
            DroppedSignature | StaleSignature | ReplacedSignature | NothingToCompare | OutdatedSignature => false,
            EarlierSignature | StraySignature | SecretKey | OutsideLink | NotRevoked | LooseMode | OtherHardLink => {
                false
            }
            OutdatedManifest | LfsPointer | HiddenCharacter => false,
            Clutter | SimilarNames | RenamedByGitHub | Nameless | SignatureItself | MalformedManifest => true,
            ManifestAlone | ChecksumsAlone | Excluded | Missing | DifferentComment => true,
        }
    }

    /// What stands before the example, and after it.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::DroppedSignature => ("another key's signature is gone from", ""),
            Self::StaleSignature => ("no longer verified, and is gone from", ""),
            Self::ReplacedSignature => ("the signature of another file is gone:", ""),
            Self::NothingToCompare => {
                ("there was no manifest to compare with, so the earlier signers may never have seen", "")
            }
            Self::OutdatedSignature => ("the manifest has changed, so its signature no longer fits:", ""),
            Self::EarlierSignature => ("a signature is older than its manifest, and may no longer fit:", ""),
            Self::StraySignature => ("another signature is in use, so verifying will find", " added"),
            Self::SecretKey => ("there is a secret key in", "; do not publish that"),
            Self::OutsideLink => ("what a link leads to outside the folder is not signed:", ""),
            Self::NotRevoked => ("a key stands in the list, but is not revoked, since it does not start a line:", ""),
            Self::LooseMode => ("this file system left", ""),
            Self::OtherHardLink => ("another hard link still holds the secret of", ""),
            Self::Clutter => ("the folder will not verify elsewhere, since copies drop or change", ""),
            Self::SimilarNames => (
                "the folder will not verify elsewhere, where names that differ only in case or Unicode form are one:",
                "",
            ),
            Self::RenamedByGitHub => (
                "GitHub would rename",
                " in a release, and a renamed file will not verify; letters, digits and .-_+ are safe",
            ),
            Self::Nameless => ("the signature has no name, so it will fit a file of any name:", ""),
            Self::SignatureItself => ("a file looks like a signature itself:", ""),
            Self::MalformedManifest => ("nothing will verify against the malformed manifest", ""),
            Self::ManifestAlone | Self::ChecksumsAlone => ("the listed files were not checked, only the list", ""),
            Self::Excluded => ("passed over as excluded, and not vouched for:", ""),
            Self::OutdatedManifest => ("a file was written inside a signed folder, so", " must be signed again"),
            Self::LfsPointer => ("a Git LFS pointer was signed, and not the real file:", ""),
            Self::HiddenCharacter => ("a list can hide an entry from someone who reads it:", ""),
            Self::DifferentComment => ("an earlier signature has a different comment in", ""),
            Self::Missing => ("passed over as missing:", ""),
        }
    }
}

/// One [`Concern`], with an example and a count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    concern: Concern,
    /// Whose signature it is about. Each key has a warning of its own.
    signer: Option<KeyName>,
    example: String,
    count: usize,
}

impl Warning {
    /// Its kind.
    pub fn concern(&self) -> Concern {
        self.concern
    }

    /// The first case, which is usually a path.
    pub fn example(&self) -> &str {
        &self.example
    }

    /// How many cases there were.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = self.concern.wording();
        if let Some(signer) = &self.signer {
            write!(f, "the signature by {signer} ")?;
        }
        write!(f, "{before} {}", self.example)?;
        if self.count > 1 {
            write!(f, " and {} more", self.count - 1)?;
        }
        f.write_str(after)
    }
}

/// Warnings, one for each kind however many cases there are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// Each, in the order of its first case.
    pub fn iter(&self) -> impl Iterator<Item = &Warning> {
        self.0.iter()
    }

    /// How many cases of this kind there were.
    pub fn count_of(&self, concern: Concern) -> usize {
        self.iter().filter(|warning| warning.concern == concern).map(Warning::count).sum()
    }

    /// Counts the cases of `other` too.
    pub fn merge(&mut self, other: Self) {
        for Warning { concern, signer, example, count } in other.0 {
            self.count(concern, signer, example, count);
        }
    }

    pub(crate) fn add(&mut self, concern: Concern, example: impl Display) {
        self.count(concern, None, example, 1);
    }

    pub(super) fn add_stale(&mut self, signer: KeyName, signature: &Path) {
        self.count(Concern::StaleSignature, Some(signer), signature.display(), 1);
    }

    fn count(&mut self, concern: Concern, signer: Option<KeyName>, example: impl Display, count: usize) {
        match self.0.iter_mut().find(|earlier| earlier.concern == concern && earlier.signer == signer) {
            Some(earlier) => earlier.count += count,
            None => self.0.push(Warning { concern, signer, example: example.to_string(), count }),
        }
    }
}
