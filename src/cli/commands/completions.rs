use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;

use crate::cli::failure::Outcome;
use crate::cli::terminal::print;

/// Print a shell completion script
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla completions bash > ~/.local/share/bash-completion/completions/qtesla
  qtesla completions fish > ~/.config/fish/completions/qtesla.fish")]
pub struct Completions {
    /// The shell that will use the script
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut definition: Command) -> Outcome {
        if self.shell == Shell::Bash {
            definition = with_file_hints(definition);
        }
        // Into memory first, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "qtesla", &mut script);
        print::result(&script)
    }
}

/// Only with this hint does bash treat a value as a path: it quotes spaces, and ends a folder with a slash.
fn with_file_hints(command: Command) -> Command {
    let as_file = |option: Arg| match option.get_value_hint() {
        ValueHint::AnyPath => option.value_hint(ValueHint::FilePath),
        _ => option,
    };
    command.mut_args(as_file).mut_subcommands(with_file_hints)
}
