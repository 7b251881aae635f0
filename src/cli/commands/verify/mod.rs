mod hints;
mod options;
mod plan;
mod policy;
mod report;
mod trust;
mod when;

use qtesla::files::{
    self, Companion, Folder, PathVerifier, Place, Policy, Progress, Sharing, TrustedKeys, VerifiedEntry, VerifiedList,
};
use qtesla::{Code, MessageStream};

use crate::cli::context::Context;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::paths::{means_folder, total_size};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::progress;
use crate::cli::terminal::text::Shown;
pub use options::Verify;
use plan::{Entries, Job, List, Plan};
use report::{Report, Signer};

impl Verify {
    pub fn run(self, context: &Context) -> Outcome {
        let plan = self.plan()?;
        let mut report = Report::new(plan.style);
        match (context.wide_engine.run(|| plan.keys()), &plan.job) {
            (Ok((trusted, policy)), _) => {
                context.wide_engine.run(|| Run::of(&plan, &trusted, policy, &Progress::default()).all(&mut report))
            }
            (Err(failure), Job::Listed(List { place, entries: Entries::All | Entries::Present, .. })) => {
                report.unchecked(std::slice::from_ref(place), failure);
            }
            (Err(failure), _) => report.unchecked(&plan.files, failure),
        }
        report.outcome()
    }
}

impl Plan {
    fn keys(&self) -> Outcome<(TrustedKeys, Policy<'_>)> {
        let trust = self.trust.as_ref().map_err(Failure::clone)?;
        let trusted = trust.keys()?;
        if matches!(self.job, Job::Raw) && !trusted.keys().any(|key| key.algorithm().can_stream()) {
            trusted.keys().try_for_each(|key| MessageStream::new(key.algorithm()).map(drop))?;
        }
        Ok((trusted, trust.policy()))
    }
}

struct Run<'a> {
    plan: &'a Plan,
    trusted: &'a TrustedKeys,
    verifier: PathVerifier<'a>,
    progress: &'a Progress,
}

impl<'a> Run<'a> {
    fn of(plan: &'a Plan, trusted: &'a TrustedKeys, policy: Policy<'a>, progress: &'a Progress) -> Self {
        let mut verifier = PathVerifier::new(trusted, policy).with_progress(progress);
        verifier = plan.signature.iter().fold(verifier, PathVerifier::with_signature);
        verifier = plan.copy.iter().fold(verifier, |verifier, (place, writer)| verifier.with_copy(place, writer));
        Self { plan, trusted, verifier, progress }
    }

    fn all(&self, report: &mut Report) {
        match &self.plan.job {
            Job::Signed { manifest } => self.signed(manifest.as_ref(), report),
            Job::Raw => self.raw(report),
            Job::Listed(list) => self.listed(list, report),
        }
    }

    fn signed(&self, manifest: Option<&Place>, report: &mut Report) {
        let verify_folder = |folder: Folder| {
            self.verifier.folder(&if self.plan.ignores_missing { folder.ignoring_missing() } else { folder })
        };
        let verify = |file: &&Place| {
            if means_folder(file) {
                self.plan.selection.with_folder(file.path(), manifest, verify_folder)
            } else {
                self.verifier.file(*file)
            }
        };
        self.for_each(self.plan.files.iter(), Sharing::BySize, verify, |file, verdict| match verdict {
            Ok(verdict) => {
                report.warnings.merge(verdict.warnings);
                report.signed(file, &Signer::all_of(&verdict.signatures, self.trusted));
            }
            Err(error) => {
                let manifest =
                    manifest.cloned().or_else(|| Companion::Manifest.of(file.path())).filter(|_| means_folder(file));
                let kind = manifest.is_some().then_some(FileKind::Manifest);
                report.entries(&error);
                report.file(file, Err(hints::explained(self.plan, &error, manifest.as_ref().unwrap_or(file), kind)));
            }
        });
    }

    fn raw(&self, report: &mut Report) {
        let verify = |file: &&Place| self.verifier.raw_file(*file);
        self.for_each(self.plan.files.iter(), Sharing::SideBySide, verify, |file, verdict| match verdict {
            Ok((algorithm, key)) => {
                report.signed(file, &[Signer { algorithm, name: self.trusted.name_of(key), claims: None }])
            }
            Err(error) => report.file(file, Err(hints::explained(self.plan, &error, file, None))),
        });
    }

    fn listed(&self, List { place, kind, entries }: &List, report: &mut Report) {
        let (list, sharing) = match kind {
            FileKind::Manifest => (self.verifier.manifest(place).map(VerifiedList::from), Sharing::BySize),
            _ => (self.verifier.checksums(place), Sharing::SideBySide),
        };
        let list = match list {
            Ok(list) => list,
            Err(error) => {
                return report.failed_list(
                    place,
                    &self.plan.files,
                    hints::explained(self.plan, &error, place, Some(*kind)),
                );
            }
        };
        let (signers, mut has_checked) = (Signer::all_of(list.signatures(), self.trusted), false);
        report.signers(place, &signers);

        let of_files = self.plan.files.iter().map(|file| {
            let entry = if let Entries::Exactly(path) = entries { list.entry(path) } else { list.entry_for(file) };
            Check { file: file.clone(), entry: entry.map_err(|error| hints::on_unlisted(&error, file, &list, place)) }
        });
        let is_wanted = |entry: &VerifiedEntry| matches!(entries, Entries::All) || !entry.is_missing();
        let every_entry =
            matches!(entries, Entries::All | Entries::Present).then(|| list.entries()).into_iter().flatten();
        let checks =
            of_files.chain(every_entry.filter(is_wanted).map(|entry| Check { file: entry.place(), entry: Ok(entry) }));
        let check = |Check { file, entry }: &Check| Ok(self.verifier.entry(entry.clone()?, file)?);
        self.for_each(checks, sharing, check, |Check { file, entry }, outcome: Outcome| {
            has_checked = true;
            let is_as_given = |entry: &&VerifiedEntry| {
                self.plan.files.is_empty() || list.entry(file.path()).is_ok_and(|exact| exact.path() == entry.path())
            };
            if let Some(entry) = entry.as_ref().ok().filter(|entry| !is_as_given(entry)) {
                report.note(format_args!("{} is taken as the entry {}", Shown(file.path()), Shown(entry.path())));
            }
            report.file(file, outcome.map(|()| &signers[..]));
        });

        if let (Entries::OfFiles, FileKind::Manifest, [file], None) =
            (entries, kind, &self.plan.files[..], &self.plan.copy)
        {
            report.on_lone_file(file, place, list.entries().count());
        }
        if !has_checked {
            let failure = match entries {
                Entries::Present => Failure::new(Code::Missing, "every file that it lists is missing")
                    .with_hint(list.entries().find_map(VerifiedEntry::whereabouts)),
                _ => Failure::new(Code::Missing, "no FILE was given but the list and its signature"),
            };
            report.file(place, Err(failure).about(place.path()));
        }
    }

    fn for_each<I: AsRef<Place> + Sync, T: Send + Sync>(
        &self,
        files: impl Iterator<Item = I> + Clone,
        sharing: Sharing,
        work: impl Fn(&I) -> T + Sync,
        report: impl FnMut(&I, T),
    ) {
        let again = files.clone();
        progress::of_files(self.progress, || total_size(again), || files::for_each_file(files, sharing, work, report));
    }
}

/// A file, and the entry that it must match.
struct Check<'a> {
    file: Place,
    entry: Outcome<VerifiedEntry<'a>>,
}

impl AsRef<Place> for Check<'_> {
    fn as_ref(&self) -> &Place {
        &self.file
    }
}
