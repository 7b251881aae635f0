//! The escapes that JSON and secret stores leave in a text, such as `\n` for each line end.

use crate::secret::declassify;

/// `layout` with white space in the place of each escape, or `None` if it has none. It is `text`,
/// or a copy in which the digits are hidden.
pub(super) fn without_escapes(text: &str, layout: &str) -> Option<String> {
    memchr::memchr(b'\\', layout.as_bytes())?;
    // Elsewhere an escape ends no line, or `# C:\new -----BEGIN` would not be commented out.
    let is_escaped_throughout = layout.contains("-----\\") && !layout.trim().contains(['\n', '\r']);
    let line_end = if is_escaped_throughout { b'\n' } else { b' ' };

    let mut bytes = layout.as_bytes().to_vec();
    for (at, _) in layout.match_indices('\\') {
        // Which escape it is belongs to the layout.
        let is_followed_by = |letter| text.as_bytes().get(at + 1).is_some_and(|&next| declassify(next == letter));
        if is_followed_by(b'n') {
            bytes[at..at + 2].copy_from_slice(&[b' ', line_end]);
        } else if is_followed_by(b'r') || is_followed_by(b't') {
            bytes[at..at + 2].fill(b' ');
        } else if is_followed_by(b'/') {
            bytes[at] = b' ';
        }
    }
    Some(String::from_utf8(bytes).expect("ASCII was replaced by ASCII"))
}
