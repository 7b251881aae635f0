use std::path::PathBuf;

use clap::Args;

use crate::cli::context::Context;
use crate::cli::disk::allow::{self, Allow};
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths::{self, NO_INPUTS, place};
use crate::cli::disk::selection::Selection;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::text;
use crate::cli::terminal::{print, progress, warnings};
use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::Warnings;
use crate::files::disk::{Place, Writer};
use crate::files::hashing::Progress;
use crate::files::lists::{Manifest, Merger};
use crate::files::sign::unsigned::ManifestWriter;
use crate::{Code, Error};

/// Create an unsigned manifest of a folder, or merge manifests
///
/// Use this to keep the secret key away from the build jobs. Each job creates a manifest of its own folder,
/// and one job merges the manifests and signs the result. The parts are not signed, so a missing or
/// truncated one is not detected: name each part explicitly, and check the entry counts that are printed.
#[derive(Args)]
#[command(
    override_usage = "\
qtesla manifest [OPTIONS] <FOLDER>
       qtesla manifest --merge [-o OUT] <MANIFEST>...",
    after_help = "\
Examples:
  qtesla manifest -o linux.manifest dist
  qtesla manifest --merge -o v1.manifest linux.manifest macos.manifest"
)]
pub struct List {
    /// Write the manifest to this file, instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Merge manifests, as if their folders were copied into one
    #[arg(long, conflicts_with_all = ["exclude", "follow_links"])]
    merge: bool,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    allow: Allow,

    /// Change a manifest even if it is signed, and delete that signature
    #[arg(long, requires = "output")]
    replace: bool,

    /// Do not print advice or entry counts
    #[arg(short, long)]
    quiet: bool,

    /// The folder, or the manifests to merge
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl List {
    pub fn run(self, context: &Context) -> Outcome {
        let output = self.output.as_ref().map_or(Place::standard_stream(), place);
        let warnings = if self.merge { self.merge_into(&output) } else { self.list_in(&output, context) }?;
        warnings::show(&warnings, self.quiet);
        Ok(())
    }

    fn list_in(&self, output: &Place, context: &Context) -> Outcome<Warnings> {
        let root = match &self.paths[..] {
            [root] if !root.is_file() && !place(root).is_stream() => root,
            _ => {
                return Err(
                    Failure::usage("manifest needs exactly one folder").with_hint("to merge manifests, add --merge")
                );
            }
        };
        self.selection.check_patterns_are_relative(root)?;
        let (writer, progress, is_excluded) = (paths::writer(NO_INPUTS), Progress::default(), self.selection.filter());
        let folder = self
            .selection
            .folder(&is_excluded)
            .at(root)
            .with_manifest_at(Some(output.clone()))
            .with_progress(&progress);
        let list = || self.manifest_writer(&writer).write_folder(&folder).map_err(|error| explained(&error));
        let warnings = progress::of_files(&progress, || None, || context.wide_engine.run(list))?;
        if !self.quiet {
            self.selection.warn_of_unused_patterns(false);
        }
        Ok(warnings)
    }

    fn merge_into(&self, output: &Place) -> Outcome<Warnings> {
        paths::check_stdin_is_read_once(&self.paths)?;
        self.paths.iter().try_for_each(|path| check_is_not(output, &place(path)).about(path))?;
        let mut merger = Merger::new();
        for path in &self.paths {
            let part = Manifest::read_part(&place(path))
                .map_err(|error| FileKind::Manifest.mix_up(path, &FileKind::all_at(path)).unwrap_or(error.into()))?;
            if !self.quiet {
                print::note(format_args!("{}: {}", Shown(path.as_path()), text::entries(part.paths().len())));
            }
            merger = merger.with(path, part)?;
        }
        self.manifest_writer(&paths::writer(&self.paths))
            .write_merged(merger.finish()?, output)
            .map_err(|error| explained(&error))
    }

    fn manifest_writer<'a>(&self, writer: &'a Writer) -> ManifestWriter<'a> {
        ManifestWriter { writer, allowed: self.allow.allowances(), replaces: self.replace }
    }
}

fn explained(error: &Error) -> Failure {
    let is_signed = error.cause() == Cause::SignedManifest;
    allow::explained(error)
        .with_hint_if_any(is_signed.then_some("to start over and delete the signature, add --replace"))
}

/// A pattern such as `*.manifest` brings the last run's output along.
fn check_is_not(output: &Place, part: &Place) -> Outcome {
    let is_output = if output.is_standard_stream() {
        !part.is_stream() && part.is_standard_output()
    } else {
        !output.is_stream() && part.is_same_file(output)
    };
    if !is_output {
        return Ok(());
    }
    let cause = "this part is also the output, so files that were removed since the last run would stay listed";
    Err(Failure::new(Code::Unwritable, cause).with_hint("name each part, instead of using a wildcard"))
}
