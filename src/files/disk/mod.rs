//! Paths, and reading and writing files without hanging on a pipe or losing data.

mod contents;
mod file_id;
mod input;
mod output;
pub(crate) mod paths;
mod pipe;
mod place;
mod shares;
mod stamp;
#[cfg(windows)]
mod windows;

pub(crate) use contents::Contents;
pub(super) use file_id::FileId;
pub(super) use input::Input;
pub(crate) use input::Limit;
pub(crate) use output::check_no_key_is_stranded;
#[cfg(unix)]
pub(crate) use output::pause_writing;
pub(super) use output::{Body, Transaction, is_temporary, is_temporary_of};
pub(crate) use output::{Notice, Output, Writer};
pub(crate) use place::{Companion, Place};
pub(super) use shares::Share;
pub(crate) use stamp::{FileStamp, Stamped, changed_while_read};
