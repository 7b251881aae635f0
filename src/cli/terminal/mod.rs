//! What the user sees and types: results, warnings, progress, prompts and signals.

pub mod child;
pub mod print;
#[cfg(unix)]
mod processes;
pub mod progress;
pub mod prompt;
pub mod signals;
pub mod table;
pub mod tally;
pub mod text;
pub mod warnings;
