//! One place of a transaction: locked, and with what it holds now.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::access::{self, Role};
use super::lock::{self, Locks};
use super::{Body, Notice, Output, Writer, leftovers};
use crate::error::Cause;
use crate::files::disk::{Contents, Input, Limit, paths, pipe};
use crate::{Error, Result};

pub(crate) struct Slot<'a> {
    pub(super) output: &'a Output,
    pub(super) target: Target,
    /// The file that is there, unless it is empty.
    pub(crate) present: Option<Input>,
}

pub(super) enum Target {
    StandardOutput,
    /// A pipe or a device.
    Stream(File),
    /// Nothing is there yet.
    Free,
    File {
        path: PathBuf,
        earlier: Metadata,
    },
}

/// What a transaction does with a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intent {
    Write,
    /// It only relies on what is there.
    Keep,
}

impl<'a> Slot<'a> {
    /// Waits for its turn, and adds its lock to the transaction's `locks`.
    pub(super) fn claim(writer: &Writer, output: &'a Output, intent: Intent, locks: &mut Locks) -> io::Result<Self> {
        let mut slot = Self { output, target: Target::StandardOutput, present: None };
        if output.place.is_standard_stream() {
            return Ok(slot);
        }
        let path = output.place.path();
        match look_at(writer, output)? {
            // A secret bound for a regular file takes the other way, to get its mode.
            Some(found) if output.place.is_standard_output() && !(output.role.is_secret() && found.is_file()) => {
                return Ok(slot);
            }
            Some(found) if !found.is_file() => {
                return Ok(Self { target: Target::Stream(File::options().write(true).open(path)?), ..slot });
            }
            _ => {}
        }

        let target = if output.follows_link { paths::behind_links(path) } else { path.into() };
        match locks.take(&target, &|locked| (writer.notify)(Notice::Waiting(locked))) {
            // A manifest in a read-only folder can still get a signature elsewhere.
            Err(error) if intent == Intent::Keep && is_read_only(&error) => {}
            Err(error) => return Err(error),
            Ok(()) => {
                let _not_paused = lock::delay_pausing();
                // Otherwise the transaction will start again.
                if locks.are_held() {
                    leftovers::remove(&target, output.role)?;
                }
            }
        }
        slot.open(writer, &target, intent).map(|()| slot)
    }

    /// Opens what is at `target`, now that it is our turn.
    fn open(&mut self, writer: &Writer, target: &Path, intent: Intent) -> io::Result<()> {
        let output = self.output;
        self.target = Target::Free;
        match look_at(writer, output)? {
            None => return Ok(()),
            Some(found) if !found.is_file() => return Err(crate::files::disk::input::not_regular()),
            Some(_) => {}
        }
        // Opening it for writing respects a write protection. A program that is running cannot be opened so.
        let may_be_protected = matches!(output.role, Role::RewrittenKey | Role::Replacement)
            || !output.follows_link
            || intent == Intent::Keep;
        let opened = match File::options().read(true).write(true).open(target) {
            Err(error) if may_be_protected || error.kind() == ErrorKind::ExecutableFileBusy => File::open(target),
            other => other,
        };
        let file = match opened {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            other => other?,
        };
        if output.role == Role::RewrittenKey && access::has_other_names(&file)? {
            let refusal = Error::refused_write("the file has another hard link, which would keep the secret as it is");
            return Err(refusal.with_hint("delete the other link first").into());
        }
        self.target = Target::File { path: target.into(), earlier: file.metadata()? };
        self.present = Some(Input::of_file(file)?).filter(|present| present.length() > 0);
        Ok(())
    }

    pub(super) fn write_stream(&self, body: &Body, writer: &Writer) -> Result<()> {
        let written = if let Target::Stream(stream) = &self.target {
            pipe::widen(stream);
            body.write_to(&mut &*stream)
        } else {
            (writer.notify)(Notice::Printing);
            pipe::widen(io::stdout());
            body.write_to(&mut io::stdout().lock())
        };
        written.map_err(|cause| self.output.failure(cause))
    }

    /// What is there, which may be nothing. A file too large for a key or signature is refused.
    pub(crate) fn read(&mut self) -> Result<Contents> {
        let Some(present) = &mut self.present else { return Ok(Contents::default()) };
        present.read_secret(Limit::KEY_OR_SIGNATURE).map_err(|error| match error.cause() {
            Cause::Limit => self.output.already_exists(),
            _ => error.in_file(self.output.place.path()),
        })
    }

    /// Whether exactly `body` is there.
    pub(crate) fn holds(&mut self, body: &Body) -> Result<bool> {
        let Some(present) = &mut self.present else { return Ok(false) };
        let is_same = body.is_content_of(present).and_then(|is_same| present.rewind().map(|()| is_same));
        is_same.map_err(|cause| self.output.failure(cause))
    }

    /// The file that is to be made or replaced, unless this is a stream.
    pub(super) fn file(&self) -> Option<&Path> {
        match &self.target {
            Target::Free => Some(self.output.place.path()),
            Target::File { path, .. } => Some(path),
            Target::StandardOutput | Target::Stream(_) => None,
        }
    }
}

/// What is in the place of `output`, if anything. It fails if that must not be written to.
fn look_at(writer: &Writer, output: &Output) -> io::Result<Option<Metadata>> {
    let path = output.place.path();
    match path.metadata() {
        Ok(found) => writer.check_place(output, &found).map(|()| Some(found)),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) if path.is_symlink() => {
            Err(Error::refused_write("this is a broken symlink").with_hint("remove it, or choose another path").into())
        }
        Err(_) => Ok(None),
    }
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}
