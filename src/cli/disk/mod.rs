//! From the arguments to the library's places, and telling what a file in the wrong place is.

pub mod allow;
pub mod file_kind;
pub mod operands;
pub mod outputs;
pub mod paths;
pub mod selection;
pub mod trust;
#[cfg(windows)]
pub mod wildcards;
