use std::path::PathBuf;

use clap::Args;
use qtesla::Code;
use qtesla::files::{Merger, Place, Progress, Warnings};

use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths::{self, NO_INPUTS, place};
use crate::cli::disk::selection::Selection;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::text::{self, Shown};
use crate::cli::terminal::{print, progress, warnings};

/// List a folder without a key, or merge such lists
///
/// Gives the bytes that sign would sign, so that the key and the files need never meet. Each build
/// job lists its folder, and one job merges the lists and signs the result. The parts are not
/// signed, so one that is missing or cut short goes unseen: name each, and compare the counts.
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
    /// Write the manifest here, and not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Give the manifest of the listed folders, as if they were copied into one
    #[arg(long, conflicts_with_all = ["exclude", "follow_links"])]
    merge: bool,

    #[command(flatten)]
    selection: Selection,

    /// Give no advice on names, and no counts
    #[arg(short, long)]
    quiet: bool,

    /// The one folder, or with --merge the manifests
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
            _ => return Err(Failure::usage("manifest takes one FOLDER, or with --merge the manifests to join")),
        };
        let (writer, progress) = (paths::writer(NO_INPUTS), Progress::default());
        let list = || {
            self.selection
                .with_folder(root, Some(output), |folder| writer.write_manifest_of(&folder.with_progress(&progress)))
        };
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
            let part = qtesla::internal::read_part(&place(path))
                .map_err(|error| FileKind::Manifest.mix_up(path, &FileKind::all_at(path)).unwrap_or(error.into()))?;
            if !self.quiet {
                print::note(format_args!("{}: {}", Shown(path.as_path()), text::entries(part.paths().len())));
            }
            merger = merger.with(path, part)?;
        }
        Ok(paths::writer(&self.paths).write_manifest(merger.finish()?, output)?)
    }
}

/// A pattern such as `*.manifest` brings the last run's output along.
fn check_is_not(output: &Place, part: &Place) -> Outcome {
    let is_output = if output.is_standard_stream() {
        !part.is_stream() && part.is_standard_output()
    } else {
        !output.is_stream() && part.is_same_file(output)
    };
    let cause = "it is the output too, so a withdrawn artifact would stay listed; name each part";
    if is_output { Err(Failure::new(Code::Unwritable, cause)) } else { Ok(()) }
}
