//! Hints about likely mistakes in the arguments.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::plan::{Job, Plan};
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::failure::Failure;
use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::VerifiedList;
use crate::files::disk::{Companion, Place};
use crate::{Code, Error};

const SUPPLY_SIGNATURE: &str = "put the signature next to the file that it signs, or name it with -s";

/// For `signed`, which has a signature of its own and should be of this `kind` if it is a list.
pub fn explained(plan: &Plan, error: &Error, signed: &Place, kind: Option<FileKind>) -> Failure {
    let (plain, raw) = ((Companion::Signature, FileKind::Signature), (Companion::RawSignature, FileKind::RawSignature));
    let [(companion, signature_kind), (other_way, _)] =
        if matches!(plan.job, Job::Raw(_)) { [raw, plain] } else { [plain, raw] };
    let signature = plan.signature.clone().or_else(|| companion.of(signed.path()));

    let failure = on_existing_copy(plan, error);
    let Some(path) = error.path() else { return failure };
    let is_of_signature = signature.is_some_and(|signature| signature.path() == path);
    let needed = if is_of_signature { Some(signature_kind) } else { kind.filter(|_| path == signed.path()) };
    match (error.cause(), needed) {
        (Cause::TooFewKeys, _) => {
            failure.with_hint(match plan.trust.as_ref().ok().and_then(|trust| trust.policy_file.as_deref()) {
                Some(policy) => format!("check the threshold and the keys in {}", Shown(policy)),
                None => "trust more keys with -p, or lower --threshold".into(),
            })
        }
        (Cause::ReservedMessage, _) => Failure { code: Some(Code::Changed), ..failure },
        (Cause::Malformed | Cause::WrongKind | Cause::SignatureLength, Some(needed)) => {
            match needed.mix_up(path, &FileKind::all_at(path)) {
                Some(mix_up) => Failure { code: failure.code, ..mix_up },
                None => failure,
            }
        }
        _ if is_of_signature && plan.signature.is_none() && failure.code == Some(Code::Missing) => {
            failure.with_hint(on_missing_signature(signed, kind, other_way))
        }
        (_, Some(FileKind::Manifest)) if failure.code == Some(Code::Missing) && matches!(plan.job, Job::Signed(_)) => {
            failure.with_hint("put the manifest and its signature next to the folder, or use --manifest")
        }
        (Cause::InvalidSignature, _) if kind.is_none() => match manifest_signed_by(plan.signature.as_ref(), signed) {
            Some(manifest) => Failure { hints: Vec::new(), ..failure }.with_hint(format_args!(
                "-s names the signature of a manifest, so use --manifest {} instead",
                Shown(manifest.as_path())
            )),
            None => failure,
        },
        _ => failure,
    }
}

/// The failure for `error`, which says so if the file verified, and only its copy could not be written.
pub fn on_existing_copy(plan: &Plan, error: &Error) -> Failure {
    match (error.path(), error.cause()) {
        (Some(path), Cause::Unwritable(ErrorKind::AlreadyExists)) if !plan.replaces => Failure::new(
            Code::Unwritable,
            "the output already exists, so nothing was copied, although the file did verify",
        )
        .with_hint("add --replace to overwrite it, or choose another path")
        .about(Shown(path)),
        _ => error.into(),
    }
}

/// The manifest that `signature` is named after, unless `file` may be a copy of it.
fn manifest_signed_by(signature: Option<&Place>, file: &Place) -> Option<PathBuf> {
    let manifest = Companion::Signature.owner(signature?.path())?;
    let is_other_file = !file.is_stream() && !FileKind::all_at(file.path()).contains(&FileKind::Manifest);
    (Companion::Manifest.owner(&manifest).is_some() && is_other_file).then_some(manifest)
}

fn on_missing_signature(signed: &Place, kind: Option<FileKind>, other_way: Companion) -> String {
    let is_signature = |kind: &&FileKind| {
        matches!(
            kind,
            FileKind::Signature | FileKind::RawSignature | FileKind::Base64Signature | FileKind::HexSignature
        )
    };
    if let Some(other) = other_way.of(signed.path())
        && let Some(found) = FileKind::all_at(other.path()).first().filter(is_signature)
    {
        let remedy = if other_way == Companion::Signature { "leave out --raw" } else { "add --raw" };
        return format!("{}, so {remedy}", found.said_of(other.path()));
    }
    let needed = kind.map_or("the signed file", FileKind::name);
    match FileKind::all_at(signed.path()).first() {
        Some(FileKind::ChecksumList | FileKind::Manifest) => SUPPLY_SIGNATURE.into(),
        Some(found @ FileKind::PublicKey) => {
            format!("{}, but {needed} is needed; put -p before each key", found.said_of(signed.path()))
        }
        Some(found) => format!("{}, but {needed} is needed", found.said_of(signed.path())),
        None if kind.is_some() || other_way == Companion::Signature => SUPPLY_SIGNATURE.into(),
        None => format!("{SUPPLY_SIGNATURE}. For a file from a signed folder, use --manifest FOLDER.manifest"),
    }
}

/// For a `file` that has no entry in the `list` from `place`.
pub fn on_unlisted(error: &Error, file: &Place, list: &VerifiedList, place: &Place) -> Failure {
    let (Some(path), Cause::Unlisted) = (error.path(), error.cause()) else { return error.into() };
    let what = if path == file.path() { String::new() } else { format!("the entry {} is ", Shown(path)) };
    let failure = Failure::new(Code::Unlisted, format_args!("{what}not listed in {}", Shown(place.path())));
    let options: Vec<_> =
        list.entries_named_like(path).iter().take(3).map(|entry| format!("--entry {}", Shown(entry.path()))).collect();
    let remedy = match &options[..] {
        [] => (path == file.path() && file.is_stream())
            .then(|| "a pipe has no name, so give its path in the list with --entry".into()),
        _ => Some(format!("if you mean a listed file with this name, add {}", options.join(" or "))),
    };
    failure.with_hint_if_any(error.hint()).with_hint_if_any(remedy).about(Shown(file.path()))
}
