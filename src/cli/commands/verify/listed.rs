//! Checking files against one signed manifest or checksum list.

use super::hints;
use super::plan::{Entries, List};
use super::report::{Report, Signer};
use super::run::Run;
use super::scope::Scope;
use crate::Code;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::failure::{About, Failure, Outcome};
use crate::encoding::text::Shown;
use crate::files::disk::Place;
use crate::files::hashing::schedule::Sharing;
use crate::files::warning::Concern;
use crate::files::{VerifiedEntry, VerifiedList, Warnings};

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

pub fn verify(run: &Run, List { place, kind, entries }: &List, report: &mut Report) {
    let (list, sharing) = match kind {
        FileKind::Manifest => (run.verifier.manifest(place).map(VerifiedList::from), Sharing::BySize),
        _ => (run.verifier.checksums(place), Sharing::SideBySide),
    };
    let list = match list {
        Ok(list) => list,
        Err(error) => {
            return report.failed_list(place, entries.files(), hints::explained(run.plan, &error, place, Some(*kind)));
        }
    };
    let signers = Signer::all_of(list.signatures(), run.trusted);
    report.signers(place, &signers);
    report.warnings.merge(list.warnings().clone());

    let (present, skipped) = if matches!(entries, Entries::Present) {
        let (absent, present): (Vec<_>, Vec<_>) = list.entries().partition(|entry| entry.is_missing());
        let mut skipped = Warnings::default();
        absent.iter().for_each(|entry| skipped.add(Concern::Missing, Shown(entry.path())));
        (present, skipped)
    } else {
        (Vec::new(), Warnings::default())
    };
    let missing = matches!(entries, Entries::Present).then(|| skipped.count_of(Concern::Missing));
    let of_files = entries.files().iter().map(|file| {
        let entry = if let Entries::Exactly { entry, .. } = entries { list.entry(entry) } else { list.entry_for(file) };
        Check { file: file.clone(), entry: entry.map_err(|error| hints::on_unlisted(&error, file, &list, place)) }
    });
    let all = matches!(entries, Entries::All).then(|| list.entries()).into_iter().flatten();
    let of_list = all.chain(present.iter().copied()).map(|entry| Check { file: entry.place(), entry: Ok(entry) });

    let mut has_checked = false;
    let check = |Check { file, entry }: &Check| {
        run.verifier.entry(entry.clone()?, file).map_err(|error| hints::on_existing_copy(run.plan, &error))
    };
    run.for_each(of_files.chain(of_list), sharing, check, |Check { file, entry }, outcome: Outcome| {
        has_checked = true;
        let entry = entry.as_ref().ok().map(|entry| entry.path());
        let is_as_given = |path: &&[u8]| list.entry(file.path()).is_ok_and(|exact| exact.path() == *path);
        if let Some(path) = entry.filter(|path| !entries.files().is_empty() && !is_as_given(path)) {
            report.note(format_args!(
                "qtesla: note: checking {} against the entry {}",
                Shown(file.path()),
                Shown(path)
            ));
        }
        report.file(file, Scope::of_entry(place, entry).with_missing(missing), outcome.map(|()| &signers[..]));
    });

    if !has_checked {
        return report.file(place, Scope::of_file(true), Err(nothing_checked(entries, &list)).about(place.path()));
    }
    report.warnings.merge(skipped);
    if let (Entries::OfFiles(files), FileKind::Manifest, None) = (entries, kind, &run.plan.copy)
        && let [file] = &files[..]
    {
        report.on_lone_file(file, place, list.entries().count());
    }
}

fn nothing_checked(entries: &Entries, list: &VerifiedList) -> Failure {
    match entries {
        Entries::Present => Failure::new(Code::Missing, "no file was checked, because every listed file is missing")
            .with_hint_if_any(list.entries().find_map(VerifiedEntry::whereabouts)),
        _ => Failure::new(
            Code::Missing,
            "no file was checked, because the only arguments are the list and its signature",
        ),
    }
}
