//! Writing files so that they appear whole or not at all, and replace nothing that matters.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use qtesla::Zeroizing;
use tempfile::NamedTempFile;

use super::failure::{About, Failure, Outcome};
use super::file_id::{FileId, Inputs};
use super::input::{Input, Limit, is_dash};
use super::print;

pub type Content = Zeroizing<Vec<u8>>;

#[derive(Clone, Copy)]
pub struct Output<'a> {
    path: &'a Path,
    inputs: &'a Inputs,
    is_secret: bool,
}

pub fn already_exists() -> Failure {
    Failure::trouble("it already exists and would be lost; remove it or choose another name")
}

impl<'a> Output<'a> {
    pub fn public(path: &'a Path, inputs: &'a Inputs) -> Self {
        Self { path, inputs, is_secret: false }
    }

    /// A file that only its owner can read, from its first byte.
    pub fn secret(path: &'a Path, inputs: &'a Inputs) -> Self {
        Self { path, inputs, is_secret: true }
    }

    /// Writes `bytes`, over nothing but an empty file or the same bytes.
    pub fn write(self, bytes: &[u8]) -> Outcome {
        self.update(
            |old| if old.is_empty() || old == bytes { Ok(bytes.to_vec().into()) } else { Err(already_exists()) },
        )
    }

    /// Writes this output and then `second`, or neither.
    pub fn write_with(self, bytes: &[u8], second: Output, second_bytes: &[u8]) -> Outcome {
        let size_before = self.path.metadata().ok().map(|metadata| metadata.len());
        self.write(bytes)?;
        second.write(second_bytes).inspect_err(|_| {
            // If this fails too, the first error is still the one to report.
            let _ = match size_before {
                None => fs::remove_file(self.path),
                Some(0) if self.path.is_file() => fs::write(self.path, ""),
                Some(_) => Ok(()),
            };
        })
    }

    /// Fails now if new bytes could not be written later, before the user is asked for anything.
    pub fn check_is_free(self) -> Outcome {
        match self.path.metadata() {
            Ok(metadata) if metadata.len() > 0 => Err(already_exists()).about(self.path),
            _ => Ok(()),
        }
    }

    /// Writes what `decide` makes of the present content, which is empty if there is none. No
    /// other `qtesla` changes the file in between.
    pub fn update(self, mut decide: impl FnMut(&[u8]) -> Outcome<Content>) -> Outcome {
        if is_dash(self.path) {
            return print::result(&decide(&[])?);
        }
        while !self.try_update(&mut decide).about(self.path)? {}
        Ok(())
    }

    /// Returns false if another process changed the file first.
    fn try_update(self, decide: &mut impl FnMut(&[u8]) -> Outcome<Content>) -> Outcome<bool> {
        let metadata = match self.path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return self.create(&decide(&[])?),
            other => other?,
        };
        if metadata.is_file() && self.inputs.contains(self.path) {
            return Err(Failure::trouble("it is an input of this command and would be lost; choose another output"));
        }
        let is_stdout = FileId::of(self.path).is_some_and(|id| Some(id) == FileId::of_stream(io::stdout()));
        // A secret bound for a regular file takes the other way, to get its mode.
        if is_stdout && !(self.is_secret && metadata.is_file()) {
            print::result(&decide(&[])?)?;
        } else if metadata.is_file() {
            return self.replace(decide);
        } else {
            File::options().write(true).open(self.path)?.write_all(&decide(&[])?)?;
        }
        Ok(true)
    }

    fn create(self, bytes: &[u8]) -> Outcome<bool> {
        if self.path.is_symlink() {
            return Err(Failure::trouble("it is a link that leads nowhere; remove it or choose another name"));
        }
        match self.stage(self.path, bytes, None)?.persist_noclobber(self.path) {
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(failed) => Err(failed.error.into()),
            Ok(_) => {
                self.settle(self.path);
                Ok(true)
            }
        }
    }

    fn replace(self, decide: &mut impl FnMut(&[u8]) -> Outcome<Content>) -> Outcome<bool> {
        // A link stays, and the file that it leads to is replaced.
        let target = self.path.canonicalize()?;
        let file = File::options().read(true).write(true).open(&target)?;
        file.lock()?;
        if !FileId::still_names(&target, &file) {
            return Ok(false);
        }
        let permissions = file.metadata()?.permissions();
        let mut locked = Input::of_file(file)?;
        let old = locked.read_whole(Limit::KEY_OR_SIGNATURE).map_err(|error| match error {
            qtesla::Error::PastLimit(_) => already_exists(),
            other => other.into(),
        })?;
        self.stage(&target, &decide(&old)?, Some(permissions))?.persist(&target).map_err(|failed| failed.error)?;
        self.settle(&target);
        Ok(true)
    }

    /// A whole and durable copy beside `target`, which is removed unless it is given that name.
    fn stage(self, target: &Path, bytes: &[u8], earlier: Option<Permissions>) -> io::Result<NamedTempFile> {
        let mut staged =
            tempfile::Builder::new().prefix(".qtesla-").suffix(".tmp").make_in(folder_of(target), |path| {
                let mut options = File::options();
                #[cfg(unix)]
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, if self.is_secret { 0o600 } else { 0o666 });
                options.write(true).create_new(true).open(path)
            })?;
        if let Some(permissions) = earlier.filter(|_| !self.is_secret) {
            staged.as_file().set_permissions(permissions)?;
        }
        staged.as_file_mut().write_all(bytes)?;
        staged.as_file().sync_all()?;
        Ok(staged)
    }

    /// A secret cannot be made again, so its new name is made durable too where folders allow it.
    fn settle(self, target: &Path) {
        if self.is_secret {
            let _ = File::open(folder_of(target)).and_then(|folder| folder.sync_all());
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
