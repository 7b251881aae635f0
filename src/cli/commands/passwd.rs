use std::path::PathBuf;

use clap::Args;

use crate::Zeroizing;
use crate::cli::context::Context;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::paths;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::{passphrase, secret_key};
use crate::cli::terminal::progress;
use crate::files::disk::Output;
use crate::files::format::SecretKeyFile;

/// Set, change or remove a secret key's passphrase
///
/// The old passphrase comes from --passphrase-file, QTESLA_PASSPHRASE or a prompt. The key file is
/// rewritten atomically, and keeps its owner and permissions. After --remove, only its owner can read it.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla passwd -k release.key
  qtesla passwd -k release.key --passphrase-file old.txt --new-passphrase-file new.txt")]
pub struct Passwd {
    /// The secret key file to rewrite
    #[arg(short, long, value_name = "KEY")]
    key: PathBuf,

    /// Read the new passphrase from the first line of this file, instead of a prompt
    #[arg(long, value_name = "FILE")]
    new_passphrase_file: Option<PathBuf>,

    /// Remove the passphrase, and store the key unencrypted
    #[arg(long, conflicts_with = "new_passphrase_file")]
    remove: bool,
}

impl Passwd {
    pub fn run(self, context: &Context) -> Outcome {
        paths::check_stdin_is_read_once(self.new_passphrase_file.iter().chain(&context.passphrase_file))?;
        secret_key::forbid_core_dumps()?;
        if paths::place(&self.key).is_stream() {
            return Err(Failure::usage("this is not a regular file, so it cannot be rewritten")).about(&self.key);
        }
        let (text, file) = secret_key::read(FileKind::SecretKey, &self.key, |text| {
            SecretKeyFile::parse(text).map(|file| (Zeroizing::new(text.to_vec()), file))
        })?;
        file.check_may_be_rewritten().about(&self.key)?;
        let (writer, output) =
            (paths::writer(paths::NO_INPUTS), Output::rewritten_key(&self.key).encrypted(!self.remove));
        let is_unchanged = secret_key::unchanged_from(&text);
        writer.check_can_replace(&output, &is_unchanged)?;
        let key = secret_key::unlock(context, &file, &self.key)?;

        let passphrase = match &self.new_passphrase_file {
            Some(path) => Some(passphrase::new_from_file(path)?),
            None if self.remove => None,
            None => Some(passphrase::ask_for_new(&self.key, "use --new-passphrase-file or --remove")?),
        };
        let rewritten =
            progress::during("encrypting the key", || file.rewritten(&key, passphrase.as_deref().map(String::as_str)))?;
        Ok(writer.replace(&output, &rewritten, &is_unchanged)?)
    }
}
