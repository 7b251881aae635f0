//! The command line as help shows it. Arranging that takes time, so parsing does without it.

use clap::{Arg, Command, CommandFactory};

use super::arguments::Arguments;

const GROUPS: [(&str, &[&str]); 3] = [
    ("Signing and verifying", &["keygen", "sign", "verify", "manifest", "completions"]),
    ("Keys", &["pubkey", "inspect", "passwd", "import", "export"]),
    ("Benchmarks and research", &["params", "bench", "kat", "kex"]),
];

pub fn described() -> Command {
    described_from(Arguments::command())
}

pub fn described_from(mut command: Command) -> Command {
    command.build();
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}Options:\n{{options}}{{after-help}}",
        groups(&command)
    );
    command.help_template(template).mut_subcommands(without_idle_options)
}

fn groups(command: &Command) -> String {
    let line = |name: &&str| {
        let summary = command.find_subcommand(name).and_then(Command::get_about).expect("each has a summary");
        format!("  {name:<12} {summary}\n")
    };
    GROUPS.iter().map(|(title, names)| format!("{title}:\n{}\n", names.iter().map(line).collect::<String>())).collect()
}

/// A global option that does nothing in a command is accepted there, but not shown.
fn without_idle_options(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let unlocks = matches!(&*name, "keygen" | "sign" | "pubkey" | "passwd" | "import" | "export");
    let hide_if_idle = |option: Arg| match option.get_id().as_str() {
        "passphrase_file" if unlocks => in_short_help(option, "Read the passphrase from the first line of this file"),
        "passphrase_file" => option.hide(true),
        "backend" if name == "bench" => in_short_help(option, "CPU implementation to measure, or all to compare them"),
        "threads" if name == "bench" => in_short_help(option, "Let each operation use N threads [default: 1]"),
        "threads" => option.hide(!unlocks && !matches!(&*name, "verify" | "manifest")),
        "backend" => option.hide(matches!(&*name, "params" | "completions")),
        _ => option,
    };
    command.mut_args(hide_if_idle).mut_subcommands(without_idle_options)
}

/// For a global option that matters as much as the command's own.
fn in_short_help(option: Arg, help: &'static str) -> Arg {
    option.hide_short_help(false).help_heading(None).help(help)
}

#[test]
fn each_command_is_in_one_group() {
    let mut grouped: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
    let command = Arguments::command();
    let mut all: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
    grouped.sort();
    all.sort();
    assert_eq!(grouped, all);
}
