//! The files that `bench` writes beside its results, each in the place of an earlier one of its kind.

use std::path::Path;

use super::{csv, plot};
use crate::cli::disk::paths::{NO_INPUTS, place, writer};
use crate::cli::failure::{About, Failure, Outcome};
use crate::files::disk::{Limit, Output};

pub struct SideFile {
    option: &'static str,
    start: &'static str,
    refusal: &'static str,
}

pub const PLOT: SideFile = SideFile {
    option: "--plot",
    start: plot::START,
    refusal: "the file is not an earlier plot, and would be lost; remove it, or choose another path",
};

pub const SAMPLES: SideFile = SideFile {
    option: "--samples",
    start: csv::SAMPLES_HEADER,
    refusal: "the file does not contain earlier samples, and would be lost; remove it, or choose another path",
};

impl SideFile {
    /// Fails now, and not after the whole run.
    pub fn check(&self, path: &Path) -> Outcome {
        if place(path).is_standard_output() {
            return Err(Failure::usage(format_args!(
                "the results go to standard output, so {} must name a file",
                self.option
            )));
        }
        path.with_file_name(".").read_dir().about(path)?;
        if !path.exists() || place(path).is_stream() {
            return Ok(());
        }
        let old = place(path).read(Limit::new(1 << 24, "a file that bench replaces"))?;
        self.may_replace(&old).map_err(|refusal| crate::Error::malformed(refusal)).about(path)
    }

    pub fn write(&self, path: &Path, text: &str) -> Outcome {
        writer(NO_INPUTS).replace(&Output::public(place(path)), text.as_bytes(), |old| self.may_replace(old))?;
        Ok(())
    }

    fn may_replace(&self, old: &[u8]) -> Result<(), &'static str> {
        (old.is_empty() || old.starts_with(self.start.as_bytes())).then_some(()).ok_or(self.refusal)
    }
}
