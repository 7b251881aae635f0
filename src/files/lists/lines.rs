//! Reading a list a line at a time, so that it need not be in memory.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The text of `reader` as UTF-8. A byte-order mark can say that it is UTF-16.
pub(super) fn decoded(reader: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader))
}

/// Replaces `line` with the next line and its line end. It is false at the end of the text. Unlike
/// with `read_until` alone, a line that does not fit in memory is an error, and not an abort.
pub(super) fn read_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    const STEP: usize = 1 << 16;
    line.clear();
    loop {
        line.try_reserve(STEP)?;
        if text.take(STEP as u64).read_until(b'\n', line)? < STEP || line.ends_with(b"\n") {
            return Ok(!line.is_empty());
        }
    }
}

/// Up to `most` bytes of the first line that is neither empty nor a `#` comment.
pub(super) fn first_meaningful(text: &mut impl BufRead, most: u64) -> io::Result<Vec<u8>> {
    loop {
        let piece = match text.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            other => other?,
        };
        let blanks = piece.len() - piece.trim_ascii_start().len();
        if blanks > 0 {
            text.consume(blanks);
        } else if piece.starts_with(b"#") {
            text.skip_until(b'\n')?;
        } else {
            let mut line = Vec::new();
            return text.take(most).read_until(b'\n', &mut line).map(|_| line);
        }
    }
}
