//! Paths, and reading and writing files without hanging on a pipe or losing data.

mod contents;
mod file_id;
mod input;
mod output;
pub(super) mod paths;
mod pipe;
mod place;
mod shares;
mod stamp;

pub use contents::Contents;
pub(super) use file_id::FileId;
pub(super) use input::Input;
pub use input::Limit;
pub(super) use output::{Body, Transaction, is_temporary_of, remove_leftovers};
pub use output::{Notice, Output, Writer, pause_writing};
pub use place::{Companion, Place};
pub(super) use shares::Share;
pub(crate) use stamp::{FileStamp, changed_while_read};
