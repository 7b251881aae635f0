//! Folders, which `sign`, `manifest` and `verify` read in the same way.

mod basics;
mod exclude;
mod follow_links;
mod manifest_text;
