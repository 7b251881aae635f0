//! What holds for the input of every command.

mod damaged;
mod growth;
mod limits;
mod pipes;
mod saved_forms;
mod wrong_kind;
