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

pub use checksums::{ChecksumList, MAX_LIST_BYTES};
pub(crate) use hidden::HiddenCharacter;
pub use hidden::is_obeyed_by_terminals;
pub use kind::ListKind;
pub use listing::{ListedFile, Listing};
pub use manifest::{Manifest, Merger};
