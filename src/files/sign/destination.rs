//! Storing a signature. It may overwrite an earlier one, but never the signature of another file.

use std::path::Path;

use super::manifest::is_filled;
use crate::error::InFile;
use crate::files::disk::{Body, Companion, Limit, Output, Place, Transaction, paths};
use crate::files::format::{SignatureFile, inspect};
use crate::files::hashing::FileDigest;
use crate::files::trust::{ExpectedName, Policy, TrustedKeys};
use crate::files::warning::{Concern, Warnings};
use crate::{Error, Result, Signature};

const NOT_SIGNATURES: &str = "the file contains something other than signatures, which would be lost";

pub(super) struct Destination<'a> {
    place: Place,
    output: Output,
    signed: &'a Place,
    /// What the file is signed under.
    name: Option<&'a [u8]>,
    kind: Companion,
    /// Whether it is a link to another file's signature, which stays as it is.
    pub(super) replaces_link: bool,
}

impl<'a> Destination<'a> {
    pub(super) fn of(
        signed: &'a Place,
        given: Option<&Place>,
        kind: Companion,
        name: Option<&'a [u8]>,
    ) -> Result<Self> {
        let place = kind.place(given.or(signed.is_standard_stream().then_some(signed)), signed.path())?;
        if place.is_same_file(signed) && !place.is_stream() {
            let cause = "the file is an input of this command, and would be lost";
            return Err(Error::refused_write(cause).with_hint("choose another output").in_file(place.path()));
        }
        let mut destination = Self { output: Output::public(&place), place, signed, name, kind, replaces_link: false };
        destination.replaces_link = destination.is_link_to_anothers();
        Ok(Self { output: destination.output.following_link(!destination.replaces_link), ..destination })
    }

    pub(super) fn place(&self) -> &Place {
        &self.place
    }

    pub(super) fn path(&self) -> &Path {
        self.place.path()
    }

    pub(super) fn signed(&self) -> &Place {
        self.signed
    }

    /// Where the signatures made before ours are: here, or else in their usual place.
    pub(super) fn earlier_signatures(&self) -> Result<Place> {
        if !self.place.is_stream() && !self.place.is_standard_output() && is_filled(self.path()) {
            return Ok(self.path().into());
        }
        self.kind.place(None, self.signed.path())
    }

    pub(super) fn add_raw<'t>(&'t self, transaction: &mut Transaction<'t>, ours: &'t Signature) -> Result<()> {
        let mut slot = transaction.claim(&self.output)?;
        let old = slot.read()?;
        // A key file can have a signature's length by chance.
        let is_earlier_signature = old.len() == ours.as_bytes().len() && inspect(&old).is_err();
        if !old.is_empty() && !is_earlier_signature {
            return Err(self.output.refusal(NOT_SIGNATURES));
        }
        transaction.write(slot, Body::Bytes(ours.as_bytes().into()));
        Ok(())
    }

    /// Puts `ours`, which signs `digest`, in the place of the earlier signatures. With `others` it
    /// joins them, and those by these keys that no longer verify go.
    pub(super) fn add<'t>(
        &'t self,
        transaction: &mut Transaction<'t>,
        ours: &SignatureFile,
        digest: &FileDigest,
        others: Option<&TrustedKeys>,
    ) -> Result<()> {
        let mut slot = transaction.claim(&self.output)?;
        let (old, mut all) = (slot.read()?, ours.clone());
        if !old.is_empty() {
            if !SignatureFile::is_all_of(&old) {
                return Err(self.output.refusal(NOT_SIGNATURES));
            }
            if !self.replaces_link {
                self.check_is_not_anothers(&old)?;
            }
            if let Some(others) = others {
                all = self.joined(&old, ours, digest, others, &mut transaction.warnings).in_file(self.path())?;
            }
            if !self.replaces_link {
                self.warn_of_losses(&old, &all, others.is_some(), &mut transaction.warnings);
            }
        }
        transaction.write(slot, Body::Bytes(all.to_armor().into_bytes().into()));
        Ok(())
    }

    fn joined(
        &self,
        old: &[u8],
        ours: &SignatureFile,
        digest: &FileDigest,
        others: &TrustedKeys,
        warnings: &mut Warnings,
    ) -> Result<SignatureFile> {
        let mut all = SignatureFile::parse(old)?;
        let policy = Policy::new(self.name.map_or(ExpectedName::Any, ExpectedName::OfFile));
        for signer in others.remove_stale(&mut all, digest, &policy) {
            if ours.claimed_signers().all(|ours| ours != Some(signer.fingerprint())) {
                warnings.add_stale(signer, self.path());
            }
        }
        let all = all.merged_with(ours.clone())?;
        let comments = |file| SignatureFile::known(file).into_iter().flatten().map(|it| it.claims.comment());
        let own_comment = comments(ours).next().flatten();
        if let Some(other) = comments(&all).find(|&other| other != own_comment) {
            let (other, own) = (other.unwrap_or_default(), own_comment.unwrap_or_default());
            warnings.add(
                Concern::DifferentComment,
                format_args!("{} ({other:?}, while yours is {own:?})", self.path().display()),
            );
        }
        Ok(all)
    }

    fn warn_of_losses(&self, old: &[u8], new: &SignatureFile, is_appended: bool, warnings: &mut Warnings) {
        let Ok(old) = SignatureFile::parse(old) else { return };
        if !is_appended && old.claimed_signers().any(|signer| new.claimed_signers().all(|kept| kept != signer)) {
            warnings.add(Concern::DroppedSignature, self.path().display());
        }
        // Beside its file, a signature under another name came along when that was renamed or copied.
        let is_beside = self.kind.owner(self.path()).is_some_and(|owner| self.is_signed_file(&owner));
        let kept = self.other_names(new);
        if let Some(name) = self.other_names(&old).iter().find(|name| !is_beside && !kept.contains(name)) {
            let name = String::from_utf8_lossy(name);
            warnings.add(Concern::ReplacedSignature, format_args!("{name:?} in {}", self.path().display()));
        }
    }

    /// Whether the path is a link to a signature that lies beside another file, or has another name.
    fn is_link_to_anothers(&self) -> bool {
        let target = paths::file_behind_link(self.path()).filter(|_| !self.place.is_standard_stream());
        let Some(target) = target else { return false };
        let has_other_name = || {
            let old = Place::from(&target).read(Limit::KEY_OR_SIGNATURE).and_then(SignatureFile::parse);
            old.is_ok_and(|old| !self.other_names(&old).is_empty())
        };
        self.kind.owner(&target).is_some_and(|owner| self.is_another_file(&owner)) || has_other_name()
    }

    /// Fails if a file under one of the `old` names relies on this very signature file.
    fn check_is_not_anothers(&self, old: &[u8]) -> Result<()> {
        let Ok(old) = SignatureFile::parse(old) else { return Ok(()) };
        for other in self.other_names(&old).iter().map(|name| self.path().with_file_name(paths::from_bytes(name))) {
            let leads_here = |its: Place| its.path().canonicalize().ok() == self.path().canonicalize().ok();
            if self.kind.of(&other).is_some_and(leads_here) && self.is_another_file(&other) {
                return Err(self
                    .output
                    .refusal(format!("this is the signature of \"{}\", which would be lost", other.display())));
            }
        }
        Ok(())
    }

    /// A link to the signed file is another, since it has its own name. A pipe could be any file.
    fn is_another_file(&self, path: &Path) -> bool {
        path.exists() && !self.signed.is_stream() && !self.is_signed_file(path)
    }

    fn is_signed_file(&self, path: &Path) -> bool {
        path == self.signed.path() || paths::entry_of(path) == paths::entry_of(self.signed.path())
    }

    /// The names that `signatures` claim, but for ours.
    fn other_names<'s>(&self, signatures: &'s SignatureFile) -> Vec<&'s [u8]> {
        let names = signatures.known().into_iter().flatten().filter_map(|signature| signature.claims.name());
        names.filter(|&name| Some(name) != self.name).collect()
    }
}
