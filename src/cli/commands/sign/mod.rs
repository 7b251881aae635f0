mod options;

use qtesla::files::{self, FileSigner, Folder, PathSigner, Place, Progress, Sharing, Signed, Warnings};
use qtesla::{Error, MessageStream};

use crate::cli::context::Context;
use crate::cli::disk::paths;
use crate::cli::failure::{self, Failure, Outcome};
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::{print, progress, warnings};
use options::Plan;
pub use options::Sign;

impl Sign {
    pub fn run(self, context: &Context) -> Outcome {
        let plan = self.plan(context)?;
        let key = plan.key.load(context)?;
        if !plan.quiet {
            warnings::on_using(key.algorithm());
        }
        if plan.is_raw {
            MessageStream::new(key.algorithm())?;
        }
        let (key, progress) = (FileSigner::new(&key, plan.randomness), Progress::default());
        let signer = plan.signer(&key, &progress);

        let (mut tally, mut warnings) = (Tally::default(), Warnings::default());
        let report = |_: &&Place, signed: qtesla::Result<Signed>| match signed {
            Ok(signed) => warnings.merge(signed.warnings),
            Err(error) => tally.record(Err(explained(&error))),
        };
        let sharing = if plan.is_raw { Sharing::SideBySide } else { Sharing::BySize };
        let sign_all = || files::for_each_file(&plan.files, sharing, |file| plan.sign(&signer, file), report);
        progress::of_files(&progress, || paths::total_size(&plan.files), || context.wide_engine.run(sign_all));
        warnings::show(&warnings, plan.quiet);
        tally.outcome()
    }
}

impl Plan {
    fn signer<'a>(&'a self, key: &'a FileSigner, progress: &'a Progress) -> PathSigner<'a> {
        let mut signer = PathSigner::new(key, self.claims.clone()).with_writer(&self.writer).with_progress(progress);
        signer = self.signature.iter().fold(signer, PathSigner::with_signature);
        signer = self.others.iter().fold(signer, PathSigner::appending);
        if self.is_nameless { signer.without_own_name() } else { signer }
    }

    fn sign(&self, signer: &PathSigner, file: &Place) -> qtesla::Result<Signed> {
        if self.is_raw {
            signer.raw_file(file)
        } else if file.is_folder() {
            signer.folder(&self.manifest.iter().fold(Folder::new(file.path()), Folder::with_manifest))
        } else {
            signer.file(file)
        }
    }
}

/// It also shows each entry in which a folder differs from the manifest that was to be signed too.
fn explained(error: &Error) -> Failure {
    failure::of_entries(error).for_each(|(_, failure)| _ = print::failure(&failure));
    match failure::parts(error) {
        Some((_, Error::Differs { .. })) => Failure::from(error).with_remedy(
            "it differs from its manifest, so nothing was signed. If it was rebuilt, sign it without --append, \
             which makes that anew, and have the others sign again",
        ),
        _ => error.into(),
    }
}
