//! Storing a manifest. It may overwrite an earlier one, but never the manifest of another folder.

use std::io::Read;
use std::path::Path;

use crate::Result;
use crate::error::Cause;
use crate::files::disk::{Body, Companion, FileId, Limit, Output, Place, Transaction, paths};
use crate::files::folder::Folder;
use crate::files::lists::HiddenCharacter;
use crate::files::lists::manifest::{Manifest, for_each_entry};

pub(super) struct ManifestFile<'a> {
    place: &'a Place,
    output: Output,
    /// The folder that was listed, unless the manifest was made of others.
    folder: Option<&'a Path>,
    replaces_link: bool,
}

/// What was at a manifest's path before, compared with the new one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OldManifest {
    Absent,
    Same,
    Different,
}

impl<'a> ManifestFile<'a> {
    /// A link is replaced itself if it leads to a manifest that something else relies on: a
    /// signature or another folder beside it, or the signature that ours is a link to.
    pub(super) fn at(place: &'a Place, folder: Option<&'a Path>, signature_is_anothers: bool) -> Self {
        let is_relied_on = |target: &Path| {
            let is_ours = |owner: &Path| folder.is_some_and(|ours| paths::is_same_entry(ours, owner));
            let has_owner = Companion::Manifest.owner(target).is_some_and(|owner| owner.is_dir() && !is_ours(&owner));
            signature_is_anothers || has_owner || is_signed(target)
        };
        let target = paths::file_behind_link(place.path()).filter(|_| !place.is_standard_output());
        let replaces_link = target.is_some_and(|target| is_relied_on(&target));
        Self { place, output: Output::public(place).following_link(!replaces_link), folder, replaces_link }
    }

    /// Puts `text` in the place of an earlier manifest.
    pub(super) fn add<'t>(&'t self, transaction: &mut Transaction<'t>, text: &'t [u8]) -> Result<OldManifest> {
        let (mut slot, body) = (transaction.claim(&self.output)?, Body::Bytes(text.into()));
        let earlier = match (slot.holds(&body)?, slot.present.take()) {
            (true, _) => OldManifest::Same,
            (false, None) => OldManifest::Absent,
            (false, Some(old)) => {
                for_each_entry(old, |_, _| Ok(()), |_| Ok(())).map_err(|cause| match cause.cause() {
                    Cause::Io(_) => cause.in_file(self.place.path()),
                    _ => self.output.refusal(format_args!(
                        "the file is not a valid manifest, and would be lost ({:?})",
                        cause.to_string()
                    )),
                })?;
                self.check_is_not_anothers()?;
                OldManifest::Different
            }
        };
        transaction.write(slot, body);
        Ok(earlier)
    }

    /// Keeps the manifest that is there as it is, while its signature is written.
    pub(super) fn keep<'t>(&'t self, transaction: &mut Transaction<'t>, text: &[u8]) -> Result<OldManifest> {
        Ok(if transaction.keep(&self.output, text)? { OldManifest::Same } else { OldManifest::Different })
    }

    /// Fails if the manifest that is there is signed, and lists the other folder that it is named for.
    fn check_is_not_anothers(&self) -> Result<()> {
        let path = self.place.path();
        let (Some(ours), Some(owner)) = (self.folder, Companion::Manifest.owner(path)) else { return Ok(()) };
        let is_another = !self.replaces_link && owner.is_dir() && FileId::of(&owner) != FileId::of(ours);
        let differences = || Folder::new(&owner).compare(&Manifest::read(self.place)?);
        if is_another && is_signed(path) && differences().is_ok_and(|(all, _)| all.is_empty()) {
            return Err(self
                .output
                .refusal(format_args!("this is the manifest of \"{}\", which would be lost", owner.display())));
        }
        Ok(())
    }
}

/// People read a manifest before they sign it, so it must mean what it appears to say. Returns its text too.
pub(super) fn read_for_signing(source: impl Read, size: u64) -> Result<(Manifest, Vec<u8>)> {
    let text = Limit::MANIFEST.read(source, size)?;
    match HiddenCharacter::first_in_text(&text)? {
        Some(hidden) => Err(Manifest::parse(&text).err().unwrap_or_else(|| hidden.refusal())),
        None => Ok((Manifest::parse(&text)?, text)),
    }
}

fn is_signed(manifest: &Path) -> bool {
    Companion::Signature.of(manifest).is_some_and(|signature| is_filled(signature.path()))
}

pub(super) fn is_filled(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}
