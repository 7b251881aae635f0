//! Writes that happen together, or not at all.

use std::path::Path;
use std::sync::{PoisonError, RwLock};
use std::{fs, io};

use super::access::{self, Role};
use super::slot::{Intent, Slot, Target};
use super::staged::{Staged, sync_folder_of};
use super::{Body, Notice, Output, Writer};
use crate::files::disk::pipe;
use crate::files::warning::{Concern, Warnings};
use crate::{Error, Result};

/// Shared by the commits that are under way.
static COMMITS: RwLock<()> = RwLock::new(());
/// A commit starts again only if another process made one of its files first.
const MOST_TRIES: usize = 100;

/// Waits until no file of this process is half-written, and lets none be begun while the result
/// lives. A program that is told to end calls it first, from a thread that does no writing.
pub fn pause_writing() -> impl Sized {
    COMMITS.write().unwrap_or_else(PoisonError::into_inner)
}

/// Locked places and their new contents. Nothing is written unless it is committed.
pub(crate) struct Transaction<'a> {
    writer: &'a Writer,
    /// One without a body is only kept as it is.
    writes: Vec<(Slot<'a>, Option<Body<'a>>)>,
    pub(crate) warnings: Warnings,
}

impl Writer {
    /// Commits what `prepare` puts in a transaction. It may be called again, to judge a file that
    /// another process made meanwhile.
    pub(crate) fn commit<'a>(
        &'a self,
        mut prepare: impl FnMut(&mut Transaction<'a>) -> Result<()>,
    ) -> Result<Warnings> {
        for _ in 0..MOST_TRIES {
            let mut transaction = Transaction { writer: self, writes: Vec::new(), warnings: Warnings::default() };
            prepare(&mut transaction)?;
            if transaction.commit()? {
                return Ok(transaction.warnings);
            }
        }
        Err(Error::Unwritable(io::Error::other("a file kept appearing in an output's place; do two have one name?")))
    }
}

impl<'a> Transaction<'a> {
    /// Locks the place of `output`, in order to write there.
    pub(crate) fn claim(&self, output: &'a Output) -> Result<Slot<'a>> {
        if self.writes.iter().any(|(slot, _)| slot.is_place_of(output)) {
            return Err(output.failure(io::Error::other("it already exists as the other output, which would be lost")));
        }
        Slot::claim(self.writer, output, Intent::Write).map_err(|cause| output.failure(cause))
    }

    pub(crate) fn write(&mut self, slot: Slot<'a>, body: Body<'a>) {
        self.push(slot, Some(body));
    }

    /// Writes over nothing but an empty file or the same bytes.
    pub(super) fn write_new(&mut self, output: &'a Output, body: Body<'a>) -> Result<()> {
        let mut slot = self.claim(output)?;
        if slot.present.is_some() && !slot.holds(&body)? {
            return Err(output.already_exists());
        }
        self.write(slot, body);
        Ok(())
    }

    /// Whether `output` holds `bytes`. It stays as it is until the commit is over.
    pub(crate) fn keep(&mut self, output: &'a Output, bytes: &[u8]) -> Result<bool> {
        let mut slot = Slot::claim(self.writer, output, Intent::Keep).map_err(|cause| output.failure(cause))?;
        let is_same = slot.holds(&Body::Bytes(bytes.into()))?;
        self.push(slot, None);
        Ok(is_same)
    }

    fn push(&mut self, mut slot: Slot<'a>, body: Option<Body<'a>>) {
        // Windows renames nothing over a file that is open.
        slot.present = None;
        self.writes.push((slot, body));
    }

    /// It is false, and nothing has changed, if another process took a free name first.
    fn commit(&mut self) -> Result<bool> {
        let writes: Vec<_> = self.writes.iter().filter_map(|(slot, body)| Some((slot, body.as_ref()?))).collect();
        // A stream alone may be long, and has nothing to leave behind.
        let has_files = writes.iter().any(|(slot, _)| slot.file().is_some());
        let _under_way = has_files.then(|| COMMITS.read().unwrap_or_else(PoisonError::into_inner));

        let mut steps = Vec::new();
        for (position, &(slot, body)) in writes.iter().enumerate() {
            let is_last = position + 1 == writes.len();
            steps.push(Step::stage(slot, body, is_last).map_err(|cause| slot.output.failure(cause))?);
        }
        for done in 0..steps.len() {
            match steps[done].take(self.writer) {
                Ok(true) => {}
                Ok(false) => return undo(&mut steps[..done], None).map(|()| false),
                Err(cause) => {
                    let failure = steps[done].slot.output.failure(cause);
                    undo(&mut steps[..done], Some(&failure))?;
                    return Err(failure);
                }
            }
        }
        steps.iter().for_each(|step| step.warn(&mut self.warnings));
        Ok(true)
    }
}

/// Puts back what was there before the steps that are `done`, or says what is there now.
fn undo(done: &mut [Step], because: Option<&Error>) -> Result<()> {
    for step in done.iter_mut().rev() {
        let Err(error) = step.undo() else { continue };
        let earlier = match &mut step.backup {
            Some(backup) => {
                backup.temporary.disable_cleanup(true);
                format!("the old one could not be put back ({error}), and is in {}", backup.temporary.display())
            }
            None => format!("could not be removed again ({error})"),
        };
        let because = because.map_or("another process wrote that first".into(), Error::to_string);
        let cause = format!("it is now the new one, and {earlier}; the file that goes with it is as it was: {because}");
        return Err(step.slot.output.failure(io::Error::other(cause)));
    }
    Ok(())
}

/// One write, of which only the last moment is left to do.
struct Step<'a> {
    slot: &'a Slot<'a>,
    body: &'a Body<'a>,
    /// Unless it goes to a stream.
    staged: Option<Staged>,
    /// If it replaces a file, and a later step could fail.
    backup: Option<Staged>,
}

impl<'a> Step<'a> {
    fn stage(slot: &'a Slot, body: &'a Body, is_last: bool) -> io::Result<Self> {
        let (output, mut step) = (slot.output, Self { slot, body, staged: None, backup: None });
        match &slot.target {
            Target::StandardOutput | Target::Stream(_) => {}
            Target::Free => step.staged = Some(Staged::beside(output.place.path(), body, output.role, None)?),
            Target::File { path, earlier, .. } => {
                step.staged = Some(Staged::beside(path, body, output.role, output.follows_link.then_some(earlier))?);
                step.backup = (!is_last).then(|| Staged::backup_of(path)).transpose()?;
            }
        }
        Ok(step)
    }

    /// It is false if a free name was taken meanwhile.
    fn take(&mut self, writer: &Writer) -> io::Result<bool> {
        let role = self.slot.output.role;
        // A secret cannot be made again, so its new name is made durable too.
        let settle = |path: &Path| if role.is_secret() { sync_folder_of(path) } else { Ok(()) };
        match (&self.slot.target, &mut self.staged) {
            (Target::Free, Some(staged)) => {
                let path = self.slot.output.place.path();
                if !staged.take_free_name(path, role)? {
                    return Ok(false);
                }
                settle(path).inspect_err(|_| drop(fs::remove_file(path)))?;
            }
            (Target::File { path, .. }, Some(staged)) => {
                staged.replace(path)?;
                let unsure = |error| format!("it was rewritten, but that may not outlast a power cut: {error}");
                settle(path).map_err(|error| io::Error::other(unsure(error)))?;
            }
            (Target::Stream(stream), _) => {
                pipe::widen(stream);
                self.body.write_to(&mut &*stream)?;
            }
            _ => {
                (writer.notify)(Notice::Printing);
                pipe::widen(io::stdout());
                self.body.write_to(&mut io::stdout().lock())?;
            }
        }
        Ok(true)
    }

    fn undo(&mut self) -> io::Result<()> {
        match (self.slot.file(), &mut self.backup) {
            (Some(path), Some(backup)) => backup.replace(path),
            (Some(path), None) => fs::remove_file(path),
            (None, _) => Ok(()),
        }
    }

    fn warn(&self, warnings: &mut Warnings) {
        let (role, path) = (self.slot.output.role, self.slot.output.place.path().display());
        if let Some(mode) = self.staged.as_ref().and_then(|staged| staged.loose_mode.as_ref()) {
            warnings.add(Concern::LooseMode, format_args!("{path} with {mode}"));
        }
        if let (Role::RewrittenKey, Target::File { earlier, .. }) = (role, &self.slot.target)
            && access::has_other_names(earlier)
        {
            warnings.add(Concern::OtherHardLink, path);
        }
    }
}
