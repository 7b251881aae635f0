//! Whom to trust, as a policy file or a command line says it, and loading the files that it names.

use std::io::{self, ErrorKind};
use std::num::NonZeroUsize;
use std::path::Path;

use super::TrustedKeys;
use crate::encoding::text::Shown;
use crate::error::InFile;
use crate::files::disk::{Limit, Place};
use crate::files::format::{FileKind, PublicKeyFile};
use crate::files::hashing::schedule::{Sharing, for_each_file};
use crate::{Error, Fingerprint, Result};

/// Trust settings whose files have not been read yet.
#[derive(Debug, Default)]
pub struct TrustSettings {
    /// Files and folders of public keys.
    pub keys: Vec<Source>,
    /// If there are any, only keys with these fingerprints are trusted.
    pub fingerprints: Vec<Fingerprint>,
    /// Lists of revoked keys.
    pub revoked: Vec<Source>,
    /// How many signers must sign.
    pub threshold: Option<NonZeroUsize>,
    /// The earliest signed time that counts.
    pub since: Option<u64>,
    /// The signers who must sign, each with its line in the policy.
    pub required: Vec<(String, usize)>,
}

/// A file or folder that the settings name.
#[derive(Clone, Debug)]
pub struct Source {
    /// Where it is.
    pub place: Place,
    /// The line of the policy that names it.
    pub line: Option<usize>,
    /// Whose keys it holds.
    pub signer: Option<String>,
    /// When those keys are retired.
    pub until: Option<u64>,
}

impl From<Place> for Source {
    fn from(place: Place) -> Self {
        Self { place, line: None, signer: None, until: None }
    }
}

/// Why the settings could not be loaded.
#[derive(Debug)]
pub struct LoadError {
    /// The cause.
    pub error: Error,
    /// The line of the policy that it goes back to.
    pub line: Option<usize>,
    /// If a file is at fault: what it should be, and what it looks like.
    pub kinds: Option<(FileKind, Vec<FileKind>)>,
}

type Loaded<T> = std::result::Result<T, Box<LoadError>>;

impl Source {
    fn fault(&self, error: Error) -> Box<LoadError> {
        Box::new(LoadError { error, line: self.line, kinds: None })
    }

    /// Gives the content of `file`, which should be of this `kind`, to `parse`.
    fn read<T>(&self, file: &Place, kind: FileKind, parse: impl FnOnce(&[u8]) -> Result<T>) -> Loaded<T> {
        let fault = |error, found| Box::new(LoadError { error, line: self.line, kinds: Some((kind, found)) });
        let text = file.read(Limit::KEY_OR_SIGNATURE).map_err(|error| fault(error, Vec::new()))?;
        parse(&text).in_file(file.path()).map_err(|error| fault(error, FileKind::all_of(&text)))
    }

    /// The file itself, or what `FOLDER/*.pub` is to a shell, so not hidden files such as macOS's `._alice.pub`.
    pub fn key_files(&self) -> Result<Vec<Place>> {
        if !self.place.is_folder() {
            return Ok(vec![self.place.clone()]);
        }
        let folder = self.place.path();
        let entries = folder.read_dir().in_file(folder)?.map(|entry| Ok(entry?.path()));
        let mut files = entries.collect::<io::Result<Vec<_>>>().in_file(folder)?;
        files.retain(|file| {
            let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let has_ending = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pub"));
            // One that cannot be looked at stays, and fails with its cause.
            has_ending && !is_hidden && file.metadata().ok().is_none_or(|found| found.is_file())
        });
        files.sort();
        if files.is_empty() {
            return Err(io::Error::new(
                ErrorKind::NotFound,
                "the folder has no *.pub files, and subfolders are not searched",
            ))
            .in_file(folder);
        }
        Ok(files.iter().map(Place::from).collect())
    }

    fn read_keys(&self) -> Loaded<Vec<PublicKeyFile>> {
        let read = |file: &&Place| {
            let keys = self.read(file, FileKind::PublicKey, |text| PublicKeyFile::parse(text))?;
            Ok(match file.path().file_name().filter(|_| !file.is_stream()) {
                Some(name) => keys.with_label(&Shown(Path::new(name)).to_string()),
                None => keys,
            })
        };
        let (files, mut outcomes) = (self.key_files().map_err(|error| self.fault(error))?, Vec::new());
        for_each_file(&files, Sharing::SideBySide, read, |_, outcome| outcomes.push(outcome));
        outcomes.into_iter().collect()
    }
}

impl TrustSettings {
    /// Reads the files that the settings name.
    pub fn load(&self) -> Loaded<TrustedKeys> {
        let mut trusted = TrustedKeys::new();
        let mut unnamed = Vec::new();
        for source in &self.keys {
            let files = source.read_keys()?;
            let Some(signer) = &source.signer else {
                unnamed.extend(files);
                continue;
            };
            let all = PublicKeyFile { keys: files.into_iter().flat_map(|file| file.keys).collect() };
            trusted.add_keys_of_signer(signer, all, source.until).map_err(|error| source.fault(error))?;
        }
        trusted.add_files(unnamed);

        let fault = |error, line| Box::new(LoadError { error, line, kinds: None });
        for (name, line) in &self.required {
            trusted.require_signer(name).map_err(|error| fault(error, Some(*line)))?;
        }
        for source in &self.revoked {
            source.read(&source.place, FileKind::Revocations, |text| trusted.revoke(text))?;
        }
        if !self.fingerprints.is_empty() {
            trusted.pin(&self.fingerprints).map_err(|error| fault(error, None))?;
        }
        (trusted.rules.threshold, trusted.rules.since) = (self.threshold, self.since);
        Ok(trusted)
    }
}
