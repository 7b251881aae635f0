//! Manifests and checksum lists, and finding a file in one. Nothing here says whom to trust.

mod checksums;
mod components;
mod hidden;
pub(super) mod hints;
mod kind;
mod lines;
mod listing;
pub(crate) mod manifest;
pub(crate) mod mismatch;

pub(crate) use checksums::ChecksumList;
pub use checksums::MAX_LIST_BYTES;
pub(crate) use hidden::{HiddenCharacter, is_obeyed_by_terminals};
pub(crate) use kind::ListKind;
pub(crate) use listing::{ListedFile, Listing};
pub(crate) use manifest::{Manifest, Merger};
