//! `verify --checksums`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use qtesla::files::{ChecksumEntry, ChecksumList, FileDigest, TrustedKeys};

use super::Verify;
use super::report::{Report, Signer};
use crate::cli::arguments::Context;
use crate::cli::batch::{self, Hashing};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::file_id::FileId;
use crate::cli::input::{Input, Limit};
use crate::cli::print::Shown;
use crate::cli::progress::Progress;

/// A file to check, and its entry if the list has one.
struct Item<'a> {
    path: PathBuf,
    entry: Option<&'a ChecksumEntry>,
}

impl AsRef<Path> for Item<'_> {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

pub fn run(
    options: &Verify,
    context: &Context,
    trusted: &TrustedKeys,
    list_path: &Path,
    report: &mut Report,
) -> Outcome {
    let (list, signers) = match read_verified(options, trusted, list_path) {
        Ok(verified) => verified,
        Err(failure) => {
            report.file(list_path, &[], Err(failure));
            return Ok(());
        }
    };
    report.signers(list_path, &signers);

    // The name must match too, or an artifact that is a link to one of them would go unchecked.
    let own_files = [list_path, &options.signature_of(list_path)];
    let is_own = |path: &Path| {
        own_files.iter().any(|own| own.file_name() == path.file_name() && FileId::of(own) == FileId::of(path))
    };
    let from_list = options.files.is_empty();
    let items: Vec<_> = if from_list {
        let entries = list.entries().iter().filter(|entry| !(options.ignore_missing && is_missing(entry.path())));
        entries.map(|entry| Item { path: path_of(entry.path()), entry: Some(entry) }).collect()
    } else {
        let item = |path: &PathBuf| Item { path: path.clone(), entry: list.find(&bytes_of(path)) };
        options.files.iter().filter(|path| !is_own(path)).map(item).collect()
    };
    if items.is_empty() {
        let failure = match from_list {
            true => with_hint(Failure::trouble("every file that it lists is missing"), list_path, list.entries()),
            false => Failure::trouble("no FILE was given but the list and its signature"),
        };
        report.file(list_path, &signers, Err(failure).about(list_path));
        return Ok(());
    }

    let check = |Item { path, entry }: &Item, progress: &Progress| {
        let entry = entry.ok_or_else(|| unlisted(path, &list, list_path)).about(path)?;
        let input = match from_list {
            true => open_listed(path)
                .about(path)
                .map_err(|failure| with_hint(failure, list_path, std::slice::from_ref(entry)))?,
            false => Input::open(path)?,
        };
        entry.check(Metered { input, progress }).about(path).map_err(|failure| match is_own(path) {
            true => {
                failure.with_remedy("a list cannot hold its own checksum or its signature's, so leave those out of it")
            }
            false => failure,
        })
    };
    batch::run(context, Hashing::Serial, &items, check, |item, outcome| report.file(&item.path, &signers, outcome));
    Ok(())
}

/// The list is read once, so that the bytes that are parsed are the bytes that were verified.
fn read_verified(options: &Verify, trusted: &TrustedKeys, path: &Path) -> Outcome<(ChecksumList, Vec<Signer>)> {
    let mut input = Input::open(path)?;
    let text = input.read_whole(Limit::CHECKSUM_LIST).about(path)?;
    let signers = options.decide(trusted, path, input.name(path), || Ok(FileDigest::of_bytes(&text)))?;
    Ok((ChecksumList::parse(&text).about(path)?, signers))
}

/// An entry never stands for standard input, or for a pipe or device that could keep us waiting.
fn open_listed(path: &Path) -> io::Result<Input> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Input::of_file(File::open(path)?)
}

/// A name may really end in a space, so it is not trimmed. But if an editor added the space, the
/// file must not be passed over as missing.
fn is_missing(listed: &[u8]) -> bool {
    [listed, listed.trim_ascii()].iter().all(|path| matches!(path_of(path).try_exists(), Ok(false)))
}

fn unlisted(path: &Path, list: &ChecksumList, list_path: &Path) -> Failure {
    let failure = Failure::rejected(format_args!("it is not listed in {}", Shown(list_path)));
    let path = bytes_of(path);
    let is_padded = |listed: &&[u8]| *listed != listed.trim_ascii() && path.ends_with(listed.trim_ascii());
    list.entries().iter().map(ChecksumEntry::path).find(is_padded).into_iter().fold(failure, with_white_space)
}

fn with_white_space(failure: Failure, listed: &[u8]) -> Failure {
    failure.with_remedy(format_args!("the list has white space around the name, as \"{}\"", Shown(listed)))
}

/// Says so if a missing entry is beside the list, or is there without the blanks around its name.
fn with_hint(failure: Failure, list_path: &Path, entries: &[ChecksumEntry]) -> Failure {
    let folder = list_path.parent().unwrap_or(Path::new(""));
    for listed in entries.iter().map(ChecksumEntry::path).filter(|&listed| !path_of(listed).exists()) {
        if folder.join(path_of(listed)).exists() {
            return failure.with_remedy(format_args!(
                "{} exists beside the list, so run this in {}",
                Shown(listed),
                Shown(folder)
            ));
        }
        if path_of(listed.trim_ascii()).exists() {
            return with_white_space(failure, listed);
        }
    }
    failure
}

#[cfg(unix)]
fn path_of(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// `path` as a list would spell it, with slashes.
fn bytes_of(path: &Path) -> Vec<u8> {
    let slash = |&byte: &u8| if std::path::is_separator(byte.into()) { b'/' } else { byte };
    path.as_os_str().as_encoded_bytes().iter().map(slash).collect()
}

struct Metered<'a> {
    input: Input,
    progress: &'a Progress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&length| self.progress.advance(length as u64))
    }
}
