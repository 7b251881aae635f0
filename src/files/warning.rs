//! Warnings about things that worked, but are probably not what the user intended.

use std::fmt::{self, Display};
use std::path::Path;

use crate::KeyName;

/// The kind of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Concern {
    /// Another key's signature was overwritten.
    DroppedSignature,
    /// A signature no longer verified, and was removed.
    StaleSignature,
    /// The signature of a file with a different name was overwritten.
    ReplacedSignature,
    /// A signature was appended for a folder whose manifest was missing.
    NothingToCompare,
    /// A manifest was rewritten, so its signature is out of date.
    OutdatedSignature,
    /// A new manifest was written next to an older signature.
    EarlierSignature,
    /// A folder contains an old signature that is not in its manifest.
    StraySignature,
    /// A secret key was signed.
    SecretKey,
    /// A symlink points outside its folder.
    OutsideLink,
    /// A revocation list mentions a trusted key in a reason or a comment, which does not revoke it.
    NotRevoked,
    /// A folder contains metadata from Git or a file manager, such as `.DS_Store`.
    Clutter,
    /// Two names would collide on some file systems.
    SimilarNames,
    /// GitHub would rename a file when it is uploaded to a release.
    RenamedByGitHub,
    /// A signature has no name.
    Nameless,
    /// A signature file was signed.
    SignatureItself,
    /// A signed `.manifest` file is not a valid manifest.
    MalformedManifest,
    /// A manifest was verified, but the files that it lists were not.
    ManifestAlone,
    /// A checksum list was verified, but the files that it lists were not.
    ChecksumsAlone,
    /// Excluded entries were skipped, as requested.
    Excluded,
    /// Missing entries were skipped, as requested.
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
    /// Whether the warning is only advice, and safe to hide. Other warnings mean that data was lost or
    /// exposed, or that a result may mislead.
    pub fn is_advice(self) -> bool {
        use Concern::*;
        match self {
            DroppedSignature | StaleSignature | ReplacedSignature | NothingToCompare | OutdatedSignature => false,
            EarlierSignature | StraySignature | SecretKey | OutsideLink | NotRevoked => false,
            OutdatedManifest | LfsPointer | HiddenCharacter => false,
            Clutter | SimilarNames | RenamedByGitHub | Nameless | SignatureItself | MalformedManifest => true,
            ManifestAlone | ChecksumsAlone | Excluded | Missing | DifferentComment => true,
        }
    }
}

/// One kind of problem, with its first occurrence and a count. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    concern: Concern,
    /// Whose signature it is about. Each key has a warning of its own.
    signer: Option<KeyName>,
    example: String,
    count: usize,
}

impl Warning {
    /// The kind of problem.
    pub fn concern(&self) -> Concern {
        self.concern
    }

    /// The first occurrence, which is usually a path.
    pub fn example(&self) -> &str {
        &self.example
    }

    /// The number of occurrences.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Concern::*;
        let Self { example: first, count, .. } = self;
        let all = if *count == 1 { first.clone() } else { format!("{first} (and {} more)", count - 1) };
        let signer = self.signer.as_ref().map_or(String::new(), KeyName::to_string);
        match self.concern {
            DroppedSignature => write!(f, "another key's signature was overwritten in {all}"),
            StaleSignature => write!(f, "the signature by {signer} no longer verified, and was removed from {all}"),
            ReplacedSignature => write!(f, "overwrote the signature of a different file, {all}"),
            NothingToCompare => {
                write!(f, "{all} had no manifest to compare with, so earlier signers may have signed other content")
            }
            OutdatedSignature => write!(f, "the manifest has changed, so the signature {all} no longer matches it"),
            EarlierSignature => write!(f, "the signature {all} is older than its manifest, and may not match it"),
            StraySignature => {
                write!(f, "the old signature {all} is inside the folder, and will fail verification as an added file")
            }
            SecretKey => write!(f, "{all} contains a secret key, which must not be published"),
            OutsideLink => {
                write!(f, "the symlink {all} points outside the folder, so its target's content is not signed")
            }
            NotRevoked => write!(
                f,
                "the key {all} is not revoked, because its fingerprint does not start a line of the revocation list"
            ),
            Clutter => write!(f, "{all} is often dropped or changed by copying, which fails verification"),
            SimilarNames => write!(
                f,
                "{all} differ only in letter case or Unicode form, so the folder will not verify on some file systems"
            ),
            RenamedByGitHub => {
                write!(f, "GitHub would rename {all} in a release, and a renamed file fails verification")
            }
            Nameless => write!(f, "the signature of {all} has no name, so it is valid for this content under any name"),
            SignatureItself => write!(f, "{all} was signed, but looks like a signature itself"),
            MalformedManifest => write!(f, "nothing will verify against the malformed manifest {all}"),
            ManifestAlone | ChecksumsAlone => {
                write!(f, "only the list {all} was verified, not the files that it lists")
            }
            Excluded if *count == 1 => write!(f, "skipped 1 excluded entry, which was not verified ({first})"),
            Excluded => write!(f, "skipped {count} excluded entries, which were not verified (first: {first})"),
            Missing if *count == 1 => write!(f, "skipped 1 missing entry ({first})"),
            Missing => write!(f, "skipped {count} missing entries (first: {first})"),
            OutdatedManifest => write!(f, "a file was written inside a signed folder, so {all} must be signed again"),
            LfsPointer => write!(f, "{all} is a Git LFS pointer instead of the real file"),
            HiddenCharacter => write!(f, "{all}, which can hide an entry from someone who reads the list"),
            DifferentComment => write!(f, "an earlier signature has a different comment in {all}"),
        }
    }
}

/// The warnings from signing or verifying. Problems of the same kind are combined into one [`Warning`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// Returns each warning, in the order in which they first occurred.
    pub fn iter(&self) -> impl Iterator<Item = &Warning> {
        self.0.iter()
    }

    /// The number of occurrences of this kind of problem.
    pub fn count_of(&self, concern: Concern) -> usize {
        self.iter().filter(|warning| warning.concern == concern).map(Warning::count).sum()
    }

    /// Adds the warnings of `other`.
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
