//! Finding what must not be released.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;

use crate::error::{Allowances, Cause};
use crate::files::disk::{is_temporary, paths};
use crate::files::format::{holds_secret_of, is_lfs_pointer, is_secret_key};
use crate::files::hashing::read_start;
use crate::files::lists::manifest::{Content, Entry, Manifest};
use crate::files::warning::Occurrences;
use crate::{Error, Result, VerifyingKey};

/// A text file of up to this size is searched to its end, since a key may follow other text. Of any other
/// file only the start is, because programs and archives often contain test keys.
const MOST_SEARCHED_BYTES: u64 = 1 << 20;
/// Linux follows this many symlinks in one path.
const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unfit {
    SigningKey,
    SecretKey,
    OutsideLink,
    LfsPointer,
    /// A temporary file or a lock file of ours.
    Leftover,
}

/// What may be released although it usually must not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Screening<'a> {
    pub(crate) allowed: Allowances,
    /// No allowance covers its secret key.
    pub(crate) signer: Option<&'a VerifyingKey>,
}

impl Screening<'_> {
    /// Judges a file by its `start`. More may be read from `rest`, which is the file with its size.
    pub(crate) fn of_file(&self, start: &[u8], rest: Option<(&File, u64)>) -> Result<Option<Unfit>> {
        let may_be_key = !start.contains(&0) || matches!(start, [0x30 | 0xfe | 0xff, ..]);
        match rest.filter(|&(_, size)| (start.len() as u64 + 1..=MOST_SEARCHED_BYTES).contains(&size) && may_be_key) {
            Some((file, size)) => Ok(self.of_content(&read_start(file, size as usize)?)),
            None => Ok(self.of_content(start)),
        }
    }

    pub(super) fn of_content(&self, content: &[u8]) -> Option<Unfit> {
        if is_lfs_pointer(content) {
            (!self.allowed.lfs_pointers).then_some(Unfit::LfsPointer)
        } else if !is_secret_key(content) {
            None
        } else if self.signer.is_some_and(|signer| holds_secret_of(content, signer)) {
            Some(Unfit::SigningKey)
        } else {
            (!self.allowed.secret_keys).then_some(Unfit::SecretKey)
        }
    }

    /// Judges an entry by what the manifest says of it.
    pub(super) fn of_entry(&self, Entry { path, content }: &Entry, manifest: &Manifest) -> Option<Unfit> {
        let name = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        match content {
            Content::Link { .. } if self.allowed.outside_links => None,
            Content::Link { .. } => leads_outside(path, manifest).then_some(Unfit::OutsideLink),
            Content::File { .. } if !name.starts_with(b".") => None,
            Content::File { .. } => is_temporary(paths::from_bytes(name).as_os_str()).then_some(Unfit::Leftover),
        }
    }
}

/// Resolves the link as the system would, through the manifest's other links. A loop leads nowhere.
fn leads_outside(link: &[u8], manifest: &Manifest) -> bool {
    let backwards = |path| <[u8]>::rsplit(path, |&byte| byte == b'/');
    let (mut ahead, mut here, mut links) = (Vec::from_iter(backwards(link)), Vec::new(), 0);
    while let Some(step) = ahead.pop().filter(|_| links <= MOST_LINKS) {
        let parent_end = here.len();
        match step {
            b"" | b"." => continue,
            b".." if here.is_empty() => return true,
            b".." => {
                here.truncate(here.iter().rposition(|&byte| byte == b'/').unwrap_or(0));
                continue;
            }
            name if here.is_empty() => here.extend(name),
            name => here.extend([b"/", name].into_iter().flatten()),
        }
        if let Some(Content::Link { target }) = manifest.content_of(&here) {
            if matches!(**target, [b'/', ..] | [_, b':', b'/', ..]) {
                return true;
            }
            here.truncate(parent_end);
            ahead.extend(backwards(target));
            links += 1;
        }
    }
    false
}

/// All that was found, so that one error can name every kind.
#[derive(Default)]
pub(crate) struct Findings(BTreeMap<Unfit, Occurrences>);

impl Findings {
    pub(crate) fn add(&mut self, kind: Option<Unfit>, path: impl Display) {
        if let Some(kind) = kind {
            self.0.entry(kind).or_default().add(path);
        }
    }

    pub(crate) fn check_is_empty(&self) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let (problems, remedies): (Vec<_>, Vec<_>) = self.0.iter().map(|(kind, all)| kind.explained(all)).unzip();
        let has = |kind| self.0.contains_key(&kind);
        let needed = Allowances {
            secret_keys: has(Unfit::SecretKey),
            outside_links: has(Unfit::OutsideLink),
            lfs_pointers: has(Unfit::LfsPointer),
        };
        Err(Error::new(Cause::Unfit(needed), problems.join("; ")).with_hint(remedies.join("; ")))
    }
}

impl Unfit {
    fn explained(self, all: &Occurrences) -> (String, &'static str) {
        match self {
            Self::SigningKey => (
                format!("{all} contains the secret key that is signing, which must not be published"),
                "keep the signing key outside the release",
            ),
            Self::SecretKey => {
                (format!("{all} contains a secret key, which must not be published"), "remove the secret key")
            }
            Self::OutsideLink => (
                format!("the symlink {all} points outside the folder, so its target's content would not be signed"),
                "replace the symlink with a copy of its target",
            ),
            Self::LfsPointer => (format!("{all} is a Git LFS pointer instead of the real file"), "run git lfs pull"),
            Self::Leftover => (
                format!("{all} is a temporary file of another qtesla, which is running or was killed"),
                "wait for the other qtesla, or delete what it has left",
            ),
        }
    }
}
