//! Finding what a folder holds, without opening a file.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use walkdir::FileType;
use walkdir::cursor::{Dir, ReadDirBuffer};

use super::opener;
use super::options::{Folder, Remarks};
use crate::files::disk::{FileId, Share, is_temporary, is_temporary_of, paths};
use crate::files::lists::manifest::{Budget, Content, Manifest};
use crate::{Error, Result};

/// The most folders between the top one and an entry. Each keeps a folder open.
const DEEPEST: usize = 200;

pub(super) struct Found {
    /// Within the folder, with `/` on every system.
    pub(super) path: OsString,
    pub(super) state: State,
}

pub(super) enum State {
    /// A regular file that is to be hashed, perhaps only if it has a certain size.
    Pending {
        size: Option<u64>,
    },
    /// One that turned out to be too large for its batch, and is hashed afterwards.
    Deferred {
        size: u64,
    },
    Known(Content),
    /// Something that stays unread, since no manifest can list it or this one does not. This says what.
    Other(&'static str),
    Failed(Error),
}

impl State {
    pub(super) fn failed(error: impl Into<Error>) -> Self {
        Self::Failed(error.into())
    }

    /// The bytes that are still to be hashed, if that is known.
    pub(super) fn size(&self) -> Option<u64> {
        match *self {
            Self::Pending { size } => size,
            Self::Deferred { size } => Some(size),
            _ => None,
        }
    }
}

pub(super) struct Walk<'a> {
    folder: &'a Folder<'a>,
    /// If the folder is to be compared, and not listed.
    manifest: Option<&'a Manifest>,
    take: &'a mut dyn FnMut(Found),
    remarks: Remarks,
    budget: Budget,
    /// The folders on the way down. They are told apart only where links can make a loop.
    ancestors: Vec<Option<FileId>>,
}

impl<'a> Walk<'a> {
    /// Calls `take` with everything but the folders themselves, in the order that the system gives.
    /// In a comparison, a folder that cannot be read is there as a failure.
    pub(super) fn through(
        folder: &'a Folder,
        manifest: Option<&'a Manifest>,
        take: &'a mut dyn FnMut(Found),
    ) -> Result<Remarks> {
        let (remarks, budget, ancestors) = Default::default();
        let mut walk = Self { folder, manifest, take, remarks, budget, ancestors };
        if let Some(State::Failed(cause)) = walk.enter(Dir::open(&folder.root)?, OsStr::new(""), false)? {
            return Err(cause);
        }
        Ok(walk.remarks)
    }

    /// Visits each entry of a folder, or gives what to record in its place.
    fn enter(&mut self, dir: Dir, path: &OsStr, is_excluded: bool) -> Result<Option<State>> {
        let id = self.folder.follows_links.then(|| FileId::of_folder(&dir, || self.folder.root.join(path)));
        let id = id.transpose()?;
        if id.is_some() && self.ancestors.contains(&id) {
            return Ok(Some(State::Other("a symlink loop")));
        }
        // Mounted with `mfsymlinks`, it lists a symlink as a regular file.
        let may_mistake_links = Share::of(&dir) == Some(Share::Smb);
        let mut entries = match dir.read_dir(ReadDirBuffer::new()) {
            Ok(entries) => entries,
            Err(error) => return Ok(Some(State::failed(error))),
        };
        self.ancestors.push(id);
        let failure = loop {
            match entries.next() {
                None => break None,
                Some(Err(error)) => break Some(State::failed(error)),
                Some(Ok(entry)) => {
                    let (parent, name) = (entry.parent(), entry.file_name());
                    let mut kind = entry.file_type();
                    if may_mistake_links && kind.is_file() {
                        kind = parent.symlink_metadata(name).map_or(kind, |found| found.file_type());
                    }
                    self.visit(Seen { parent, name, path: joined(path, name), kind }, is_excluded)?;
                }
            }
        };
        self.ancestors.pop();
        Ok(failure)
    }

    fn visit(&mut self, seen: Seen, is_in_excluded: bool) -> Result<()> {
        let path = seen.path.as_encoded_bytes();
        let listed = self.manifest.and_then(|manifest| manifest.content_of(path));
        let follows =
            self.folder.follows_links && seen.kind.is_symlink() && !matches!(listed, Some(Content::Link { .. }));
        let kind = if follows { seen.parent.metadata(seen.name).map(|it| it.file_type()) } else { Ok(seen.kind) };
        let is_folder = kind.as_ref().is_ok_and(FileType::is_dir);
        if !is_folder && self.is_own_file(&seen)? {
            return Ok(());
        }

        // No pattern is even asked about a listed entry, so none can hide a change to it.
        let is_excluded =
            (is_folder || listed.is_none()) && (is_in_excluded || self.folder.excludes(seen.path.as_ref(), is_folder));
        let holds_listed = || is_folder && self.manifest.is_some_and(|manifest| !manifest.within(path).is_empty());
        let state = if is_excluded && !holds_listed() {
            self.remarks.excluded.add(self.folder.shown(path));
            None
        } else if self.ancestors.len() > 1 + DEEPEST {
            Some(State::failed(Error::past_limit("the depth", format_args!("{DEEPEST} levels of folders"))))
        } else if is_folder {
            match seen.parent.open_dir_with(seen.name, &opener::options(follows)) {
                Ok(dir) => self.enter(dir, &seen.path, is_excluded)?,
                Err(error) => Some(State::failed(error)),
            }
        } else {
            Some(self.state_of(&seen, kind, listed))
        };

        match state {
            Some(state) => self.record(Found { path: seen.path, state }, listed.is_some()),
            // Links can multiply folders without end.
            None if self.folder.follows_links => self.budget.spend(0),
            None => Ok(()),
        }
    }

    fn state_of(&self, seen: &Seen, kind: io::Result<FileType>, listed: Option<&Content>) -> State {
        match kind {
            Ok(kind) if kind.is_file() => match (self.manifest, listed) {
                (None, _) => State::Pending { size: None },
                (_, Some(&Content::File { size, .. })) => State::Pending { size: Some(size) },
                _ => State::Other("a file"),
            },
            Ok(kind) if kind.is_symlink() => match self.target_of(seen) {
                Ok(target) => State::Known(Content::Link { target: paths::to_bytes(&target).into() }),
                Err(error) => State::failed(error),
            },
            Ok(_) => State::Other("a pipe, socket or device"),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                State::Other("a broken symlink")
            }
            #[cfg(unix)]
            Err(error) if error.raw_os_error() == Some(libc::ELOOP) => State::Other("a symlink loop"),
            Err(error) => State::failed(error),
        }
    }

    fn record(&mut self, found: Found, is_listed: bool) -> Result<()> {
        let in_entry = |cause: Error| cause.in_file(self.folder.root.join(&found.path));
        let state = match found.state {
            // The rest is spared once a listing is sure to fail.
            State::Failed(cause) if self.manifest.is_none() => return Err(in_entry(cause)),
            State::Other(what) if self.manifest.is_none() => {
                return Err(in_entry(Error::malformed(format!("this is {what}, which cannot be signed"))));
            }
            state => state,
        };
        let target = if let State::Known(content) = &state { content.target() } else { None };
        self.budget.spend(if is_listed { 0 } else { Budget::fewest_bytes(found.path.as_encoded_bytes(), target) })?;
        (self.take)(Found { path: found.path, state });
        Ok(())
    }

    /// Whether it is the folder's manifest or signature, or is about to become that.
    fn is_own_file(&self, seen: &Seen) -> io::Result<bool> {
        let may_be_leftover = self.folder.is_being_signed() && is_temporary(seen.name);
        for own in &self.folder.own_files {
            let is_leftover = may_be_leftover && is_temporary_of(seen.name, own);
            if (is_leftover || has_name(own, seen.name)) && self.is_beside(seen, own)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_beside(&self, seen: &Seen, other: &Path) -> io::Result<bool> {
        let here = FileId::of_folder(seen.parent, || paths::folder_of(&self.folder.root.join(&seen.path)).into())?;
        match FileId::try_of(paths::folder_of(other)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(false),
            there => Ok(there? == here),
        }
    }

    /// By its name in its folder, since its whole path may be too long for the system.
    #[cfg(unix)]
    fn target_of(&self, link: &Seen) -> io::Result<PathBuf> {
        Ok(paths::from_bytes(rustix::fs::readlinkat(link.parent, link.name, [])?.as_bytes()))
    }

    #[cfg(not(unix))]
    fn target_of(&self, link: &Seen) -> io::Result<PathBuf> {
        self.folder.root.join(&link.path).read_link()
    }
}

/// An entry, as its folder shows it.
struct Seen<'a> {
    parent: &'a Dir,
    name: &'a OsStr,
    path: OsString,
    kind: FileType,
}

fn joined(folder: &OsStr, name: &OsStr) -> OsString {
    if folder.is_empty() { name.into() } else { [folder, name].join("/".as_ref()) }
}

/// Sooner than `file_name`, which each of a million entries would ask for.
fn has_name(path: &Path, name: &OsStr) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) && path.file_name() == Some(name)
}
