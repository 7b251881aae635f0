//! Whom to trust, as a policy file or a command line says it, and loading the files that it names.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::keys::TrustedKeys;
use super::policy::Minimum;
use crate::encoding::text::Shown;
use crate::error::InFile;
use crate::files::disk::{FileId, Limit, Place};
use crate::files::format::{FileKind, PublicKeyFile};
use crate::files::hashing::schedule::{Sharing, for_each_file};
use crate::{Error, Fingerprint, Result};

/// Trust settings whose files have not been read yet.
#[derive(Debug, Default)]
pub(crate) struct TrustSettings {
    /// The file that some of the settings came from.
    pub(crate) policy: Option<Place>,
    pub(crate) keys: Vec<KeyEntry>,
    /// They narrow `keys`. If there are none of those, they are the keys.
    pub(crate) fingerprints: Vec<Fingerprint>,
    pub(crate) revoked: Vec<Source>,
    pub(crate) minimum: Minimum,
    /// The signers who must sign, each with its line in the policy.
    pub(crate) required: Vec<(String, usize)>,
}

/// A file or folder that the settings name.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) place: Place,
    /// The line of the policy that names it.
    pub(crate) line: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum KeyEntry {
    Unnamed(Source),
    OfSigner { name: String, keys: SignerKeys, until: Option<u64> },
}

#[derive(Clone, Debug)]
pub(crate) enum SignerKeys {
    InFiles(Source),
    Pinned { fingerprint: Fingerprint, line: usize },
}

/// Why the settings could not be loaded.
#[derive(Debug)]
pub(crate) struct LoadError {
    pub(crate) error: Error,
    /// The line of the policy that it goes back to.
    pub(crate) line: Option<usize>,
    /// If a file is at fault: what it should be, and what it looks like.
    pub(crate) kinds: Option<(FileKind, Vec<FileKind>)>,
}

type Loaded<T> = std::result::Result<T, LoadError>;

fn at(line: Option<usize>) -> impl Fn(Error) -> LoadError {
    move |error| LoadError { error, line, kinds: None }
}

impl Source {
    pub(crate) fn of(place: Place) -> Self {
        Self { place, line: None }
    }

    /// Gives the content of `file`, which should be of this `kind`, to `parse`.
    fn read<T>(&self, file: &Place, kind: FileKind, parse: impl FnOnce(&[u8]) -> Result<T>) -> Loaded<T> {
        let fault = |error, found| LoadError { error, line: self.line, kinds: Some((kind, found)) };
        let text = file.read(Limit::KEY_OR_SIGNATURE).map_err(|error| fault(error, Vec::new()))?;
        parse(&text).in_file(file.path()).map_err(|error| fault(error, FileKind::all_of(&text)))
    }

    /// The file itself, or what `FOLDER/*.pub` is to a shell, so not hidden files such as macOS's `._alice.pub`.
    fn key_files(&self) -> Result<Vec<Place>> {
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
            let problem = "the folder has no *.pub files, and subfolders are not searched";
            return Err(io::Error::new(ErrorKind::NotFound, problem)).in_file(folder);
        }
        Ok(files.iter().map(Place::from).collect())
    }

    fn read_keys(&self, files: &[Place]) -> Loaded<Vec<PublicKeyFile>> {
        let read = |file: &&Place| {
            let keys = self.read(file, FileKind::PublicKey, |text| PublicKeyFile::parse(text))?;
            Ok(match file.path().file_name().filter(|_| !file.is_stream()) {
                Some(name) => keys.with_label(&Shown(Path::new(name)).to_string()),
                None => keys,
            })
        };
        let mut outcomes = Vec::new();
        for_each_file(files, Sharing::SideBySide, read, |_, outcome| outcomes.push(outcome));
        outcomes.into_iter().collect()
    }
}

/// The files and folders that were met so far, so that each is read once however often it is named.
#[derive(Default)]
struct Seen(HashSet<FileId>);

impl Seen {
    fn is_new(&mut self, place: &Place) -> bool {
        place.is_stream() || FileId::of(place.path()).is_none_or(|id| self.0.insert(id))
    }
}

impl TrustSettings {
    /// Reads the files that the settings name.
    pub(crate) fn load(&self) -> Loaded<TrustedKeys> {
        if let (Some(policy), [], []) = (&self.policy, &self.keys[..], &self.fingerprints[..]) {
            let error = Error::malformed("the policy trusts no keys").in_file(policy.path());
            return Err(at(None)(error.with_hint("add [signers], fingerprint or public-key to it")));
        }
        let (mut trusted, key_files) = self.load_keys()?;
        for (name, line) in &self.required {
            trusted.require_signer(name).map_err(at(Some(*line)))?;
        }
        let mut seen = Seen::default();
        for list in self.revoked.iter().filter(|list| seen.is_new(&list.place)) {
            let revocations = &mut trusted.revocations;
            list.read(&list.place, FileKind::Revocations, |text| revocations.add_list(text, Some(list.place.path())))?;
        }
        if !self.fingerprints.is_empty() {
            trusted.pin(&self.fingerprints).map_err(at(None))?;
        }
        trusted.check_revocations_are_clear().map_err(at(None))?;
        trusted.minimum = self.minimum;

        let rules = self.policy.iter().chain(self.revoked.iter().map(|list| &list.place));
        rules.for_each(|file| trusted.provenance.add(file));
        // Fingerprints settle which keys count, wherever their files are.
        let is_decisive = self.fingerprints.is_empty();
        key_files.iter().filter(|_| is_decisive).for_each(|file| trusted.provenance.add(file));
        Ok(trusted)
    }

    /// Each file that loading reads, as far as they can be found.
    pub(crate) fn files(&self) -> impl Iterator<Item = Place> {
        let keys = self.keys.iter().filter_map(|entry| match entry {
            KeyEntry::Unnamed(source) | KeyEntry::OfSigner { keys: SignerKeys::InFiles(source), .. } => Some(source),
            KeyEntry::OfSigner { .. } => None,
        });
        let mut seen = Seen::default();
        let keys = keys.filter(move |it| seen.is_new(&it.place)).flat_map(|it| it.key_files().unwrap_or_default());
        keys.chain(self.policy.clone()).chain(self.revoked.iter().map(|list| list.place.clone()))
    }

    /// Also returns the files that the keys came from.
    fn load_keys(&self) -> Loaded<(TrustedKeys, Vec<Place>)> {
        let pins = self.fingerprints.iter().copied().filter(|_| self.keys.is_empty());
        let mut trusted = TrustedKeys::from_fingerprints(pins);
        let (mut all_files, mut unnamed, mut seen) = (Vec::new(), Vec::new(), Seen::default());
        for entry in &self.keys {
            match entry {
                KeyEntry::Unnamed(source) if source.place.is_folder() && !seen.is_new(&source.place) => {}
                KeyEntry::Unnamed(source) => {
                    let files = source.key_files().map_err(at(source.line))?;
                    let new_files = Vec::from_iter(files.iter().filter(|file| seen.is_new(file)).cloned());
                    unnamed.extend(source.read_keys(&new_files)?);
                    all_files.extend(files);
                }
                KeyEntry::OfSigner { name, keys: SignerKeys::InFiles(source), until } => {
                    let files = source.key_files().map_err(at(source.line))?;
                    let keys = source.read_keys(&files)?.into_iter().flat_map(|file| file.keys).collect();
                    trusted.add_keys_of_signer(name, PublicKeyFile { keys }, *until).map_err(at(source.line))?;
                    all_files.extend(files);
                }
                KeyEntry::OfSigner { name, keys: SignerKeys::Pinned { fingerprint, line }, until } => {
                    trusted.add_signer_by_fingerprint(name, *fingerprint, *until).map_err(at(Some(*line)))?;
                }
            }
        }
        trusted.add_files(unnamed);
        Ok((trusted, all_files))
    }
}
