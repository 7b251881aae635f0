//! Where a signature goes, and what it may overwrite there: never the signature of another file.

use std::path::Path;

use super::earlier::{Earlier, readable};
use super::manifest::is_filled;
use super::signer::FileSigner;
use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::disk::{Body, Companion, Contents, Limit, Output, Place, Transaction, paths};
use crate::files::format::{SignatureFile, holds_key_or_signature, inspect};
use crate::files::hashing::FileDigest;
use crate::{Algorithm, Error, Result, Signature};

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
            let refusal = Error::refused_write("the file is an input of this command, and would be lost");
            return Err(refusal.with_hint("choose another output").in_file(place.path()));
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

    pub(super) fn output(&self) -> &Output {
        &self.output
    }

    pub(super) fn signed(&self) -> &Place {
        self.signed
    }

    /// The signature's usual place, unless that is where it goes.
    pub(super) fn usual_elsewhere(&self) -> Result<Option<Self>> {
        let usual = self.kind.of(self.signed.path()).filter(|_| !self.signed.is_standard_stream());
        let is_elsewhere = |usual: &Place| self.is_stream() || !usual.is_same_output(&self.place);
        usual.filter(is_elsewhere).map(|usual| Self::of(self.signed, Some(&usual), self.kind, self.name)).transpose()
    }

    pub(super) fn is_stream(&self) -> bool {
        self.place.is_stream() || self.place.is_standard_output()
    }

    /// What is there now. No lock is taken, so it may change.
    pub(super) fn peek(&self) -> Result<Contents> {
        if self.is_stream() || !is_filled(self.path()) {
            return Ok(Contents::default());
        }
        Place::from(self.path()).read(Limit::KEY_OR_SIGNATURE)
    }

    /// The earlier signatures of our file among the `old` content. Fails if that must not be overwritten.
    pub(super) fn signatures_in(
        &self,
        old: &[u8],
        earlier: Earlier,
        signer: &FileSigner,
        digest: &FileDigest,
    ) -> Result<Option<SignatureFile>> {
        if old.is_empty() {
            return Ok(None);
        }
        let signatures = match SignatureFile::parse_whole(old) {
            Ok(Some(signatures)) => signatures,
            unusable => {
                self.check_holds_nothing_precious(old)?;
                let damage = unusable.err().unwrap_or_else(|| Error::malformed(NOT_SIGNATURES));
                return if earlier.replaces() {
                    Ok(None)
                } else {
                    Err(damage.with_cause(Cause::DamagedOutput).in_file(self.path()))
                };
            }
        };
        if self.replaces_link {
            return Ok(self.under_our_name(signatures).filter(|_| !earlier.replaces()));
        }
        self.check_no_file_relies_on(&signatures)?;
        if earlier.replaces() {
            return Ok(None);
        }

        // Beside its file, a signature under another name came along when that was renamed or copied.
        let is_beside = || self.kind.owner(self.path()).is_some_and(|owner| self.is_signed_file(&owner));
        let is_same_content =
            || self.name.is_none() && readable(&signatures).any(|it| signer.has_signed_digest(it, digest));
        match self.other_names(&signatures).first() {
            Some(&name) if !is_beside() && !is_same_content() => {
                let problem = format!("this is the signature of a file with another name, \"{}\"", Shown(name));
                Err(Error::new(Cause::AnotherFilesSignature, problem).in_file(self.path()))
            }
            _ => Ok(Some(signatures)),
        }
    }

    /// The signatures of our file that are there now, as far as they can be read.
    pub(super) fn peek_signatures(&self) -> Result<Option<SignatureFile>> {
        let signatures = SignatureFile::parse_for(&self.peek()?, |_| false).ok();
        Ok(if self.replaces_link { signatures.and_then(|all| self.under_our_name(all)) } else { signatures })
    }

    /// Fails unless `old` is nothing but signatures, however damaged, or is junk under a signature's name.
    pub(super) fn check_holds_nothing_precious(&self, old: &[u8]) -> Result<()> {
        let has_usual_name = self.kind.owner(self.path()).is_some();
        let is_no_key = SignatureFile::has_blocks(old) || !holds_key_or_signature(old);
        if is_no_key && SignatureFile::is_all_of(old, has_usual_name) {
            Ok(())
        } else {
            Err(self.output.refusal(NOT_SIGNATURES))
        }
    }

    /// A raw signature can be told from another file only by its length, and by the name that it has.
    pub(super) fn add_raw<'t>(
        &'t self,
        transaction: &mut Transaction<'t>,
        ours: &'t Signature,
        earlier: Earlier,
    ) -> Result<()> {
        let mut slot = transaction.claim(&self.output)?;
        let (old, ours) = (slot.read()?, ours.as_bytes());
        // A key file can have a signature's length by chance.
        let is_signature = Algorithm::all().any(|set| set.signature_len() == old.len()) && inspect(&old).is_err();
        let is_ours = old.len() == ours.len() && (self.kind.owner(self.path()).is_some() || *old == *ours);
        if !old.is_empty() && !is_signature {
            return Err(self.output.refusal(NOT_SIGNATURES));
        }
        if !old.is_empty() && !is_ours && !earlier.replaces() {
            let problem = "the file may not be an earlier signature of yours, and would be lost";
            return Err(Error::new(Cause::AnotherFilesSignature, problem).in_file(self.path()));
        }
        transaction.write(slot, Body::Bytes(ours.into()));
        Ok(())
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
    fn check_no_file_relies_on(&self, old: &SignatureFile) -> Result<()> {
        for other in self.other_names(old).iter().map(|name| self.path().with_file_name(paths::from_bytes(name))) {
            let leads_here = |its: Place| paths::lead_to_same_entry(its.path(), self.path());
            if self.kind.of(&other).is_some_and(leads_here) && self.is_another_file(&other) {
                let problem = format!("this is the signature of \"{}\", which would be lost", Shown(&*other));
                return Err(self.output.refusal(problem));
            }
        }
        Ok(())
    }

    /// A link to the signed file is another, since it has its own name. A pipe could be any file.
    fn is_another_file(&self, path: &Path) -> bool {
        path.exists() && !self.signed.is_stream() && !self.is_signed_file(path)
    }

    fn is_signed_file(&self, path: &Path) -> bool {
        path == self.signed.path() || paths::is_same_entry(path, self.signed.path())
    }

    /// The names that `signatures` claim, but for ours.
    fn other_names<'s>(&self, signatures: &'s SignatureFile) -> Vec<&'s [u8]> {
        let names = readable(signatures).filter_map(|signature| signature.claims.name());
        names.filter(|&name| Some(name) != self.name).collect()
    }

    fn under_our_name(&self, mut signatures: SignatureFile) -> Option<SignatureFile> {
        signatures.remove_if(|signature| signature.claims.name().is_some_and(|name| Some(name) != self.name));
        Some(signatures).filter(|left| left.claimed_signers().next().is_some())
    }
}
