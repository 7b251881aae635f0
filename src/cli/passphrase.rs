//! Getting a passphrase from a file, the environment or the user.

use std::env::{self, VarError};
use std::io::{self, IsTerminal};
use std::path::Path;

use qtesla::Zeroizing;

use super::arguments::Context;
use super::failure::{About, Failure, Outcome};
use super::input::{self, Limit};
use super::print::Shown;

pub type Passphrase = Zeroizing<String>;

const VARIABLE: &str = "QTESLA_PASSPHRASE";
const WITHOUT_TERMINAL: &str = "set QTESLA_PASSPHRASE or use --passphrase-file";

/// The passphrase of the key called `name`.
pub fn of_key(context: &Context, name: &Path) -> Outcome<Passphrase> {
    let prompt = format!("Passphrase for {}: ", Shown(name).to_string().escape_debug());
    given(context).unwrap_or_else(|| ask(&prompt, WITHOUT_TERMINAL).about(name))
}

/// The passphrase for a key that is being made, if it is to have one.
pub fn for_new_key(context: &Context, encrypt: bool) -> Outcome<Option<Passphrase>> {
    if !encrypt && context.passphrase_file.is_some() {
        return Err(Failure::usage("--passphrase-file needs --encrypt here, or the key would be written unprotected"));
    }
    encrypt.then(|| given(context).unwrap_or_else(|| ask_twice(WITHOUT_TERMINAL))).transpose()
}

pub fn from_file(path: &Path) -> Outcome<Passphrase> {
    let bytes = input::read(path, Limit::PASSPHRASE)?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    let text = Zeroizing::new(text.into_owned());
    let line = text.split(['\n', '\r']).next().unwrap_or_default();
    if line.contains('\0') || (is_damaged && line.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(Failure::trouble("the passphrase is not text; save the file as UTF-8")).about(path);
    }
    not_empty(line.to_string(), "its first line").about(path)
}

pub fn ask_twice(without_terminal: &str) -> Outcome<Passphrase> {
    let passphrase = ask("New passphrase: ", without_terminal)?;
    match ask("The same again: ", without_terminal)? == passphrase {
        true => Ok(passphrase),
        false => Err(Failure::trouble("the two passphrases differ")),
    }
}

fn given(context: &Context) -> Option<Outcome<Passphrase>> {
    context.passphrase_file.as_deref().map(from_file).or_else(|| match env::var(VARIABLE) {
        Ok(passphrase) => Some(not_empty(passphrase, VARIABLE)),
        Err(VarError::NotUnicode(_)) => Some(Err(Failure::trouble(format_args!("{VARIABLE} is not UTF-8")))),
        Err(VarError::NotPresent) => None,
    })
}

fn ask(prompt: &str, without_terminal: &str) -> Outcome<Passphrase> {
    let cannot_ask = |cause: &dyn std::fmt::Display| {
        Failure::trouble(format_args!("a passphrase is needed, but {cause}")).with_remedy(without_terminal)
    };
    if !io::stderr().is_terminal() {
        return Err(cannot_ask(&"there is no terminal to ask on"));
    }
    let answer =
        rpassword::prompt_password(prompt).map_err(|error| cannot_ask(&format_args!("asking failed: {error}")))?;
    not_empty(answer, "the answer")
}

fn not_empty(passphrase: String, source: &str) -> Outcome<Passphrase> {
    match passphrase.is_empty() {
        true => Err(Failure::trouble(format_args!("{source} is empty, and a passphrase cannot be"))),
        false => Ok(Zeroizing::new(passphrase)),
    }
}
