//! Checking files against one signed manifest or checksum list.

use super::hints;
use super::job::List;
use super::report::{Report, Signer};
use super::scope::Scope;
use super::signed::Run;
use crate::Code;
use crate::cli::failure::{About, Failure, Outcome};
use crate::encoding::text::Shown;
use crate::files::disk::{Companion, Place};
use crate::files::hashing::schedule::Sharing;
use crate::files::lists::ListKind;
use crate::files::{VerifiedEntry, VerifiedList};

/// A file, and the entry that it must match.
#[derive(Clone)]
struct Check<'a> {
    file: Place,
    entry: Outcome<VerifiedEntry<'a>>,
}

impl AsRef<Place> for Check<'_> {
    fn as_ref(&self) -> &Place {
        &self.file
    }
}

pub fn verify(run: &Run, job @ List { place, kind, files }: &List, report: &mut Report) {
    let (options, named) = (run.options, files.as_deref().unwrap_or_default());
    let list = match run.verifier.list_at(place, *kind) {
        Ok(list) => list,
        Err(error) => return report.failed_list(place, named, hints::explained(options, &error, place, Some(*kind))),
    };
    let signers = Signer::all_of(list.signatures(), run.trusted);
    report.signers(place, &signers);
    report.warnings.merge(list.warnings().clone());

    let of_files = named.iter().map(|file| {
        let entry = options.entry.as_ref().map_or_else(|| list.entry_for_place(file), |entry| list.entry(entry));
        Check { file: file.clone(), entry: entry.map_err(|error| hints::on_unlisted(&error, file, &list)) }
    });
    let (present, missing) = options.ignore_missing.then(|| list.present_entries()).unzip();
    let all = (files.is_none() && present.is_none()).then(|| list.entries()).into_iter().flatten();
    let of_list =
        all.chain(present.iter().flatten().copied()).map(|entry| Check { file: entry.place(), entry: Ok(entry) });

    let check = |Check { file, entry }: &Check| {
        let entry = entry.clone()?;
        run.verifier.entry_at(entry, file).map_err(|error| hints::on_failed_entry(options, &error, entry, &list))?;
        check_is_not_its_folder(run, job, file, &list)
    };
    let sharing = if *kind == ListKind::Manifest { Sharing::BySize } else { Sharing::SideBySide };
    let mut has_checked = false;
    run.for_each(of_files.chain(of_list), sharing, check, |Check { file, entry }, outcome: Outcome| {
        has_checked = true;
        let entry = entry.as_ref().ok().map(|entry| entry.path());
        let is_as_given = |path: &&[u8]| list.entry(file.path()).is_ok_and(|exact| exact.path() == *path);
        if let Some(path) = entry.filter(|path| files.is_some() && !is_as_given(path)) {
            report.note(format_args!(
                "qtesla: note: checking {} against the entry {}",
                Shown(file.path()),
                Shown(path)
            ));
        }
        let scope = Scope::of_entry(place, entry).with_missing(missing.as_ref().map(|missing| missing.count));
        report.file(file, scope, outcome.map(|()| &signers[..]));
    });

    match missing {
        _ if !has_checked => {
            report.file(place, Scope::of_file(true), Err(nothing_checked(job, &list)).about(place.path()))
        }
        Some(missing) => report.missing(missing.count, &missing.first),
        None => {}
    }
}

/// A folder could be replaced by its own file of the same name, which would pass as a download.
fn check_is_not_its_folder(run: &Run, job: &List, file: &Place, list: &VerifiedList) -> Outcome {
    let may_mean_folder = job.kind == ListKind::Manifest
        && run.options.files.len() == 1
        && run.options.entry.is_none()
        && run.options.output.is_none();
    let owner = Companion::Manifest.owner(job.place.path());
    let is_namesake = owner.is_some_and(|owner| owner.file_name() == file.path().file_name());
    if !may_mean_folder || !is_namesake || list.entries().nth(1).is_none() {
        return Ok(());
    }
    let entry = list.entry_for_place(file)?;
    let problem = format!("this is a file, but {} is named after it and lists a whole folder", Shown(job.place.path()));
    Err(Failure::new(Code::Missing, problem)
        .with_hint(format_args!("if you mean to check only this file, add --entry {}", Shown(entry.path()))))
    .about(file.path())
}

fn nothing_checked(job: &List, list: &VerifiedList) -> Failure {
    match job.files {
        None => Failure::new(Code::Missing, "no file was checked, because every listed file is missing")
            .with_hint_if_any(list.entries().find_map(VerifiedEntry::whereabouts)),
        Some(_) => Failure::new(
            Code::Missing,
            "no file was checked, because the only arguments are the list and its signature",
        ),
    }
}
