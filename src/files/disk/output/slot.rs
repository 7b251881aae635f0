//! One place of a transaction: locked, and with what it holds now.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use super::access::Role;
use super::lock::{self, Lock};
use super::{Body, Notice, Output, Writer};
use crate::files::disk::{Contents, Input, Limit, paths};
use crate::{Error, Result};

pub(crate) struct Slot<'a> {
    pub(super) output: &'a Output,
    pub(super) target: Target,
    /// The file that is there, unless it is empty.
    pub(crate) present: Option<Input>,
    _turn: Option<Lock>,
}

pub(super) enum Target {
    StandardOutput,
    /// A pipe or a device.
    Stream(File),
    /// There is nothing to lock, so another process may yet be first.
    Free,
    File {
        path: PathBuf,
        earlier: Metadata,
        _lock: Lock,
    },
}

/// What a transaction does with a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intent {
    Write,
    Keep,
}

impl<'a> Slot<'a> {
    pub(super) fn claim(writer: &Writer, output: &'a Output, intent: Intent) -> io::Result<Self> {
        let mut slot = Self { output, target: Target::StandardOutput, present: None, _turn: None };
        if !output.place.is_standard_stream() {
            let path = output.place.path();
            slot._turn = Some(lock::by_name(path, || (writer.notify)(Notice::Waiting(path))));
            while !slot.try_claim(writer, intent)? {}
        }
        Ok(slot)
    }

    /// It is false if another process replaced the file while we waited.
    fn try_claim(&mut self, writer: &Writer, intent: Intent) -> io::Result<bool> {
        let (output, path) = (self.output, self.output.place.path());
        let present = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound && path.is_symlink() => {
                return Err(io::Error::other("it is a link that leads nowhere; remove it or choose another name"));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.target = Target::Free;
                return Ok(true);
            }
            other => other?,
        };
        writer.check_place(output, &present)?;
        // A secret bound for a regular file takes the other way, to get its mode.
        if output.place.is_standard_output() && !(output.role.is_secret() && present.is_file()) {
            return Ok(true);
        }
        if !present.is_file() {
            self.target = Target::Stream(File::options().write(true).open(path)?);
            return Ok(true);
        }

        let target = if output.follows_link && path.is_symlink() { path.canonicalize()? } else { path.into() };
        // Opening it for writing respects a write protection, and NFS needs it for a lock.
        let may_be_protected = output.role == Role::RewrittenKey || !output.follows_link || intent == Intent::Keep;
        let file = match File::options().read(true).write(true).open(&target) {
            Err(_) if may_be_protected => File::open(&target)?,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            other => other?,
        };
        let Some(_lock) = lock::by_handle(&file, path, || (writer.notify)(Notice::Waiting(path)))? else {
            return Ok(false);
        };
        self.target = Target::File { path: target, earlier: file.metadata()?, _lock };
        self.present = Some(Input::of_file(file)?).filter(|present| present.length() > 0);
        Ok(true)
    }

    /// What is there, which may be nothing. A file too large for a key or signature is refused.
    pub(crate) fn read(&mut self) -> Result<Contents> {
        let Some(present) = &mut self.present else { return Ok(Contents::default()) };
        present.read_secret(Limit::KEY_OR_SIGNATURE).map_err(|error| match error {
            Error::PastLimit(_) => self.output.already_exists(),
            other => other.in_file(self.output.place.path()),
        })
    }

    /// Whether exactly `body` is there.
    pub(crate) fn holds(&mut self, body: &Body) -> Result<bool> {
        let Some(present) = &mut self.present else { return Ok(false) };
        let is_same = body.is_content_of(present).and_then(|is_same| present.rewind().map(|()| is_same));
        is_same.map_err(|cause| self.output.failure(cause))
    }

    /// The file that is to be made or replaced, unless this is a stream.
    pub(super) fn file(&self) -> Option<&std::path::Path> {
        match &self.target {
            Target::Free => Some(self.output.place.path()),
            Target::File { path, .. } => Some(path),
            Target::StandardOutput | Target::Stream(_) => None,
        }
    }

    /// Claiming one file twice would wait for ever.
    pub(super) fn is_place_of(&self, other: &Output) -> bool {
        let (ours, theirs) = (&self.output.place, &other.place);
        let has_same_name =
            || paths::entry_of(ours.path()).is_some_and(|it| Some(it) == paths::entry_of(theirs.path()));
        self.file().is_some() && !theirs.is_standard_stream() && (ours.is_same_file(theirs) || has_same_name())
    }
}
