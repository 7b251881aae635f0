//! The two files that `keygen` and `import` write.

use std::path::{Path, PathBuf};

use crate::cli::context::Context;
use crate::cli::disk::outputs;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::passphrase::{NewKeyOptions, Passphrase};
use crate::cli::terminal::{print, progress, warnings};
use crate::encoding::text::Shown;
use crate::files::disk::{Limit, Output, Place, Writer};
use crate::files::format::{SignerKey, inspect};
use crate::{Kind, SigningKey, VerifyingKey};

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
        let (secret, public) = (stem.with_added_extension("key"), stem.with_added_extension("pub"));
        outputs::check_differ(&[
            ("the secret key", Place::from(&secret)),
            ("the public key", Place::from(&public)),
            ("the fingerprint", Place::standard_stream()),
        ])?;
        Ok(Self { secret, public })
    }

    /// Gets the passphrase, once it is clear that both files can be written. Files that already hold
    /// `known`, the key itself, are not in the way.
    pub fn prepare(
        &self,
        known: Option<&SigningKey>,
        options: &NewKeyOptions,
        context: &Context,
        writer: &Writer,
    ) -> Outcome<Option<Passphrase>> {
        let secret = known.map(|key| key.to_armor(None)).transpose()?.unwrap_or_default();
        let public = known.map(|key| key.verifying_key().to_armor()).unwrap_or_default();
        writer.check_can_write(&Output::only_copy(&self.secret), secret.as_bytes())?;
        writer.check_can_write(&Output::public(&self.public), public.as_bytes())?;
        options.passphrase(context, &self.secret)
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
        let first = Output::only_copy(&self.secret).encrypted(passphrase.is_some());
        writer.write(&[(&first, secret.as_bytes()), (&Output::public(&self.public), public.as_bytes())])?;
        let (secret, public) = (Shown(self.secret.as_path()), Shown(self.public.as_path()));
        print::on_terminal(format_args!("Wrote {secret} (keep it secret) and {public}"));
        announce(key.verifying_key())
    }

    pub fn write_public(&self, key: &VerifyingKey, writer: &Writer) -> Outcome {
        check_makes_a_pair(&self.public, key)?;
        writer.write(&[(&Output::public(&self.public), key.to_armor().as_bytes())])?;
        print::on_terminal(format_args!("Wrote {}", Shown(self.public.as_path())));
        announce(key)
    }

    /// Tells a person what to do with a new key.
    pub fn say_what_is_next(&self, key: &VerifyingKey) {
        let (secret, public) = (Shown(self.secret.as_path()), Shown(self.public.as_path()));
        print::on_terminal("");
        print::on_terminal(
            "The fingerprint identifies this key. Publish it, for example in your README. Users then run:",
        );
        if SignerKey::can_carry(key) {
            print::on_terminal(format_args!("  qtesla verify --fingerprint {} FILE", key.fingerprint()));
        } else {
            print::on_terminal(format_args!("  qtesla verify -p {public} --fingerprint {} FILE", key.fingerprint()));
        }
        print::on_terminal(format_args!(
            "{secret} is all that you need to back up, besides any passphrase. Keep it out of Git."
        ));
    }
}

/// Fails if writing `key` to `NAME.pub` would put it beside a `NAME.key` that holds another key.
pub fn check_makes_a_pair(public: &Path, key: &VerifyingKey) -> Outcome {
    let secret = public.with_extension("key");
    if public.extension().is_none_or(|ending| ending != "pub") || !secret.is_file() {
        return Ok(());
    }
    // Another program's key of that name is no part of a pair.
    let mut blocks = inspect(Place::from(&secret).read(Limit::KEY_OR_SIGNATURE)?).unwrap_or_default();
    blocks.retain(|block| block.kind == Kind::SecretKey);
    if blocks.is_empty() || blocks.iter().any(|block| block.fingerprint == key.fingerprint()) {
        return Ok(());
    }
    let problem = format!("{} holds another key, so the two files would not be a pair", Shown(secret.as_path()));
    Err(crate::Error::refused_write(problem).with_hint("choose another name")).about(public)
}

fn announce(key: &VerifyingKey) -> Outcome {
    warnings::on_making(key.algorithm());
    print::line(key.fingerprint())
}
