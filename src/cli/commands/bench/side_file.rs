//! The files that `bench` writes beside its results, each in the place of an earlier one of its kind.

use std::path::Path;

use super::{csv, plot};
use crate::Error;
use crate::cli::disk::paths::{NO_INPUTS, place, writer};
use crate::cli::failure::Outcome;
use crate::files::disk::Output;
use crate::files::format::holds_key_or_signature;

pub struct SideFile {
    start: &'static str,
    refusal: &'static str,
}

pub const PLOT: SideFile =
    SideFile { start: plot::START, refusal: "the file is not an earlier plot, and would be lost" };

pub const SAMPLES: SideFile =
    SideFile { start: csv::SAMPLES_HEADER, refusal: "the file does not contain earlier samples, and would be lost" };

impl SideFile {
    /// Fails now, and not after the whole run.
    pub fn check(&self, path: &Path) -> Outcome {
        Ok(writer(NO_INPUTS).check_can_replace(&Output::public(place(path)), &|old| self.may_replace(old))?)
    }

    pub fn write(&self, path: &Path, text: &str) -> Outcome {
        Ok(writer(NO_INPUTS).replace(&Output::public(place(path)), text.as_bytes(), &|old| self.may_replace(old))?)
    }

    fn may_replace(&self, old: &[u8]) -> crate::Result<()> {
        if old.is_empty() || (old.starts_with(self.start.as_bytes()) && !holds_key_or_signature(old)) {
            return Ok(());
        }
        Err(Error::refused_write(self.refusal).with_hint("remove it, or choose another path"))
    }
}
