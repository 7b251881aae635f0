//! The man pages, generated from the argument definitions.
//! `UPDATE_MAN=1 cargo test --lib man_pages` writes them anew.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::arguments::{Arguments, EXIT_STATUSES};
use super::help;

const ENVIRONMENT: &str = "\
Environment:
  QTESLA_SECRET_KEY  The text of the secret key, for sign and pubkey without -k.
  QTESLA_PASSPHRASE  The passphrase, unless --passphrase-file is given.
  QTESLA_MESSAGE     Set for the --signer command: the path of the message to sign.
  QTESLA_BACKEND     The default for --backend.
  SOURCE_DATE_EPOCH  With sign --deterministic, the time to sign, in seconds since 1970.";

fn add_pages(command: &Command, pages: &mut BTreeMap<String, String>) {
    let help =
        command.get_after_long_help().or(command.get_after_help()).expect("every command has examples").to_string();
    let examples = help.split("\n\n").next().unwrap();
    assert!(examples.starts_with("Examples:\n") && examples.contains("qtesla "), "{examples}");

    let man = Man::new(command.clone().after_help(None).after_long_help(None)).source("qtesla");
    let mut page = Vec::new();
    man.render(&mut page).unwrap();
    let mut sections = Roff::new();
    for section in [examples, ENVIRONMENT, EXIT_STATUSES] {
        let (title, body) = section.split_once(":\n").unwrap();
        sections.control("SH", [title.to_uppercase().as_str()]).control("nf", []);
        for line in body.lines() {
            sections.text([roman(line.trim_start())]);
        }
        sections.control("fi", []);
    }
    pages.insert(man.get_filename(), String::from_utf8(page).unwrap() + &sections.to_roff());
    command.get_subcommands().for_each(|subcommand| add_pages(subcommand, pages));
}

#[test]
fn man_pages_are_current() {
    let command = help::described_from(Arguments::command().disable_help_subcommand(true));
    let mut pages = BTreeMap::new();
    add_pages(&command, &mut pages);

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("man");
    if std::env::var_os("UPDATE_MAN").is_some() {
        pages.iter().for_each(|(name, page)| fs::write(folder.join(name), page).unwrap());
    }
    let read =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
    let stored: BTreeMap<_, _> = fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap())).collect();
    assert!(stored == pages, "man/ is out of date: run `UPDATE_MAN=1 cargo test --lib man_pages`");
}

#[test]
fn list_of_commands_has_the_summary_of_each() {
    let summaries = |command: &Command| -> Vec<_> {
        command.get_subcommands().map(|subcommand| subcommand.get_about().unwrap().to_string()).collect()
    };
    let mut command = Arguments::command().disable_help_subcommand(true);
    let listed = summaries(&command);
    command.build();
    assert_eq!(listed, summaries(&command));
}
