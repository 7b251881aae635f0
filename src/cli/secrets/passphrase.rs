//! Getting a passphrase from a file, the environment or the user.

use std::env::{self, VarError};
use std::io::{self, IsTerminal};
use std::path::Path;

use clap::Args;

use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::print;
use crate::cli::terminal::prompt::Turn;
use crate::encoding::text::Shown;
use crate::files::disk::Limit;
use crate::files::format::wrong_passphrase;
use crate::{Code, Zeroizing};

pub type Passphrase = Zeroizing<String>;

pub(super) const VARIABLE: &str = "QTESLA_PASSPHRASE";
const WITHOUT_TERMINAL: &str = "set QTESLA_PASSPHRASE or use --passphrase-file";
const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// How often a person may type the passphrase of a key.
const TRIES: usize = 3;

/// Calls `open` with the passphrase of the key called `name`.
pub fn open<T>(context: &Context, name: &Path, open: impl Fn(&str) -> crate::Result<T>) -> Outcome<T> {
    let wrong = || Failure::from(wrong_passphrase().in_file(name));
    // The same input may have been read in another way when the key was locked.
    let try_all = |mut readings: Vec<Passphrase>, source: &str| {
        readings.retain(|reading| !reading.is_empty());
        readings.dedup();
        if readings.is_empty() {
            return Err(empty(source));
        }
        let mut results = readings.iter().map(|reading| open(reading));
        results.find(|result| !result.as_ref().is_err_and(crate::Error::is_wrong_passphrase)).transpose().about(name)
    };

    if let Some(path) = &context.passphrase_file {
        let text = read_file(path)?;
        let opened = try_all(readings_of(first_line(&text), &text), "the first line")?;
        return opened.ok_or_else(|| mistaken_file(path, &text).unwrap_or_else(wrong));
    }
    if let Some(text) = read_variable()? {
        return try_all(readings_of(trimmed(&text), &text), VARIABLE)?.ok_or_else(wrong);
    }
    let prompt = Prompt::open(WITHOUT_TERMINAL).about(name)?;
    let question = format!("Passphrase for {}: ", Shown(name).to_string().escape_debug());
    for tries in 0..TRIES {
        let typed = prompt.ask(if tries == 0 { &question } else { "Wrong passphrase. Try again: " }).about(name)?;
        if let Some(opened) = try_all(readings_of_typed(&typed), "the input")? {
            return Ok(opened);
        }
    }
    Err(wrong())
}

/// Whether a new secret key gets a passphrase.
#[derive(Args)]
pub struct NewKeyOptions {
    /// Require a passphrase for the secret key, and fail without one
    #[arg(long)]
    pub encrypt: bool,

    /// Do not ask for a passphrase, and ignore QTESLA_PASSPHRASE
    #[arg(long, conflicts_with = "encrypt")]
    no_passphrase: bool,
}

impl NewKeyOptions {
    /// The passphrase for the key that will be stored at `path`, if it is to have one.
    pub fn passphrase(&self, context: &Context, path: &Path) -> Outcome<Option<Passphrase>> {
        match (&context.passphrase_file, self.no_passphrase) {
            (Some(_), true) => return Err(Failure::usage("--no-passphrase cannot be used with --passphrase-file")),
            (Some(file), false) => return new_from_file(file).map(Some),
            (None, true) => return Ok(None),
            (None, false) => {}
        }
        let has_person = io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal();
        match read_variable()? {
            Some(text) if self.encrypt || !text.is_empty() => not_empty(trimmed(&text), VARIABLE).map(Some),
            _ if self.encrypt => ask_for_new(path, WITHOUT_TERMINAL).map(Some),
            _ if has_person => {
                let prompt = Prompt::open("set QTESLA_PASSPHRASE, or add --no-passphrase")?;
                prompt.ask_twice(&format!("{} (empty for none): ", question_about_new(path)))
            }
            _ => Ok(None),
        }
    }

    /// The variable may have been set for another key, so its use must not go unnoticed.
    pub fn note_if_variable_was_used(&self, context: &Context) {
        let is_set = env::var_os(VARIABLE).is_some_and(|text| !text.is_empty());
        if is_set && !self.encrypt && !self.no_passphrase && context.passphrase_file.is_none() {
            print::note(format_args!("qtesla: note: the key is encrypted with the passphrase in {VARIABLE}"));
        }
    }
}

pub fn new_from_file(path: &Path) -> Outcome<Passphrase> {
    let text = read_file(path)?;
    if let Some(failure) = mistaken_file(path, &text) {
        return Err(failure);
    }
    // The first line of JSON or YAML is easy to guess.
    if text.split(LINE_ENDS).skip(1).any(|line| !line.trim().is_empty()) {
        let failure = Failure::malformed("the file has several lines, but a new passphrase must be its only one");
        return Err(failure.with_hint("save the passphrase alone in a file")).about(path);
    }
    Ok(first_line(&text).to_string().into())
}

/// Says so if `path` is one of our own files, whose first line everybody knows.
fn mistaken_file(path: &Path, text: &str) -> Option<Failure> {
    let kind = *FileKind::all_of(text.as_bytes()).first().filter(|_| text.starts_with("-----"))?;
    Some(Failure::malformed(format_args!("{}, but a passphrase is needed", kind.said_of(path))))
}

pub fn ask_for_new(key: &Path, without_terminal: &str) -> Outcome<Passphrase> {
    let question = format!("{}: ", question_about_new(key));
    Prompt::open(without_terminal)?.ask_twice(&question)?.ok_or_else(|| empty("the input"))
}

fn question_about_new(key: &Path) -> String {
    format!("New passphrase for {}", Shown(key).to_string().escape_debug())
}

/// The terminal, for questions that belong together.
struct Prompt<'a> {
    turn: Turn,
    /// What to do if asking is not possible.
    hint: &'a str,
}

impl<'a> Prompt<'a> {
    fn open(hint: &'a str) -> Outcome<Self> {
        if !io::stderr().is_terminal() {
            return Err(cannot_ask("there is no terminal to ask on", hint));
        }
        Ok(Self { turn: Turn::wait().map_err(|error| cannot_ask(error, hint))?, hint })
    }

    fn ask(&self, question: &str) -> Outcome<Zeroizing<Vec<u8>>> {
        self.turn.ask(question).map_err(|error| cannot_ask(format_args!("asking failed: {error}"), self.hint))
    }

    /// `None` if the first answer is empty.
    fn ask_twice(&self, question: &str) -> Outcome<Option<Passphrase>> {
        let typed = self.ask(question)?;
        let text = str::from_utf8(&typed).map_err(|_| {
            Failure::malformed("the passphrase is not UTF-8").with_hint("set the terminal to UTF-8, or use only ASCII")
        })?;
        if text.contains(|c: char| c.is_control() && c != '\t') {
            return Err(Failure::malformed("the passphrase contains a control character, perhaps from an arrow key"));
        }
        if text.is_empty() {
            return Ok(None);
        }
        match self.ask("Enter it again: ")? == typed {
            true => Ok(Some(text.to_string().into())),
            false => Err(Failure::malformed("the two passphrases differ")),
        }
    }
}

fn cannot_ask(cause: impl std::fmt::Display, hint: &str) -> Failure {
    Failure::new(Code::Unreadable, format_args!("a passphrase is needed, but {cause}")).with_hint(hint)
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

fn not_empty(passphrase: &str, source: &str) -> Outcome<Passphrase> {
    if passphrase.is_empty() { Err(empty(source)) } else { Ok(passphrase.to_string().into()) }
}

fn empty(source: &str) -> Failure {
    Failure::malformed(format_args!("{source} is empty, but an empty passphrase is not allowed"))
}
