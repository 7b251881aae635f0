//! The components of a path in a list.

#[derive(Clone, Copy)]
pub(super) enum Separators {
    Slash,
    SlashAndBackslash,
}

impl Separators {
    /// An empty one for the root, and then all but `.` and empty ones.
    pub(super) fn components(self, path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
        let separates = move |byte: &u8| *byte == b'/' || (*byte == b'\\' && matches!(self, Self::SlashAndBackslash));
        let root = path.first().is_some_and(separates).then_some(&b""[..]);
        root.into_iter().chain(path.split(separates).filter(|component| !matches!(*component, b"." | b"")))
    }
}
