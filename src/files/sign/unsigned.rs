//! Writing a manifest without a key, for another machine to sign.

use std::io;
use std::path::Path;

use super::manifest::{Earlier, ManifestFile, is_filled};
use crate::error::InFile;
use crate::files::disk::{Companion, Place, Writer, paths};
use crate::files::folder::{Folder, advice_on};
use crate::files::lists::manifest::{Content, Manifest};
use crate::files::warning::{Concern, Warnings};
use crate::{Error, Result};

impl Writer {
    /// Lists `folder` as signing it would, with the same warnings, and writes its manifest alone.
    /// That replaces only an earlier manifest.
    pub fn write_manifest_of(&self, folder: &Folder) -> Result<Warnings> {
        let (root, place) = (folder.root(), folder.manifest_place()?);
        let signature = Companion::Signature.of(place.path()).filter(|_| !place.is_standard_stream());
        let own: Vec<_> = [&place].into_iter().chain(&signature).collect();
        let (manifest, remarks) = folder.clone().for_signing().without_own(&own)?.list().in_file(root)?;
        if place.is_standard_output() {
            check_output_is_not_listed(folder, &manifest)?;
        }
        let mut warnings = self.store(manifest, &place, Some(root))?;
        warnings.merge(remarks.remove_leftovers());
        Ok(warnings)
    }

    /// The same for a manifest that is at hand, such as a [merged](crate::files::Merger) one.
    pub fn write_manifest(&self, manifest: Manifest, place: impl Into<Place>) -> Result<Warnings> {
        let (place, advice) = (place.into(), advice_on(&manifest));
        let mut warnings = self.store(manifest, &place, None)?;
        warnings.merge(advice);
        Ok(warnings)
    }

    fn store(&self, manifest: Manifest, place: &Place, folder: Option<&Path>) -> Result<Warnings> {
        let text = manifest.into_text().in_file(folder.unwrap_or(place.path()))?;
        let file = ManifestFile::at(place, folder, false);
        let signature = Companion::Signature.of(place.path()).filter(|_| !place.is_stream());
        self.commit(|transaction| {
            let earlier = file.add(transaction, text.as_bytes())?;
            if let Some(signature) = signature.as_ref().filter(|signature| is_filled(signature.path())) {
                match earlier {
                    Earlier::Same => {}
                    Earlier::Other => transaction.warnings.add(Concern::OutdatedSignature, signature.path().display()),
                    Earlier::Nothing => transaction.warnings.add(Concern::EarlierSignature, signature.path().display()),
                }
            }
            Ok(())
        })
    }
}

/// The shell has made that file before we start, and it will not stay as it was listed.
fn check_output_is_not_listed(folder: &Folder, manifest: &Manifest) -> Result<()> {
    let Some(output_size) = Place::size_of_standard_output() else { return Ok(()) };
    let alike =
        manifest.entries.iter().filter(|it| matches!(it.content, Content::File { size, .. } if size == output_size));
    let mut paths = alike.map(|entry| folder.root().join(paths::from_bytes(&entry.path)));
    match paths.find(|path| Place::from(path).is_standard_output()) {
        Some(path) => {
            let cause =
                "it is standard output, so the manifest would list itself; name it with -o, which leaves it out";
            Err(Error::Unwritable(io::Error::other(cause)).in_file(path))
        }
        None => Ok(()),
    }
}
