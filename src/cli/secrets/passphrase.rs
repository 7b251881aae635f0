//! Getting a passphrase from a file, the environment or the user.

use std::env::{self, VarError};
use std::io::{self, IsTerminal};
use std::path::Path;

use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::{print, prompt};
use crate::encoding::text::Shown;
use crate::files::disk::Limit;
use crate::{Code, Zeroizing};

pub type Passphrase = Zeroizing<String>;

pub(super) const VARIABLE: &str = "QTESLA_PASSPHRASE";
const WITHOUT_TERMINAL: &str = "set QTESLA_PASSPHRASE or use --passphrase-file";
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// What to try on the key called `name`: the passphrase, and each other way in which the same
/// input may have been read when the key was locked.
pub fn candidates_for(context: &Context, name: &Path) -> Outcome<Vec<Passphrase>> {
    let (mut readings, source) = if let Some(path) = &context.passphrase_file {
        let text = read_file(path)?;
        (readings_of(first_line(&text), &text), "the first line")
    } else if let Some(text) = read_variable()? {
        (readings_of(trimmed(&text), &text), VARIABLE)
    } else {
        let prompt = format!("Passphrase for {}: ", Shown(name).to_string().escape_debug());
        (readings_of_typed(&ask(&prompt, WITHOUT_TERMINAL).about(name)?), "the input")
    };
    readings.retain(|reading| !reading.is_empty());
    readings.dedup();
    if readings.is_empty() { Err(empty(source)) } else { Ok(readings) }
}

/// For a new key without a passphrase, where one was at hand.
pub fn note_if_unused() {
    if env::var_os(VARIABLE).is_some_and(|text| !text.is_empty()) {
        print::note(format_args!(
            "qtesla: note: the key is not encrypted, because {VARIABLE} is used only with --encrypt"
        ));
    }
}

/// The passphrase for a key that is being made, if it is to have one.
pub fn for_new_key(context: &Context, encrypt: bool) -> Outcome<Option<Passphrase>> {
    match (&context.passphrase_file, encrypt) {
        (None, false) => Ok(None),
        (Some(_), false) => Err(Failure::usage("--passphrase-file is given, but the key would be written unencrypted")
            .with_hint("add --encrypt")),
        (Some(path), true) => new_from_file(path).map(Some),
        (None, true) => match read_variable()? {
            Some(text) => not_empty(trimmed(&text), VARIABLE).map(Some),
            None => ask_twice(WITHOUT_TERMINAL).map(Some),
        },
    }
}

pub fn new_from_file(path: &Path) -> Outcome<Passphrase> {
    let text = read_file(path)?;
    match mistaken_file(path, &text) {
        Some(failure) => Err(failure),
        None => Ok(first_line(&text).to_string().into()),
    }
}

/// Says so if `--passphrase-file` names one of our own files, whose first line everybody knows.
pub fn explain_wrong(context: &Context, failure: Failure, candidates: &[Passphrase]) -> Failure {
    let Some(path) = &context.passphrase_file else { return failure };
    candidates.iter().find_map(|text| mistaken_file(path, text)).unwrap_or(failure)
}

fn mistaken_file(path: &Path, text: &str) -> Option<Failure> {
    let kind = *FileKind::all_of(text.as_bytes()).first().filter(|_| text.starts_with("-----"))?;
    Some(Failure::malformed(format_args!("{}, but a passphrase is needed", kind.said_of(path))))
}

pub fn ask_twice(without_terminal: &str) -> Outcome<Passphrase> {
    let typed = ask("New passphrase: ", without_terminal)?;
    let text = str::from_utf8(&typed).map_err(|_| {
        Failure::malformed("the passphrase is not UTF-8").with_hint("set the terminal to UTF-8, or use only ASCII")
    })?;
    if text.contains(|c: char| c.is_control() && c != '\t') {
        return Err(Failure::malformed("the passphrase contains a control character, perhaps from an arrow key"));
    }
    let passphrase = not_empty(text, "the input")?;
    match ask("Enter it again: ", without_terminal)? == typed {
        true => Ok(passphrase),
        false => Err(Failure::malformed("the two passphrases differ")),
    }
}

fn first_line(text: &str) -> &str {
    trimmed(text).split(LINE_ENDS).next().unwrap_or_default()
}

/// Without what a secret brings along when it is stored from a file.
fn trimmed(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(LINE_ENDS)
}

fn readings_of(likeliest: &str, text: &str) -> Vec<Passphrase> {
    let others = [first_line(text), trimmed(text), text].into_iter().filter(|other| *other != likeliest);
    [likeliest].into_iter().chain(others).map(|reading| reading.to_string().into()).collect()
}

/// `rpassword` asks on Windows, and did everywhere in the first release. It drops control
/// characters and replaces what is not UTF-8.
fn readings_of_typed(typed: &[u8]) -> Vec<Passphrase> {
    let text = str::from_utf8(typed).ok();
    let mut readings = Vec::from_iter(text.map(|text| text.to_string().into()));
    if text.is_none_or(|text| text.contains(char::is_control)) {
        // A broken character swallows up to three bytes after it.
        let config = rpassword::ConfigBuilder::new().input_data([typed, b"\n\n\n\n"].concat()).output_discard();
        readings.extend(rpassword::read_password_with_config(config.build()).map(Zeroizing::new));
    }
    readings
}

/// The text of a file whose first line can be a passphrase.
fn read_file(path: &Path) -> Outcome<Zeroizing<String>> {
    let bytes = place(path).read(Limit::new(1 << 16, "a passphrase file"))?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    let text = Zeroizing::new(text.into_owned());
    let line = not_empty(first_line(&text), "the first line").about(path)?;
    if line.contains('\0') || (is_damaged && line.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(Failure::malformed("the passphrase is not valid text").with_hint("save the file as UTF-8"))
            .about(path);
    }
    Ok(text)
}

fn read_variable() -> Outcome<Option<Zeroizing<String>>> {
    match env::var(VARIABLE) {
        Ok(text) => Ok(Some(text.into())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => Err(Failure::malformed(format_args!("{VARIABLE} is not UTF-8"))),
    }
}

fn ask(prompt: &str, without_terminal: &str) -> Outcome<Zeroizing<Vec<u8>>> {
    let cannot_ask = |cause: &dyn std::fmt::Display| {
        Failure::new(Code::Unreadable, format_args!("a passphrase is needed, but {cause}")).with_hint(without_terminal)
    };
    if !io::stderr().is_terminal() {
        return Err(cannot_ask(&"there is no terminal to ask on"));
    }
    prompt::ask(prompt).map_err(|error| cannot_ask(&format_args!("asking failed: {error}")))
}

fn not_empty(passphrase: &str, source: &str) -> Outcome<Passphrase> {
    if passphrase.is_empty() { Err(empty(source)) } else { Ok(passphrase.to_string().into()) }
}

fn empty(source: &str) -> Failure {
    Failure::malformed(format_args!("{source} is empty, but an empty passphrase is not allowed"))
}
