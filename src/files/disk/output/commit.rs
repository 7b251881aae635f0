//! Writes that happen together, or not at all.

use std::io::{self, ErrorKind};
use std::mem::take;

use super::lock::{self, Locks};
use super::slot::{Intent, Slot};
use super::step::{Outcome, Step};
use super::{Body, Output, Writer, support};
use crate::error::Cause;
use crate::{Error, Result};

/// A transaction starts again if another process made one of its files first, if it had to give up a lock
/// for a moment, or if an NFS client had an outdated handle.
const MOST_TRIES: usize = 100;

/// Locked places and their new contents. Nothing is written unless it is committed.
pub(crate) struct Transaction<'a> {
    writer: &'a Writer,
    /// One without a body is only kept as it is.
    writes: Vec<(Slot<'a>, Option<Body<'a>>)>,
    locks: Locks,
    streams: Streams,
    removals: Vec<Slot<'a>>,
}

/// When the streams of a transaction are written. A stream can block for ever, so a signal never
/// waits for one, and no temporary file exists meanwhile.
#[derive(Clone, Copy, PartialEq)]
enum Streams {
    AfterFiles,
    BeforeFiles,
    Written,
}

impl Writer {
    /// Commits what `prepare` puts in a transaction. It may be called again, to judge a file that
    /// another process made meanwhile.
    pub(crate) fn commit<'a>(&'a self, mut prepare: impl FnMut(&mut Transaction<'a>) -> Result<()>) -> Result<()> {
        let (mut streams, mut locks) = (Streams::AfterFiles, Locks::default());
        for tries in 1..=MOST_TRIES {
            let (writes, removals) = Default::default();
            let mut transaction = Transaction { writer: self, writes, locks: take(&mut locks), streams, removals };
            let prepared = prepare(&mut transaction);
            if take(&mut transaction.locks.were_released) {
                // It now has all of them, so the next try will not wait.
                locks = transaction.locks;
                continue;
            }
            match prepared {
                Err(error) if is_stale_handle(&error) && tries < MOST_TRIES => continue,
                prepared => prepared?,
            }
            if transaction.commit()? {
                return Ok(());
            }
            streams = transaction.streams;
        }
        let cause = "another file kept appearing at an output's path";
        Err(Error::refused_write(cause).with_hint("check that no two outputs have the same name"))
    }
}

fn is_stale_handle(error: &Error) -> bool {
    matches!(
        error.cause(),
        Cause::Io(ErrorKind::StaleNetworkFileHandle) | Cause::Unwritable(ErrorKind::StaleNetworkFileHandle)
    )
}

impl<'a> Transaction<'a> {
    /// Locks the place of `output`, in order to write there.
    pub(crate) fn claim(&mut self, output: &'a Output) -> Result<Slot<'a>> {
        self.claim_to(Intent::Write, output)
    }

    fn claim_to(&mut self, intent: Intent, output: &'a Output) -> Result<Slot<'a>> {
        if self.writes.iter().any(|(slot, _)| slot.file().is_some() && slot.output.place.is_same_output(&output.place))
        {
            return Err(output.failure(
                Error::refused_write("two outputs have this path, so one of them would be lost")
                    .with_hint("give each its own path")
                    .into(),
            ));
        }
        Slot::claim(self.writer, output, intent, &mut self.locks).map_err(|cause| output.failure(cause))
    }

    pub(crate) fn write(&mut self, slot: Slot<'a>, body: Body<'a>) {
        self.push(slot, Some(body));
    }

    /// Deletes the file, once all the others are written.
    pub(crate) fn remove(&mut self, mut slot: Slot<'a>) {
        slot.present = None;
        self.removals.push(slot);
    }

    /// Locks a place that holds nothing but an empty file or the same bytes.
    pub(super) fn claim_for(&mut self, output: &'a Output, body: &Body) -> Result<Slot<'a>> {
        let mut slot = self.claim(output)?;
        if slot.present.is_some() && !slot.holds(body)? {
            return Err(output.already_exists());
        }
        Ok(slot)
    }

    pub(super) fn write_new(&mut self, output: &'a Output, body: Body<'a>) -> Result<()> {
        self.claim_for(output, &body).map(|slot| self.write(slot, body))
    }

    /// Whether `output` holds `bytes`. It stays as it is until the commit is over.
    pub(crate) fn keep(&mut self, output: &'a Output, bytes: &[u8]) -> Result<bool> {
        let mut slot = self.claim_to(Intent::Keep, output)?;
        let is_same = slot.holds(&Body::Bytes(bytes.into()))?;
        self.push(slot, None);
        Ok(is_same)
    }

    /// For files that replace other content. A signal during a stream then leaves them as they were.
    pub(crate) fn write_streams_first(&mut self) {
        if self.streams == Streams::AfterFiles {
            self.streams = Streams::BeforeFiles;
        }
    }

    fn push(&mut self, mut slot: Slot<'a>, body: Option<Body<'a>>) {
        // Windows and SMB rename nothing over a file that is open.
        slot.present = None;
        self.writes.push((slot, body));
    }

    /// It is false if the transaction must start again.
    fn commit(&mut self) -> Result<bool> {
        let writes = self.writes.iter().filter_map(|(slot, body)| Some((slot, body.as_ref()?)));
        let (files, streams): (Vec<_>, Vec<_>) = writes.partition(|(slot, _)| slot.file().is_some());
        let write_streams = || streams.iter().try_for_each(|(slot, body)| slot.write_stream(body, self.writer));

        if self.streams == Streams::BeforeFiles && !streams.is_empty() {
            // A trial, so that nothing is printed if the files cannot be written.
            let not_paused = lock::delay_pausing();
            drop(stage(&files)?);
            drop(not_paused);
            write_streams()?;
            self.streams = Streams::Written;
        }

        let Some(mut steps) = self.rename_into_place(&files)? else { return Ok(false) };
        if self.streams == Streams::AfterFiles
            && let Err(failure) = write_streams()
        {
            undo(&mut steps, Some(&failure))?;
            return Err(failure);
        }
        for slot in &self.removals {
            slot.file().map_or(Ok(()), support::remove).map_err(|cause| slot.output.failure(cause))?;
        }
        Ok(true)
    }

    /// Writes all of `files` or none. It gives `None` if the transaction must start again.
    fn rename_into_place<'s>(&self, files: &[(&'s Slot, &'s Body)]) -> Result<Option<Vec<Step<'s>>>> {
        let _not_paused = lock::delay_pausing();
        if !self.locks.are_held() {
            return Ok(None);
        }
        let mut steps = stage(files)?;
        for position in 0..steps.len() {
            let (done, rest) = steps.split_at_mut(position);
            match rest[0].take() {
                Outcome::Done => {}
                Outcome::StartAgain => return undo(done, None).map(|()| None),
                Outcome::Failed(cause) => {
                    let failure = rest[0].failure(cause);
                    undo(done, Some(&failure))?;
                    return Err(failure);
                }
                // The files before it stay, since the stranded content belongs with them.
                Outcome::Stranded(cause) => return Err(rest[0].failure(cause)),
            }
        }
        steps.iter_mut().for_each(Step::drop_backup);
        Ok(Some(steps))
    }
}

fn stage<'s>(files: &[(&'s Slot, &'s Body)]) -> Result<Vec<Step<'s>>> {
    let mut steps = Vec::new();
    for (position, &(slot, body)) in files.iter().enumerate() {
        let needs_backup = position + 1 < files.len();
        steps.extend(Step::stage(slot, body, needs_backup).map_err(|cause| slot.output.failure(cause))?);
    }
    Ok(steps)
}

/// Puts back what was there before the steps that are `done`, or says what is there now.
fn undo(done: &mut [Step], because: Option<&Error>) -> Result<()> {
    for step in done.iter_mut().rev() {
        let Err(earlier) = step.undo() else { continue };
        let because = because.map_or("another process wrote it first".into(), Error::to_string);
        let cause =
            format!("this file was written, but the file that belongs with it was not ({because:?}). {earlier}");
        return Err(step.failure(io::Error::other(cause)));
    }
    Ok(())
}
