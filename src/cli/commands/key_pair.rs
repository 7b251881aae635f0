//! The two files that `keygen` and `import` write.

use std::path::{Path, PathBuf};

use crate::cli::context::Context;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::passphrase::{self, Passphrase};
use crate::cli::terminal::{print, progress, warnings};
use crate::encoding::text::Shown;
use crate::files::disk::{Output, Writer};
use crate::{SigningKey, VerifyingKey};

pub struct KeyPairFiles {
    secret: PathBuf,
    public: PathBuf,
}

impl KeyPairFiles {
    pub fn named(name: &Path) -> Outcome<Self> {
        let ends_in_name =
            name.file_name().is_some_and(|last| name.as_os_str().as_encoded_bytes().ends_with(last.as_encoded_bytes()));
        if name.as_os_str() == "-" || !ends_in_name {
            return Err(Failure::usage("-o needs a name for the key files, not a folder or -")
                .with_hint("-o release writes release.key and release.pub"));
        }
        let has_ending = name.extension().is_some_and(|ending| ending == "key" || ending == "pub");
        let stem = if has_ending { name.with_extension("") } else { name.into() };
        Ok(Self { secret: stem.with_added_extension("key"), public: stem.with_added_extension("pub") })
    }

    pub fn check_are_free(&self, writer: &Writer) -> Outcome {
        writer.check_is_free(&Output::only_copy(&self.secret))?;
        Ok(writer.check_is_free(&Output::public(&self.public))?)
    }

    pub fn write_both(
        &self,
        key: &SigningKey,
        passphrase: Option<Passphrase>,
        context: &Context,
        writer: &Writer,
    ) -> Outcome {
        let lock = || key.to_armor(passphrase.as_deref().map(String::as_str));
        let secret = progress::during("encrypting the key", || context.wide_engine.run(lock))?;
        let public = key.verifying_key().to_armor();
        // The secret key goes first: after a kill between the two, `pubkey` can make the other.
        let (first, second) = (Output::only_copy(&self.secret), Output::public(&self.public));
        warnings::show(&writer.write(&[(&first, secret.as_bytes()), (&second, public.as_bytes())])?, false);
        if passphrase.is_none() {
            passphrase::note_if_unused();
        }
        let (secret, public) = (Shown(self.secret.as_path()), Shown(self.public.as_path()));
        print::on_terminal(format_args!("Wrote {secret} (keep it secret) and {public}"));
        announce(key.verifying_key())
    }

    pub fn write_public(&self, key: &VerifyingKey, writer: &Writer) -> Outcome {
        writer.write(&[(&Output::public(&self.public), key.to_armor().as_bytes())])?;
        print::on_terminal(format_args!("Wrote {}", Shown(self.public.as_path())));
        announce(key)
    }
}

fn announce(key: &VerifyingKey) -> Outcome {
    warnings::on_making(key.algorithm());
    print::line(key.fingerprint())
}
