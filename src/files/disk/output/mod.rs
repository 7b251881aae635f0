//! Writing files so that they appear whole or not at all, and replace nothing that matters.
//!
//! A [`Transaction`] locks each place, so that what is there can be read and judged. The new
//! contents are then staged beside their places, and renamed together.

mod access;
mod body;
mod commit;
#[cfg(unix)]
mod flock_reach;
mod identity;
mod leftovers;
mod lock;
mod lock_file;
mod names;
mod slot;
mod staged;
mod step;
mod support;

use std::collections::HashSet;
use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::LazyLock;

use access::Role;
pub(crate) use body::{Body, Spool};
pub(crate) use commit::Transaction;
pub(crate) use leftovers::check_no_key_is_stranded;
#[cfg(unix)]
pub(crate) use lock::pause_writing;
pub(crate) use names::{is_temporary, is_temporary_of};
use slot::Slot;

use super::place::PlaceKind;
use super::{FileId, Input, Limit, Place, input, paths};
use crate::error::Cause;
use crate::{Error, Result};

/// A file to write, and the permissions that it gets.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    place: Place,
    role: Role,
    is_encrypted: bool,
    follows_link: bool,
}

impl Output {
    /// A file with the default permissions, or with those of the file that it overwrites.
    pub(crate) fn public(place: impl Into<Place>) -> Self {
        Self { place: place.into(), role: Role::Public, is_encrypted: false, follows_link: true }
    }

    /// A file that only its owner can read, from the moment it is created.
    pub(crate) fn secret(place: impl Into<Place>) -> Self {
        Self { role: Role::Secret, ..Self::public(place) }
    }

    /// A secret that is stored nowhere else. Writing it to a pipe or a device is refused.
    pub(crate) fn only_copy(place: impl Into<Place>) -> Self {
        Self { role: Role::OnlyCopy, ..Self::public(place) }
    }

    /// An existing secret key file that is being rewritten. It keeps its owner, and if it is encrypted, its
    /// permissions. Other hard links to it are refused.
    pub(crate) fn rewritten_key(place: impl Into<Place>) -> Self {
        Self { role: Role::RewrittenKey, ..Self::public(place) }
    }

    /// Whether a passphrase protects this secret. Without one, a file that others could read is refused.
    pub(crate) fn encrypted(self, is_encrypted: bool) -> Self {
        Self { is_encrypted, ..self }
    }

    /// Whether a link there leads to the file to replace, or is replaced itself.
    pub(crate) fn following_link(self, follows_link: bool) -> Self {
        Self { follows_link, ..self }
    }

    /// The error for content there that must stay.
    pub(crate) fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        let error = Error::new(Cause::Unwritable(ErrorKind::AlreadyExists), cause.to_string());
        self.failure(error.with_hint("remove the file, or choose another path").into())
    }

    fn already_exists(&self) -> Error {
        self.refusal("the file already exists, and its content would be lost")
    }

    fn failure(&self, cause: io::Error) -> Error {
        let path = if self.place.is_standard_stream() { Path::new("standard output") } else { self.place.path() };
        Error::unwritable(cause).in_file(path)
    }
}

/// What a [`Writer`] is about to do, so that a program can tell its user or clear a progress bar.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub(crate) enum Notice<'a> {
    /// It is about to wait for another process, which has locked this file.
    Waiting(&'a Path),
    /// It is about to write to standard output.
    Printing,
}

/// Writes files atomically, and locks them against other processes that use this library.
#[derive(Debug)]
pub(crate) struct Writer {
    inputs: HashSet<FileId>,
    notify: fn(Notice),
}

impl Default for Writer {
    fn default() -> Self {
        Self { inputs: HashSet::new(), notify: |_| () }
    }
}

impl Writer {
    /// One that spares no input, and tells nobody what it does.
    pub(crate) fn plain() -> &'static Self {
        static PLAIN: LazyLock<Writer> = LazyLock::new(Writer::default);
        &PLAIN
    }

    /// Protects these input files from being overwritten, under any path that leads to them.
    #[must_use]
    pub(crate) fn sparing(mut self, inputs: impl IntoIterator<Item = impl AsRef<Place>>) -> Self {
        self.inputs.extend(inputs.into_iter().filter_map(|input| input.as_ref().id()));
        self
    }

    /// Calls `notify` before the writer waits or prints.
    #[must_use]
    pub(crate) fn notifying(self, notify: fn(Notice)) -> Self {
        Self { notify, ..self }
    }

    /// Writes all of these files, or none. An existing file is overwritten only if it is empty or has the
    /// same content. If the process is killed, the first files may exist without the later ones.
    pub(crate) fn write(&self, outputs: &[(&Output, &[u8])]) -> Result<()> {
        self.commit(|transaction| {
            outputs.iter().try_for_each(|&(output, bytes)| transaction.write_new(output, Body::Bytes(bytes.into())))
        })
    }

    /// Fails if [`write`](Self::write) would refuse these bytes. Call it before you prompt the user.
    pub(crate) fn check_can_write(&self, output: &Output, bytes: &[u8]) -> Result<()> {
        self.commit(|transaction| transaction.claim_for(output, &Body::Bytes(bytes.into())).map(drop))
    }

    /// Overwrites a file with `bytes`, if `may_replace` accepts its current content. That content is empty
    /// if the file does not exist.
    pub(crate) fn replace(&self, output: &Output, bytes: &[u8], may_replace: MayReplace) -> Result<()> {
        self.commit(|transaction| {
            let slot = claim_if(transaction, output, may_replace)?;
            transaction.write(slot, Body::Bytes(bytes.into()));
            Ok(())
        })
    }

    /// Fails if [`replace`](Self::replace) would. Call it before you prompt the user, or start long work.
    pub(crate) fn check_can_replace(&self, output: &Output, may_replace: MayReplace) -> Result<()> {
        // Opening a pipe and closing it again would end its reader.
        if output.place.is_stream() {
            return Ok(());
        }
        self.commit(|transaction| claim_if(transaction, output, may_replace).map(drop))
    }

    /// Deletes a secret that must never be used again, if `may_delete` accepts the file's content. The deletion
    /// survives a power failure.
    pub(crate) fn delete_secret(&self, path: &Path, may_delete: MayReplace) -> Result<()> {
        let (output, mut is_deleted) = (Output::rewritten_key(path), false);
        self.commit(|transaction| {
            if !is_deleted {
                let target = paths::behind_links(path);
                drop(claim_if(transaction, &output, may_delete)?);
                let deleted = support::remove(&target).and_then(|()| staged::sync_folder_of(&target));
                deleted.map_err(|cause| output.failure(support::explain_if_mounted(cause)))?;
                is_deleted = true;
            }
            Ok(())
        })
    }

    /// A file without a name, in which a copy of `source` can wait until it may go to `output`.
    pub(crate) fn spool_for(&self, output: &Output, source: &Input) -> Result<Spool> {
        let place = &output.place;
        if let (false, Ok(present)) = (place.is_standard_stream(), place.path().metadata()) {
            self.check_place(output, &present).map_err(|cause| output.failure(cause))?;
        }
        let is_no_file = place.is_stream() || place.is_standard_output();
        Spool::within(if is_no_file { std::env::temp_dir() } else { paths::folder_of(place.path()).into() }, source)
    }

    /// Writes all of `spool`, over nothing but an empty file or the same bytes. With `is_precious`,
    /// it also replaces any other file, unless that function holds for the file's content.
    pub(crate) fn write_spool(
        &self,
        output: &Output,
        spool: &Spool,
        is_precious: Option<fn(&[u8]) -> bool>,
    ) -> Result<()> {
        if !output.place.is_stream() {
            // Here it can still be interrupted.
            spool.sync().map_err(|cause| output.failure(cause))?;
        }
        let Some(is_precious) = is_precious else {
            return self.commit(|transaction| transaction.write_new(output, Body::Spool(spool)));
        };
        let output = Output { role: Role::Replacement, ..output.clone() };
        self.commit(|transaction| {
            let (mut slot, body) = (transaction.claim(&output)?, Body::Spool(spool));
            let is_small =
                slot.present.as_ref().is_some_and(|it| it.length() <= Limit::KEY_OR_SIGNATURE.bytes() as u64);
            if is_small && !slot.holds(&body)? && is_precious(&slot.read()?) {
                return Err(output.refusal("the file contains a key or a signature, which would be lost"));
            }
            transaction.write(slot, body);
            Ok(())
        })
    }

    fn check_place(&self, output: &Output, present: &Metadata) -> io::Result<()> {
        if present.is_file() && FileId::of(output.place.path()).is_some_and(|id| self.inputs.contains(&id)) {
            return Err(Error::refused_write("the file is an input of this command, and would be lost")
                .with_hint("choose another output")
                .into());
        }
        if !present.is_file() && output.role == Role::OnlyCopy {
            return Err(Error::refused_write("this is not a regular file, so the secret would be lost")
                .with_hint("choose another path")
                .into());
        }
        if !present.is_file() && output.place.kind == PlaceKind::RegularFile {
            return Err(input::not_regular());
        }
        Ok(())
    }
}

/// Judges the content of a file that is about to be lost.
type MayReplace<'a> = &'a dyn Fn(&[u8]) -> Result<()>;

fn claim_if<'a>(transaction: &mut Transaction<'a>, output: &'a Output, may_replace: MayReplace) -> Result<Slot<'a>> {
    let mut slot = transaction.claim(output)?;
    may_replace(&slot.read()?).map_err(|refusal| output.failure(refusal.into()))?;
    Ok(slot)
}
