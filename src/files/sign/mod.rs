//! Signing files and folders on disk.

mod conflicts;
mod destination;
mod earlier;
mod external;
mod file;
mod folder;
mod manifest;
mod options;
pub(crate) mod required;
mod signer;
pub(crate) mod unsigned;

use std::path::Path;

pub(crate) use options::check_time;
pub use options::{PathSigner, Signed};
pub use signer::FileSigner;

use super::folder::Folder;
use super::format::Claims;
use crate::Result;

impl FileSigner {
    /// Signs a file or folder, as `qtesla sign` does. It writes `FILE.qsig` for a file, and
    /// `FOLDER.manifest` with its signature for a folder. If `claims` have no name, the name of the file or
    /// manifest is signed.
    ///
    /// [`PathSigner`] says what this refuses, and has more options.
    ///
    /// ```no_run
    /// use qtesla::files::{Claims, FileSigner};
    ///
    /// let key = qtesla::SigningKey::from_armor(std::fs::read("release.key")?, None)?;
    /// let claims = Claims::now().with_comment("version 1.0")?;
    /// let signed = FileSigner::new(&key, qtesla::Randomness::Fresh).sign_path("dist", &claims)?;
    /// signed.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    /// # Ok::<(), qtesla::Error>(())
    /// ```
    pub fn sign_path(&self, path: impl AsRef<Path>, claims: &Claims) -> Result<Signed> {
        let (path, signer) = (path.as_ref(), PathSigner::new(self, claims.clone()));
        if path.is_dir() { signer.folder(&Folder::new(path)) } else { signer.file(path) }
    }
}
