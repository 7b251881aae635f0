//! `--help` and `completions`.

use crate::sandbox::{Sandbox, program};

/// An option that a hint names, although `-h` shows it for none of the commands in `script`. The sandbox
/// checks this after every run.
pub fn option_that_a_hint_hides(script: &str, stderr: &str) -> Option<String> {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '-');
    // A hint may also show a whole other command.
    let is_about_this_command = |hint: &&str| !["qtesla ", "openssl ", "git "].iter().any(|other| hint.contains(other));
    let hints = stderr.lines().filter_map(|line| line.strip_prefix("qtesla: hint: ")).filter(is_about_this_command);
    let mut options = hints.flat_map(words).filter(|word| word.len() > 2 && word.starts_with("--")).peekable();
    options.peek()?;

    let mut shown = String::new();
    for page in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/man")).unwrap() {
        let page = page.unwrap().file_name().into_string().unwrap();
        let command = Vec::from_iter(page.trim_end_matches(".1").split('-').skip(1));
        if !command.is_empty() && script.contains(&format!("qtesla {}", command.join(" "))) {
            let help = std::process::Command::new(program()).args(command).arg("-h").output().unwrap();
            shown += &String::from_utf8(help.stdout).unwrap();
        }
    }
    let is_hidden =
        |option: &&str| !shown.is_empty() && !shown.contains(option) && !words(script).any(|it| it == *option);
    options.find(is_hidden).map(String::from)
}

#[test]
fn check_of_hints_notices_an_option_of_another_command() {
    let hidden = |script| option_that_a_hint_hides(script, "qtesla: hint: use --name or --any-name\n");
    assert_eq!([hidden("qtesla sign a"), hidden("qtesla verify a")], [Some("--any-name".into()), None]);
}

#[test]
fn short_help_fits_30_lines_of_100_columns_and_no_example_wraps() {
    let s = Sandbox::empty();
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/man")).unwrap();
    for page in pages.map(|page| page.unwrap().file_name().into_string().unwrap()) {
        let command = page.trim_end_matches(".1").replace('-', " ");
        let [short, long, wide] = ["100 -h", "100 --help", "1000 --help"]
            .map(|how| s.ok(&format!("COLUMNS={}", how.replace(' ', &format!(" {command} ")))).stdout);
        assert!(short.lines().count() <= 30 && short.lines().all(|line| line.chars().count() <= 100), "{short}");
        let examples = |help: &str| help.split_once("Examples:").unwrap().1.to_string();
        assert!(examples(&long) == examples(&wide) && long.lines().all(|line| line.chars().count() <= 100), "{long}");
    }
    assert!(s.ok("qtesla -h").stdout.contains("Signing and verifying:\n  keygen"));
}

#[test]
fn idle_global_option_is_accepted_but_not_shown() {
    let s = Sandbox::empty();
    s.ok("qtesla params --threads 2 --backend portable --passphrase-file x; qtesla params --help; qtesla help params")
        .never_shows("--threads")
        .never_shows("--backend");
    assert!(s.ok("qtesla verify --help").never_shows("--passphrase-file").stdout.contains("--threads"));
}

#[test]
fn bash_completes_commands_and_options() {
    let complete = "source <(qtesla completions bash); COMP_WORDS=(qtesla verify --thres); COMP_CWORD=2";
    Sandbox::empty()
        .ok(&format!("{complete}; _qtesla qtesla --thres verify; echo ${{COMPREPLY[@]}}"))
        .prints("--threshold\n");
}

#[test]
fn help_of_each_command_has_an_example_of_it() {
    let s = Sandbox::empty();
    for command in "keygen,sign,verify,pubkey,inspect,passwd,import,export,params,bench,kat,kex offer,kex accept,kex finish,completions".split(',') {
        assert!(s.ok(&format!("qtesla {command} --help")).stdout.contains(&format!("Examples:\n  qtesla {command}")), "{command}");
    }
}

/// With `filenames`, bash ends a folder with a slash, and quotes a space.
#[test]
fn bash_completes_the_value_of_an_option_as_a_path() {
    let s = Sandbox::empty();
    for words in ["sign -k", "sign --manifest", "verify --public-key", "passwd --passphrase-file", "kex offer --state"]
    {
        s.ok(&format!(
            "mkdir -p 'keys 1'; source <(qtesla completions bash); compopt() {{ echo \"$@\"; }}
             COMP_WORDS=(qtesla {words} ke); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _qtesla qtesla ke ${{COMP_WORDS[-2]}}; printf '%s\\n' \"${{COMPREPLY[@]}}\""
        ))
        .prints("-o filenames\nkeys 1\n");
    }
}
