//! One file of a transaction: staged, then renamed, and put back if a later one fails.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

use super::Body;
use super::access::Access;
use super::slot::{Slot, Target};
use super::staged::{Staged, sync_folder_of};
use super::support::{explain_if_mounted, is_being_deleted};
use crate::Error;
use crate::encoding::text::Shown;
use crate::files::disk::Input;

pub(super) struct Step<'a> {
    slot: &'a Slot<'a>,
    body: &'a Body<'a>,
    path: &'a Path,
    /// Of the file that it replaces.
    earlier: Option<&'a Metadata>,
    staged: Staged,
    /// If it replaces a file, and a later step could fail.
    backup: Option<Staged>,
}

pub(super) enum Outcome {
    Done,
    /// Nothing has changed, and the transaction must start again.
    StartAgain,
    /// The file is as it was.
    Failed(io::Error),
    /// The old file is gone. The error says where the new content is.
    Stranded(io::Error),
}

impl<'a> Step<'a> {
    /// `None` for a stream, which is not staged.
    pub(super) fn stage(slot: &'a Slot, body: &'a Body, needs_backup: bool) -> io::Result<Option<Self>> {
        let Some(path) = slot.file() else { return Ok(None) };
        let earlier = if let Target::File { earlier, .. } = &slot.target { Some(earlier) } else { None };
        let access = Access {
            role: slot.output.role,
            is_encrypted: slot.output.is_encrypted,
            earlier: earlier.filter(|_| slot.output.follows_link).map(|earlier| (path, earlier)),
            usual_mode: body.usual_mode(),
        };
        let staged = Staged::beside(path, body, &access)?;
        let backup = (needs_backup && earlier.is_some()).then(|| Staged::backup_of(path)).transpose()?;
        Ok(Some(Self { slot, body, path, earlier, staged, backup }))
    }

    pub(super) fn failure(&self, cause: io::Error) -> Error {
        self.slot.output.failure(cause)
    }

    pub(super) fn take(&mut self) -> Outcome {
        if self.earlier.is_some() { self.replace() } else { self.create() }
    }

    fn create(&mut self) -> Outcome {
        match self.staged.take_free_name(self.path, || holds(self.path, self.body)) {
            Ok(true) => {}
            Ok(false) => return Outcome::StartAgain,
            Err(cause) => return Outcome::Failed(cause),
        }
        let Err(cause) = self.make_name_durable() else { return Outcome::Done };
        let _ = fs::remove_file(self.path);
        Outcome::Failed(cause)
    }

    fn replace(&mut self) -> Outcome {
        match self.staged.replace(self.path, || holds(self.path, self.body)) {
            Ok(()) => {}
            Err(cause) if length_of(self.path).is_some() => return Outcome::Failed(explain_if_mounted(cause)),
            Err(cause) => return self.recover(cause),
        }
        let Err(cause) = self.make_name_durable() else { return Outcome::Done };
        Outcome::Failed(io::Error::other(format!(
            "the file was rewritten, but a power failure could still undo that: {cause}"
        )))
    }

    /// After a failed rename has taken the old file with it.
    fn recover(&mut self, cause: io::Error) -> Outcome {
        let problem = format!("overwriting failed ({cause}) and the old file may be gone");
        let Some(backup) = &mut self.backup else {
            let problem = format!("{problem}, but the new content is in {}", Shown(self.staged.keep()));
            return Outcome::Stranded(Error::refused_write(problem).with_hint("rename that file to finish").into());
        };
        if restore(backup, self.path, self.earlier).is_ok() {
            return Outcome::Failed(cause);
        }
        let problem = format!("{problem}, but a copy of it is in {}", Shown(backup.keep()));
        Outcome::Failed(Error::refused_write(problem).with_hint("rename that file to restore it").into())
    }

    /// A secret cannot be made again, so its name must outlast a power cut too.
    fn make_name_durable(&self) -> io::Result<()> {
        if self.slot.output.role.is_secret() { sync_folder_of(self.path) } else { Ok(()) }
    }

    /// Puts back what was there before. Otherwise it says what is left where.
    pub(super) fn undo(&mut self) -> Result<(), String> {
        let not_removed = |error| format!("This one could not be removed again ({error})");
        match (&mut self.backup, self.earlier) {
            (Some(backup), _) => restore(backup, self.path, self.earlier).map_err(|error| {
                format!("The old content could not be restored ({error}), and is in {}", Shown(backup.keep()))
            }),
            (None, None) => fs::remove_file(self.path).map_err(not_removed),
            (None, Some(earlier)) if earlier.len() == 0 => File::create(self.path).map(drop).map_err(not_removed),
            // Before a stream, only an empty file or the same bytes are replaced without a backup.
            (None, Some(_)) => Ok(()),
        }
    }

    /// Once no later file can fail.
    pub(super) fn drop_backup(&mut self) {
        self.backup = None;
    }
}

fn holds(path: &Path, body: &Body) -> bool {
    File::open(path).and_then(|file| body.is_content_of(&mut Input::of_file(file)?)).unwrap_or(false)
}

fn restore(backup: &mut Staged, path: &Path, earlier: Option<&Metadata>) -> io::Result<()> {
    backup.replace(path, || length_of(path) == earlier.map(Metadata::len))
}

/// `None` unless a file is there to stay. It opens the file, because a network client answers `stat` from its cache.
fn length_of(path: &Path) -> Option<u64> {
    File::open(path).and_then(|file| file.metadata()).ok().filter(|now| !is_being_deleted(now)).map(|now| now.len())
}
