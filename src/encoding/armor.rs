//! Blocks of base64 between `-----BEGIN LABEL-----` and `-----END LABEL-----`, within any text.

use std::ops::Range;

use zeroize::Zeroizing;

use super::{Malformed, Secrecy, base64};
use crate::secret::{Buffer, declassify_bytes};

const DASHES: &str = "-----";
const LINE_BYTES: usize = 48;
/// Text between dashes that is longer than this is no marker.
const LONGEST_MARKER: usize = 80;

/// One block, with LF line ends. It is allocated once, so no copy of a secret is left behind.
pub(crate) fn encode(label: &str, body: &[u8], secrecy: Secrecy) -> String {
    let mut text = String::with_capacity(2 * (label.len() + 20) + 65 * body.len().div_ceil(LINE_BYTES));
    text.extend([DASHES, "BEGIN ", label, DASHES, "\n"]);
    for line in body.chunks(LINE_BYTES) {
        base64::encode_line(line, secrecy, &mut text);
        text.push('\n');
    }
    text.extend([DASHES, "END ", label, DASHES, "\n"]);
    text
}

/// White space, or a byte-order mark that joining two files has left in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// How many digits a layout starts with. Public keys are long, so it takes 16 at a time.
fn leading_digits(layout: &[u8]) -> usize {
    let whole = 16 * layout.as_chunks().0.iter().take_while(|&&run| run == [b'A'; 16]).count();
    whole + layout[whole..].iter().take_while(|&&byte| byte == b'A').count()
}

/// A text and the markers in it.
pub(crate) struct Document {
    text: Zeroizing<String>,
    /// The text with every base64 digit replaced by `A`. Searching this cannot leak a secret.
    layout: String,
    markers: Vec<Marker>,
}

struct Marker {
    begins: bool,
    /// In upper case, with single spaces.
    label: String,
    span: Range<usize>,
    commented_out: bool,
}

/// Where a block is: with its markers, and between them.
pub(crate) struct Block {
    pub(crate) span: Range<usize>,
    inside: Range<usize>,
}

impl Document {
    /// Takes UTF-8, or UTF-16 with a byte-order mark.
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let text = Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned());
        let hide = |byte: u8| byte ^ ((byte ^ b'A') & base64::digit(byte).1);
        let layout: Vec<u8> = text.bytes().map(hide).collect();
        // Where the digits are says nothing about which they are.
        declassify_bytes(&layout);
        let layout = String::from_utf8(layout).expect("ASCII was replaced by ASCII");
        let mut document = Self { text, layout, markers: Vec::new() };
        document.find_markers();
        document
    }

    pub(crate) fn text(&self) -> &[u8] {
        self.text.as_bytes()
    }

    /// The labels of the blocks that begin, and whether each is commented out.
    pub(crate) fn labels(&self) -> impl Iterator<Item = (&str, bool)> {
        self.markers.iter().filter(|marker| marker.begins).map(|marker| (marker.label.as_str(), marker.commented_out))
    }

    /// The blocks with this label that are not commented out.
    pub(crate) fn blocks(&self, label: &str) -> Result<Vec<Block>, Malformed> {
        let mut blocks = Vec::new();
        for (i, begin) in self.markers.iter().enumerate() {
            if !begin.begins || begin.commented_out || begin.label != label {
                continue;
            }
            let Some(end) = self.markers.get(i + 1).filter(|end| !end.begins && end.label == label) else {
                let line = self.line_at(begin.span.start);
                return Err(Malformed(format!(
                    "no whole block was found from line {line} on: the {label} has no end marker, so it may be cut short"
                )));
            };
            blocks.push(Block { span: begin.span.start..end.span.end, inside: begin.span.end..end.span.start });
        }
        Ok(blocks)
    }

    /// Whether there is nothing but white space around `blocks`.
    pub(crate) fn holds_only(&self, blocks: &[Block]) -> bool {
        let starts = std::iter::once(0).chain(blocks.iter().map(|block| block.span.end));
        let ends = blocks.iter().map(|block| block.span.start).chain([self.layout.len()]);
        starts.zip(ends).all(|(start, end)| self.layout[start..end].chars().all(is_blank))
    }

    pub(crate) fn decode(&self, block: &Block, secrecy: Secrecy) -> Result<Buffer<u8>, Malformed> {
        let mut digits = Buffer::new(block.inside.len());
        let (mut count, mut padding, mut at) = (0, 0, block.inside.start);
        while let Some(next) = self.layout[at..block.inside.end].chars().next() {
            let mut length = next.len_utf8();
            if next == 'A' && padding == 0 {
                length = leading_digits(&self.layout.as_bytes()[at..block.inside.end]);
                digits[count..count + length].copy_from_slice(&self.text()[at..at + length]);
                count += length;
            } else if next == '=' {
                padding += 1;
            } else if !is_blank(next) {
                let found = if next == 'A' {
                    "base64 after its padding".into()
                } else {
                    format!("{next:?}, which is not base64")
                };
                return Err(Malformed(format!("line {} has {found}", self.line_at(at))));
            }
            at += length;
        }
        base64::decode(&digits[..count], padding, secrecy).ok_or_else(|| {
            let line = self.line_at(block.span.start);
            Malformed(format!(
                "the block at line {line} is not canonical base64: characters were lost, added or changed"
            ))
        })
    }

    fn line_at(&self, at: usize) -> usize {
        1 + self.layout[..at].matches('\n').count()
    }

    fn find_markers(&mut self) {
        // The first character of the current line that is not blank, as far as `seen`.
        let (mut first_on_line, mut seen) = (None, 0);
        let mut at = 0;
        while let Some(offset) = self.layout[at..].find('-') {
            let start = at + offset;
            at = start + self.layout[start..].bytes().take_while(|&byte| byte == b'-').count();
            let Some((begins, label, end)) = (at - start >= DASHES.len()).then(|| self.marker_from(at)).flatten()
            else {
                continue;
            };
            let mut unseen = &self.layout[seen..at];
            if let Some((_, line)) = unseen.rsplit_once(['\n', '\r']) {
                (first_on_line, unseen) = (None, line);
            }
            first_on_line = first_on_line.or_else(|| unseen.chars().find(|&c| !is_blank(c)));
            self.markers.push(Marker {
                begins,
                label,
                span: at - DASHES.len()..end,
                commented_out: first_on_line == Some('#'),
            });
            (seen, at) = (at, end);
        }
    }

    /// Reads `BEGIN LABEL-----` or `END LABEL-----`, in any letter case and spacing.
    fn marker_from(&self, start: usize) -> Option<(bool, String, usize)> {
        let length = self.layout[start..].bytes().take(LONGEST_MARKER).position(|byte| byte == b'-')?;
        let end = start + length + DASHES.len();
        if self.layout.get(start + length..end) != Some(DASHES) {
            return None;
        }
        let words = String::from_utf8_lossy(&self.text()[start..start + length]).to_ascii_uppercase();
        let mut words = words.split(is_blank).filter(|word| !word.is_empty());
        let begins = match words.next()? {
            "BEGIN" => true,
            "END" => false,
            _ => return None,
        };
        Some((begins, words.collect::<Vec<_>>().join(" "), end))
    }
}
