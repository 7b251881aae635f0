//! The hints that name options of `verify`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::options::Verify;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths::place;
use crate::cli::failure::Failure;
use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::disk::{Companion, Place};
use crate::files::lists::ListKind;
use crate::files::verify::only_a_list;
use crate::files::{VerifiedEntry, VerifiedList};
use crate::{Code, Error};

const SUPPLY_SIGNATURE: &str = "put the signature next to the file that it signs, or name it with -s";

/// For `signed`, which has a signature of its own, and should be a list of this `kind` if there is one.
pub fn explained(options: &Verify, error: &Error, signed: &Place, kind: Option<ListKind>) -> Failure {
    let failure = on_existing_copy(options, error);
    let Some(path) = error.path() else { return failure };
    let signature = options.signature.as_ref().map(place).or_else(|| options.companion().of(signed.path()));
    let is_of_signature = signature.is_some_and(|signature| signature.path() == path);
    let needed = match kind {
        _ if is_of_signature => Some(if options.raw { FileKind::RawSignature } else { FileKind::Signature }),
        kind => kind.filter(|_| path == signed.path()).map(FileKind::from),
    };

    match (error.cause(), needed) {
        (Cause::TooFewKeys, _) => failure.with_hint(match &options.policy {
            Some(policy) => format!("check the threshold and the keys in {}", Shown(&**policy)),
            None => "trust more keys with -p or --fingerprint, or lower --threshold".into(),
        }),
        (Cause::MissingKey, _) => failure.with_hint(match options.policy {
            Some(_) => "get the public key from the publisher, and name it with public-key in the policy",
            None => "get the public key from the publisher, and add it with -p",
        }),
        (Cause::Unpinned, _) => {
            failure.with_hint("check your fingerprint with the publisher. The one that was found could be a forger's")
        }
        (Cause::WrongName, _) => {
            failure.with_hint("if you renamed the file, give its signed name with --name, or use --any-name")
        }
        (Cause::ReservedMessage, _) => Failure { code: Some(Code::Changed), ..failure },
        (Cause::Malformed | Cause::WrongKind | Cause::SignatureLength, Some(needed)) => {
            on_wrong_kind(failure, needed, path)
        }
        (Cause::Malformed | Cause::NewerFormat | Cause::Limit, None)
            if path == signed.path() && ListKind::at(path).is_some() =>
        {
            failure.with_hint("to check only the signature of this list, add --list-only")
        }
        (Cause::InvalidSignature, _) if kind.is_none() => {
            match manifest_signed_by(options.signature.as_deref(), signed) {
                Some(manifest) => Failure { hints: Vec::new(), ..failure }.with_hint(format_args!(
                    "-s names the signature of a manifest, so use --manifest {} instead",
                    Shown(manifest.as_path())
                )),
                None => failure,
            }
        }
        _ if error.code() != Code::Missing => failure,
        _ if is_of_signature && options.signature.is_none() => {
            failure.with_hint(on_missing_signature(options, signed, kind))
        }
        (_, Some(FileKind::Manifest)) if options.manifest.is_none() => {
            failure.with_hint("put the manifest and its signature next to the folder, or use --manifest")
        }
        _ => failure,
    }
}

pub fn on_raw(error: &Error) -> Failure {
    Failure::from(error).with_hint("leave out --raw, or give only -p and the rules that it can meet")
}

pub fn on_trust_from_inside(error: &Error) -> Failure {
    let can_be_pinned = error.cause() == Cause::TrustFromInside;
    Failure::from(error)
        .with_hint_if_any(can_be_pinned.then_some("a key file may stay there if you pin it with --fingerprint"))
}

/// For a list that was the only thing to verify.
pub fn on_lone_list(list: &Place) -> Failure {
    let option = if ListKind::at(list.path()) == Some(ListKind::Manifest) { "--manifest" } else { "--checksums" };
    Failure::from(only_a_list().in_file(list.path()))
        .with_hint(format_args!("to check files against it, add {option} {} before their names", Shown(list.path())))
        .with_hint("to check only the list's signature, add --list-only")
}

/// For a `file` that has no entry in `list`.
pub fn on_unlisted(error: &Error, file: &Place, list: &VerifiedList) -> Failure {
    let path = match (error.path(), error.cause()) {
        (Some(path), Cause::Unlisted) => path,
        _ => return Failure::from(error).with_hint("choose one with --entry"),
    };
    let what = if path == file.path() { String::new() } else { format!("the entry {} is ", Shown(path)) };
    let failure = Failure::new(Code::Unlisted, format_args!("{what}not listed in {}", Shown(list.place().path())));
    let remedy = match entry_options(list.entries_named_like(path)) {
        Some(options) => Some(format!("if you mean a listed file with this name, add {options}")),
        None if path != file.path() => None,
        None if list.entry("-").is_ok() => {
            Some("the list was made from standard input, so its entry has no name; add --entry -".into())
        }
        None => file.is_stream().then(|| "a pipe has no name, so give its path in the list with --entry".into()),
    };
    failure.with_hint_if_any(error.hint()).with_hint_if_any(remedy).about(Shown(file.path()))
}

/// For a file that does not match `entry`, or could not be copied.
pub fn on_failed_entry(options: &Verify, error: &Error, entry: VerifiedEntry, list: &VerifiedList) -> Failure {
    let was_guessed = error.code() == Code::Changed && options.entry.is_none() && !options.files.is_empty();
    let mut namesakes = error.path().filter(|_| was_guessed).map_or(Vec::new(), |path| list.entries_named_like(path));
    namesakes.retain(|other| other.path() != entry.path());
    let hint = entry_options(namesakes)
        .map(|options| format!("if you mean another listed file with this name, add {options}"));
    on_existing_copy(options, error).with_hint_if_any(hint)
}

fn entry_options(entries: Vec<VerifiedEntry>) -> Option<String> {
    let options = Vec::from_iter(entries.iter().take(3).map(|entry| format!("--entry {}", Shown(entry.path()))));
    (!options.is_empty()).then(|| options.join(" or "))
}

/// The failure for `error`, which says so if the file verified, and only its copy could not be written.
fn on_existing_copy(options: &Verify, error: &Error) -> Failure {
    match (error.path(), error.cause()) {
        (Some(path), Cause::Unwritable(ErrorKind::AlreadyExists)) if !options.replace => Failure::new(
            Code::Unwritable,
            "the output already exists, so nothing was copied, although the file did verify",
        )
        .with_hint("add --replace to overwrite it, or choose another path")
        .about(Shown(path)),
        _ => error.into(),
    }
}

fn on_wrong_kind(failure: Failure, needed: FileKind, path: &Path) -> Failure {
    use FileKind::*;
    let found = FileKind::all_at(path);
    let Some(mix_up) = needed.mix_up(path, &found) else { return failure };
    let hint = match (found[0], needed) {
        (Manifest, ChecksumList) => Some("use --manifest"),
        (ChecksumList, Manifest) => Some("use --checksums to verify with a checksum list"),
        (RawSignature, Signature) => Some("add --raw"),
        (Base64Signature, _) => Some("decode it with base64 -d, and verify with --raw"),
        (HexSignature, _) => Some("decode it with xxd -r -p, and verify with --raw"),
        (Signature, RawSignature) => Some("leave out --raw"),
        _ => None,
    };
    Failure { code: failure.code, ..mix_up }.with_hint_if_any(hint)
}

/// The manifest that `signature` is named after, unless `file` may be a copy of it.
fn manifest_signed_by(signature: Option<&Path>, file: &Place) -> Option<PathBuf> {
    let manifest = Companion::Signature.owner(signature?)?;
    let is_other_file = !file.is_stream() && ListKind::at(file.path()) != Some(ListKind::Manifest);
    (Companion::Manifest.owner(&manifest).is_some() && is_other_file).then_some(manifest)
}

fn on_missing_signature(options: &Verify, signed: &Place, kind: Option<ListKind>) -> String {
    use FileKind::*;
    let (other_way, remedy) = match options.raw {
        true => (Companion::Signature, "leave out --raw"),
        false => (Companion::RawSignature, "add --raw"),
    };
    if let Some(other) = other_way.of(signed.path())
        && let Some(found @ (Signature | RawSignature | Base64Signature | HexSignature)) =
            FileKind::all_at(other.path()).first()
    {
        return format!("{}, so {remedy}", found.said_of(other.path()));
    }
    let needed = kind.map_or("the signed file", |kind| FileKind::from(kind).name());
    match FileKind::all_at(signed.path()).first() {
        Some(ChecksumList | Manifest) => SUPPLY_SIGNATURE.into(),
        Some(found @ PublicKey) => {
            format!("{}, but {needed} is needed; put -p before each key", found.said_of(signed.path()))
        }
        Some(found) => format!("{}, but {needed} is needed", found.said_of(signed.path())),
        None if kind.is_some() || options.raw => SUPPLY_SIGNATURE.into(),
        None => format!("{SUPPLY_SIGNATURE}. For a file from a signed folder, use --manifest FOLDER.manifest"),
    }
}
