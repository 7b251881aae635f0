use std::path::PathBuf;

use clap::Args;
use qtesla::Zeroizing;
use qtesla::files::{Output, SecretKeyFile};

use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::{passphrase, secret_key};
use crate::cli::terminal::{progress, warnings};

/// Set, change or remove a secret key's passphrase
///
/// --passphrase-file and QTESLA_PASSPHRASE give the old passphrase. A crash leaves the old key
/// file or the new one, and the file keeps its owner and mode.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla passwd -k release.key
  qtesla passwd -k release.key --passphrase-file old.txt --new-passphrase-file new.txt")]
pub struct Passwd {
    /// The secret key file to rewrite
    #[arg(short, long, value_name = "KEY")]
    key: PathBuf,

    /// Take the new passphrase from the first line of this file, not from a prompt
    #[arg(long, value_name = "FILE")]
    new_passphrase_file: Option<PathBuf>,

    /// Leave the key without a passphrase
    #[arg(long, conflicts_with = "new_passphrase_file")]
    remove: bool,
}

impl Passwd {
    pub fn run(self, context: &Context) -> Outcome {
        paths::check_stdin_is_read_once(self.new_passphrase_file.iter().chain(&context.passphrase_file))?;
        secret_key::forbid_core_dumps()?;
        if paths::place(&self.key).is_stream() {
            return Err(Failure::usage("it is not a regular file, so it cannot be rewritten")).about(&self.key);
        }
        let (text, file) = FileKind::SecretKey
            .read(&self.key, |text| SecretKeyFile::parse(text).map(|file| (Zeroizing::new(text.to_vec()), file)))?;
        let key = secret_key::unlock(context, &file, &self.key)?;

        let passphrase = match &self.new_passphrase_file {
            Some(path) => Some(passphrase::new_from_file(path)?),
            None if self.remove => None,
            None => Some(passphrase::ask_twice("use --new-passphrase-file or --remove")?),
        };
        let rewritten =
            progress::during("locking the key", || file.rewritten(&key, passphrase.as_deref().map(String::as_str)))?;
        let is_unchanged = |present: &[u8]| {
            (present == *text).then_some(()).ok_or("another program changed it meanwhile, so it is left as it is")
        };
        let writer = paths::writer(paths::NO_INPUTS);
        warnings::show(&writer.replace(&Output::rewritten_key(&self.key), &rewritten, is_unchanged)?, false);
        Ok(())
    }
}
