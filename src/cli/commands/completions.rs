use clap::Args;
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
    pub fn run(self, mut definition: clap::Command) -> Outcome {
        // Into memory first, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "qtesla", &mut script);
        print::result(&script)
    }
}
