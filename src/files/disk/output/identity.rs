//! Which outputs are the same file, so that one would be lost or mixed into the other.

use std::ffi::OsString;
use std::io;

use crate::files::disk::{FileId, Place, paths};

#[derive(PartialEq)]
enum Identity {
    Existing(FileId),
    /// A name in a folder, under which there is nothing yet.
    Free(FileId, OsString),
}

impl Place {
    /// Whether writing to both would reach one file, pipe or terminal, however each is spelled.
    pub(crate) fn is_same_output(&self, other: &Self) -> bool {
        if self.is_standard_stream() && other.is_standard_stream() {
            return true;
        }
        // What is thrown away is in nobody's way.
        let is_discarded =
            |ours: &Identity| FileId::of("/dev/null".as_ref()).map(Identity::Existing).as_ref() == Some(ours);
        self.identity().is_some_and(|ours| other.identity().as_ref() == Some(&ours) && !is_discarded(&ours))
    }

    fn identity(&self) -> Option<Identity> {
        if self.is_standard_stream() {
            return FileId::of_stream(io::stdout()).ok().map(Identity::Existing);
        }
        if let Some(file) = FileId::of(self.path()) {
            return Some(Identity::Existing(file));
        }
        let path = paths::behind_links(self.path());
        let name = path.file_name()?;
        let name = if cfg!(windows) { name.to_string_lossy().to_lowercase().into() } else { name.into() };
        Some(Identity::Free(FileId::of(paths::folder_of(&path))?, name))
    }
}
