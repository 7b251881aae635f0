//! One file of a transaction: staged, then renamed, and put back if a later one fails.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

use super::Body;
use super::access::{self, Role};
use super::slot::{Slot, Target};
use super::staged::{Staged, sync_folder_of};
use crate::Error;
use crate::files::warning::{Concern, Warnings};

pub(super) struct Step<'a> {
    slot: &'a Slot<'a>,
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
    pub(super) fn stage(slot: &'a Slot, body: &Body, needs_backup: bool) -> io::Result<Option<Self>> {
        let Some(path) = slot.file() else { return Ok(None) };
        let earlier = if let Target::File { earlier, .. } = &slot.target { Some(earlier) } else { None };
        let staged = Staged::beside(path, body, slot.output.role, earlier.filter(|_| slot.output.follows_link))?;
        let backup = (needs_backup && earlier.is_some()).then(|| Staged::backup_of(path)).transpose()?;
        Ok(Some(Self { slot, path, earlier, staged, backup }))
    }

    pub(super) fn failure(&self, cause: io::Error) -> Error {
        self.slot.output.failure(cause)
    }

    pub(super) fn take(&mut self) -> Outcome {
        match self.earlier {
            Some(earlier) => self.replace(earlier),
            None => self.create(),
        }
    }

    fn create(&mut self) -> Outcome {
        match self.staged.take_free_name(self.path, self.slot.output.role, self.slot.is_locked) {
            Ok(true) => {}
            Ok(false) => return Outcome::StartAgain,
            Err(cause) => return Outcome::Failed(cause),
        }
        let Err(cause) = self.make_name_durable() else { return Outcome::Done };
        let _ = fs::remove_file(self.path);
        Outcome::Failed(cause)
    }

    fn replace(&mut self, earlier: &Metadata) -> Outcome {
        if let Err(cause) = self.staged.replace(self.path) {
            return if is_intact(self.path, earlier) { Outcome::Failed(cause) } else { self.recover(cause) };
        }
        let Err(cause) = self.make_name_durable() else { return Outcome::Done };
        Outcome::Failed(io::Error::other(format!(
            "the file was rewritten, but a power failure could still undo that: {cause}"
        )))
    }

    /// After a failed rename has taken the old file with it.
    fn recover(&mut self, cause: io::Error) -> Outcome {
        let Some(backup) = &mut self.backup else {
            let problem = format!(
                "overwriting failed ({cause}) and the old file may be gone, but the new content is in \"{}\"",
                self.staged.keep().display()
            );
            return Outcome::Stranded(Error::refused_write(problem).with_hint("rename that file to finish").into());
        };
        if backup.replace(self.path).is_ok() {
            return Outcome::Failed(cause);
        }
        let problem = format!(
            "overwriting failed ({cause}) and the old file may be gone, but a copy of it is in \"{}\"",
            backup.keep().display()
        );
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
            (Some(backup), _) => backup.replace(self.path).map_err(|error| {
                format!("The old content could not be restored ({error}), and is in \"{}\"", backup.keep().display())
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

    pub(super) fn warn(&self, warnings: &mut Warnings) {
        let (role, path) = (self.slot.output.role, self.slot.output.place.path().display());
        if let Some(mode) = &self.staged.loose_mode {
            warnings.add(Concern::LooseMode, format_args!("{path} (it has {mode})"));
        }
        if role == Role::RewrittenKey && self.earlier.is_some_and(access::has_other_names) {
            warnings.add(Concern::OtherHardLink, path);
        }
    }
}

/// It opens the file, because a network client answers `stat` from its cache.
fn is_intact(path: &Path, earlier: &Metadata) -> bool {
    File::open(path).and_then(|file| file.metadata()).is_ok_and(|now| now.len() == earlier.len())
}
