//! From the arguments to the library's places, and telling what a file in the wrong place is.

pub mod file_kind;
pub mod operands;
pub mod paths;
mod patterns;
pub mod selection;
pub mod trusted_keys;
