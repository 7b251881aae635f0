//! Hashing a folder's files. The short files of a batch share the vector lanes.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::sync::{Mutex, PoisonError};

use walkdir::cursor::Dir;

use super::opener::Opener;
use super::options::{Folder, Purpose};
use super::screening::{Findings, Unfit};
use super::walk::{Found, State};
use crate::core::xof::kt256::{self, LEAF_BYTES};
use crate::files::disk::{FileStamp, Stamped, changed_while_read};
use crate::files::hashing::{FileDigest, fill_at_least, read_start, schedule};
use crate::files::lists::manifest::Content;
use crate::{Engine, Result};

pub(super) struct Hasher<'a> {
    folder: &'a Folder<'a>,
    root: Dir,
    suspects: Mutex<Vec<(OsString, Unfit)>>,
}

impl<'a> Hasher<'a> {
    pub(super) fn new(folder: &'a Folder<'a>) -> Result<Self> {
        Ok(Self { folder, root: Dir::open(&folder.root)?, suspects: Mutex::default() })
    }

    /// Each thread needs its own.
    pub(super) fn opener(&self) -> Opener<'_> {
        Opener::new(&self.root, self.folder.follows_links)
    }

    /// Counts an entry toward the progress's total, if it is to be hashed.
    pub(super) fn expect(&self, found: &Found) {
        if let (Some(progress), State::Pending { .. }) = (self.folder.progress, &found.state) {
            progress.expect_files(1);
        }
    }

    /// Hashes every file that is still pending, and adds those that must not be released to `findings`.
    pub(super) fn finish(self, all: &mut [Found], findings: &mut Findings) {
        let hash_batch = |opener: &mut Opener, batch: &mut [Found]| self.batch(opener, batch.iter_mut());
        schedule::for_each_batch(all, |found| found.state.size(), || self.opener(), hash_batch);

        // Without a manifest, a file's size is known only once it was opened.
        let is_deferred = |found: &&mut Found| matches!(found.state, State::Deferred { .. });
        let mut deferred: Vec<_> = all.iter_mut().filter(is_deferred).collect();
        let hash_deferred = |opener: &mut Opener, batch: &mut [&mut Found]| {
            for Found { path, state } in batch {
                let opened = opener.open(path.as_ref(), None);
                *state = opened.and_then(|(file, stamp)| self.file(path, &file, stamp)).unwrap_or_else(State::failed);
            }
        };
        schedule::for_each_batch(&mut deferred, |found| found.state.size(), || self.opener(), hash_deferred);

        let mut suspects = self.suspects.into_inner().unwrap_or_else(PoisonError::into_inner);
        suspects.sort_by(|(a, _), (b, _)| a.cmp(b));
        for (path, kind) in suspects {
            findings.add(Some(kind), self.folder.shown(path.as_encoded_bytes()));
        }
    }

    /// Hashes the pending files among `batch`, but defers those that turn out to be too large for it.
    pub(super) fn batch<'f>(&self, opener: &mut Opener, batch: impl Iterator<Item = &'f mut Found>) {
        let (mut short_files, mut contents) = (Vec::new(), Vec::with_capacity(schedule::BATCH_FILES * LEAF_BYTES));
        for Found { path, state } in batch {
            let State::Pending { size: listed_size } = *state else { continue };
            *state = match opener.open(path.as_ref(), listed_size) {
                Err(error) => State::failed(error),
                Ok((_, stamp)) if listed_size.is_none() && stamp.size() > schedule::MOST_UNPLANNED_BYTES => {
                    State::Deferred { size: stamp.size() }
                }
                Ok((file, stamp)) if stamp.size() >= LEAF_BYTES as u64 => {
                    self.file(path, &file, stamp).unwrap_or_else(State::failed)
                }
                Ok((file, stamp)) => {
                    let start = contents.len();
                    let read = read_short(&file, stamp.size() as usize, &mut contents);
                    match read.and_then(|count| stamp.check_size_and_time(&file, count as u64)) {
                        Err(error) => State::failed(error),
                        Ok(Stamped::InDoubt) if !still_holds(&file, &contents[start..contents.len() - 1]) => {
                            State::failed(changed_while_read())
                        }
                        Ok(_) => {
                            if let Purpose::Signing(screening) = &self.folder.purpose {
                                self.note(path, screening.of_content(&contents[start..contents.len() - 1]));
                            }
                            short_files.push((state, start..contents.len()));
                            continue;
                        }
                    }
                }
            };
        }

        let mut digests = vec![[0; 64]; short_files.len()];
        let inputs = short_files.iter().map(|(_, place)| &contents[place.clone()]);
        kt256::of_each_short(Engine::current().kernels, inputs, &mut digests);
        self.advance(short_files.len(), (contents.len() - short_files.len()) as u64);
        for ((state, place), digest) in short_files.into_iter().zip(digests) {
            *state = State::Known(Content::File { size: place.len() as u64 - 1, digest: FileDigest(digest) });
        }
    }

    fn file(&self, path: &OsStr, file: &File, stamp: FileStamp) -> Result<State> {
        let stamp = stamp.with_attributes_of(file);
        let digest = FileDigest::of_regular(file, &stamp, &|offset, piece| {
            if let (0, Purpose::Signing(screening)) = (offset, &self.folder.purpose) {
                self.note(path, screening.of_file(piece, Some((file, stamp.size())))?);
            }
            self.advance(0, piece.len() as u64);
            Ok(())
        })?;
        self.advance(1, 0);
        Ok(State::Known(Content::File { size: stamp.size(), digest }))
    }

    fn advance(&self, files: usize, bytes: u64) {
        if let Some(progress) = self.folder.progress {
            progress.advance(files, bytes);
        }
    }

    fn note(&self, path: &OsStr, found: Option<Unfit>) {
        if let Some(kind) = found {
            self.suspects.lock().unwrap_or_else(PoisonError::into_inner).push((path.into(), kind));
        }
    }
}

fn still_holds(file: &File, content: &[u8]) -> bool {
    read_start(file, content.len()).is_ok_and(|now| now == content)
}

/// Appends the content and a zero byte, and returns how much was read. A file that is longer than it
/// says fills that byte, so one call usually reads all and shows the end.
fn read_short(mut file: impl Read, size: usize, contents: &mut Vec<u8>) -> Result<usize> {
    let start = contents.len();
    contents.resize(start + size + 1, 0);
    // One that says it is empty is read too.
    Ok(fill_at_least(&mut file, size.max(1), &mut contents[start..])?)
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::io::ErrorKind::{Interrupted, TimedOut};

    use super::*;

    struct Answers(Vec<std::result::Result<&'static str, io::ErrorKind>>);

    impl Read for Answers {
        fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
            self.0.remove(0)?.as_bytes().read(room)
        }
    }

    #[test]
    fn short_file_may_come_in_pieces() {
        let read = |answers: &[_]| {
            let mut contents = b"..".to_vec();
            read_short(Answers(answers.into()), 3, &mut contents).ok().map(|count| (count, contents))
        };
        assert_eq!(read(&[Ok("a"), Err(Interrupted), Ok("bc")]), Some((3, b"..abc\0".into())));
        assert_eq!(read(&[Ok("abcde")]), Some((4, b"..abcd".into())));
        assert_eq!(read(&[Ok("a"), Ok("")]), Some((1, b"..a\0\0\0".into())));
        assert_eq!(read(&[Ok("a"), Err(TimedOut)]), None);
        assert_eq!(read_short(&b"more than it says"[..], 0, &mut Vec::new()).unwrap(), 1);
    }
}
