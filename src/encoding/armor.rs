//! Blocks of base64 between `-----BEGIN LABEL-----` and `-----END LABEL-----`, within any text.

use std::borrow::Cow;
use std::ops::Range;

use super::escapes::without_escapes;
use super::{Malformed, Secrecy, base64};
use crate::secret::{Buffer, declassify_bytes, wipe};

const DASHES: &str = "-----";
const LINE_BYTES: usize = 48;
const LINE_DIGITS: usize = 64;
/// Text between dashes that is longer than this is no marker.
const LONGEST_MARKER: usize = 80;
const LONGEST_COMMENT: usize = 1024;
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// One block, with LF line ends. It is allocated once, so no copy of a secret is left behind.
pub(crate) fn encode(label: &str, body: &[u8], secrecy: Secrecy) -> String {
    let mut text = String::with_capacity(2 * (label.len() + 20) + 65 * body.len().div_ceil(LINE_BYTES));
    text.extend([DASHES, "BEGIN ", label, DASHES, "\n"]);
    for line in body.chunks(LINE_BYTES) {
        base64::encode(line, secrecy, &mut text);
        text.push('\n');
    }
    text.extend([DASHES, "END ", label, DASHES, "\n"]);
    text
}

/// White space, or a byte-order mark that joining two files has left in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// How many digits a layout starts with, up to a line of them. Public keys are long, so it tries a
/// whole line at once.
fn leading_digits(layout: &[u8]) -> usize {
    // A layout is public, so it needs no `digit_mask`, which takes three times the instructions.
    let is_digit = |byte: u8| (byte | 0x20).is_ascii_lowercase() | matches!(byte, b'/'..=b'9') | (byte == b'+');
    let is_all_digits = |line: &[u8; LINE_DIGITS]| line.iter().fold(true, |all, &byte| all & is_digit(byte));
    if layout.first_chunk().is_some_and(is_all_digits) {
        return LINE_DIGITS;
    }
    layout.iter().take_while(|&&byte| is_digit(byte)).count()
}

/// A text and the markers in it.
pub(crate) struct Document<'a> {
    text: Cow<'a, str>,
    secrecy: Secrecy,
    /// The text as it is searched, if that differs: with `A` for each digit of a secret, and with
    /// white space for each escape. Every byte keeps its place.
    layout: Option<String>,
    markers: Vec<Marker>,
}

impl Drop for Document<'_> {
    fn drop(&mut self) {
        // Also if it was taken for public, since a secret key is easily given in its place.
        if let Cow::Owned(text) = std::mem::take(&mut self.text) {
            wipe(&mut text.into_bytes());
        }
    }
}

struct Marker {
    begins: bool,
    /// In upper case, with single spaces.
    label: String,
    span: Range<usize>,
    commented_out: bool,
}

impl Marker {
    fn begins(&self, label: &str) -> bool {
        self.begins && self.is_labelled(label)
    }

    fn ends(&self, label: &str) -> bool {
        !self.begins && self.is_labelled(label)
    }

    fn is_labelled(&self, label: &str) -> bool {
        let is_letter = |byte: &u8| *byte != b' ';
        self.label.bytes().filter(is_letter).eq(label.bytes().filter(is_letter))
    }
}

/// Where a block is: with its markers, and between them.
pub(crate) struct Block {
    pub(crate) span: Range<usize>,
    inside: Range<usize>,
}

impl<'a> Document<'a> {
    /// For reading public blocks, out of UTF-8, or UTF-16 with a byte-order mark.
    pub(crate) fn public(bytes: &'a [u8]) -> Self {
        Self::new(encoding_rs::UTF_8.decode(bytes).0, Secrecy::Public, None)
    }

    /// The same for blocks that may be secret.
    pub(crate) fn secret(bytes: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
        let hidden: Vec<u8> = text.bytes().map(|byte| byte ^ ((byte ^ b'A') & base64::digit_mask(byte))).collect();
        // Where the digits are says nothing about which they are.
        declassify_bytes(&hidden);
        Self::new(text.into(), Secrecy::Secret, Some(String::from_utf8(hidden).expect("ASCII was replaced by ASCII")))
    }

    fn new(text: Cow<'a, str>, secrecy: Secrecy, hidden: Option<String>) -> Self {
        let layout = without_escapes(&text, hidden.as_deref().unwrap_or(&text)).or(hidden);
        let mut document = Self { text, secrecy, layout, markers: Vec::new() };
        document.markers = document.find_markers();
        document
    }

    pub(crate) fn layout(&self) -> &str {
        self.layout.as_deref().unwrap_or(&self.text)
    }

    pub(crate) fn text(&self) -> &[u8] {
        self.text.as_bytes()
    }

    /// The labels of the blocks that begin, and whether each is commented out.
    pub(crate) fn labels(&self) -> impl Iterator<Item = (&str, bool)> {
        self.markers.iter().filter(|marker| marker.begins).map(|marker| (marker.label.as_str(), marker.commented_out))
    }

    /// Whether a block with this label begins, and is not commented out.
    pub(crate) fn has_block(&self, label: &str) -> bool {
        self.markers.iter().any(|marker| marker.begins(label) && !marker.commented_out)
    }

    pub(crate) fn has_commented_out(&self, label: &str) -> bool {
        self.markers.iter().any(|marker| marker.begins(label) && marker.commented_out)
    }

    pub(crate) fn has_only_labels(&self, labels: &[&str]) -> bool {
        self.markers.iter().all(|marker| labels.iter().any(|label| marker.is_labelled(label)))
    }

    pub(crate) fn has_markers(&self) -> bool {
        !self.markers.is_empty()
    }

    /// Whether the first character that is not blank is this one, which is no base64 digit.
    pub(crate) fn starts_with(&self, first: char) -> bool {
        self.layout().trim_start_matches(is_blank).starts_with(first)
    }

    /// The blocks with this label that are not commented out.
    pub(crate) fn blocks(&self, label: &str) -> Result<Vec<Block>, Malformed> {
        let mut blocks = Vec::new();
        for (i, begin) in self.markers.iter().enumerate() {
            if !begin.begins(label) || begin.commented_out {
                continue;
            }
            let Some(end) = self.markers.get(i + 1).filter(|end| end.ends(label)) else {
                let line = self.line_at(begin.span.start);
                return Err(Malformed(format!(
                    "the {label} block at line {line} has no END line, so the file may be truncated"
                )));
            };
            blocks.push(Block { span: begin.span.start..end.span.end, inside: begin.span.end..end.span.start });
        }
        Ok(blocks)
    }

    /// The text of a `#` line directly above `block`, unless that is a commented-out marker.
    pub(crate) fn comment_above(&self, block: &Block) -> Option<&str> {
        let before = self.layout()[..block.span.start].trim_end_matches(|c| is_blank(c) && !LINE_ENDS.contains(&c));
        let before = before.strip_suffix("\r\n").or_else(|| before.strip_suffix(LINE_ENDS))?;
        let (above, line) = before.split_at(before.ceil_char_boundary(before.len().saturating_sub(LONGEST_COMMENT)));
        let line = line.rsplit_once(LINE_ENDS).map(|(_, line)| line).or(above.is_empty().then_some(line))?;
        let comment = line.trim_matches(is_blank).strip_prefix('#')?.trim_start_matches('#').trim();
        (!comment.is_empty() && !comment.contains(DASHES)).then_some(comment)
    }

    /// Whether there is nothing but white space around `blocks`.
    pub(crate) fn holds_only(&self, blocks: &[Block]) -> bool {
        let starts = std::iter::once(0).chain(blocks.iter().map(|block| block.span.end));
        let ends = blocks.iter().map(|block| block.span.start).chain([self.layout().len()]);
        starts.zip(ends).all(|(start, end)| self.layout()[start..end].chars().all(is_blank))
    }

    pub(crate) fn decode(&self, block: &Block) -> Result<Buffer<u8>, Malformed> {
        let mut decoder = base64::Decoder::new(block.inside.len(), self.secrecy);
        let (layout, mut padding, mut at) = (&self.layout()[..block.inside.end], 0, block.inside.start);
        while let Some(next) = layout[at..].chars().next() {
            let digits = if next == '\n' { 0 } else { leading_digits(&layout.as_bytes()[at..]) };
            if digits > 0 && padding == 0 {
                decoder.push(&self.text()[at..at + digits]);
            } else if next == '=' {
                padding += 1;
            } else if !is_blank(next) {
                let found = if digits > 0 {
                    "base64 after its padding".into()
                } else {
                    format!("{next:?}, which is not base64")
                };
                return Err(Malformed(format!("line {} has {found}", self.line_at(at))));
            }
            at += digits.max(next.len_utf8());
        }
        decoder.finish(padding).ok_or_else(|| {
            let line = self.line_at(block.span.start);
            Malformed(format!("the block at line {line} is not valid base64: characters were lost, added or changed"))
        })
    }

    pub(crate) fn line_at(&self, at: usize) -> usize {
        1 + self.layout()[..at].matches('\n').count()
    }

    fn find_markers(&self) -> Vec<Marker> {
        let mut markers = Vec::new();
        // The first character of the current line that is not blank, as far as `seen`.
        let (mut first_on_line, mut seen) = (None, 0);
        let mut at = 0;
        while let Some(offset) = memchr::memchr(b'-', &self.layout().as_bytes()[at..]) {
            let start = at + offset;
            at = start + self.layout()[start..].bytes().take_while(|&byte| byte == b'-').count();
            let Some((begins, label, end)) = (at - start >= DASHES.len()).then(|| self.marker_from(at)).flatten()
            else {
                continue;
            };
            let mut unseen = &self.layout()[seen..at];
            if let Some((_, line)) = unseen.rsplit_once(LINE_ENDS) {
                (first_on_line, unseen) = (None, line);
            }
            first_on_line = first_on_line.or_else(|| unseen.chars().find(|&c| !is_blank(c)));
            markers.push(Marker {
                begins,
                label,
                span: at - DASHES.len()..end,
                commented_out: first_on_line == Some('#'),
            });
            (seen, at) = (at, end);
        }
        markers
    }

    /// Reads `BEGIN LABEL-----` or `END LABEL-----`, in any letter case, with any blanks or none.
    fn marker_from(&self, start: usize) -> Option<(bool, String, usize)> {
        let length = self.layout()[start..].bytes().take(LONGEST_MARKER).position(|byte| byte == b'-')?;
        let end = start + length + DASHES.len();
        if self.layout().get(start + length..end) != Some(DASHES) {
            return None;
        }
        let words = String::from_utf8_lossy(&self.text()[start..start + length]).to_ascii_uppercase();
        let words = words.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        match words.strip_prefix("BEGIN") {
            Some(label) => Some((true, label.trim_start().into(), end)),
            None => Some((false, words.strip_prefix("END")?.trim_start().into(), end)),
        }
    }
}
