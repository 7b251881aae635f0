//! Telling the encodings of keys and signatures apart, and decoding bare hexadecimal and base64.
//!
//! The text may be a secret key, so the value of a digit steers nothing.

use zeroize::Zeroizing;

use super::Secrecy;
use super::armor::Document;
use super::base64::{Decoder, digit_mask, within};

/// The shortest secret has 32 bytes, which take this many digits of base64.
pub(crate) const SHORTEST_SECRET: usize = 43;

/// The encoding that some bytes appear to be in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// It starts as DER does. About one in a thousand random strings does too.
    Der,
    /// It has a `-----BEGIN` or `-----END` marker.
    Pem,
    /// It starts as a JSON object or array does.
    Json,
    /// Hexadecimal digits.
    Hex,
    /// Base64 in the standard or the URL-safe alphabet, with or without padding.
    Base64,
    /// Any other ASCII text.
    Text,
    /// None of these.
    Binary,
}

impl Form {
    /// Text may have a byte-order mark. Digits may have white space among them, and quotes around them.
    pub fn of(bytes: &[u8]) -> Self {
        // A long SEQUENCE, or a short one that starts with a version or an algorithm. No text starts so.
        if matches!(bytes, [0x30, 0x80..0xc0, ..] | [0x30, _, 2, 1, ..] | [0x30, _, 0x30, _, 6, ..]) {
            return Self::Der;
        }
        if Document::secret(bytes).has_markers() {
            return Self::Pem;
        }
        let text = compact(bytes);
        let digits = digits_of(&text);
        if text.starts_with(['{', '[']) && text.ends_with(['}', ']']) {
            Self::Json
        } else if are_all(digits, hex_mask) {
            Self::Hex
        } else if are_all(digits, |digit| digit_mask(in_standard_alphabet(digit))) {
            Self::Base64
        } else if text.is_ascii() {
            Self::Text
        } else {
            Self::Binary
        }
    }
}

/// Whether `bytes` are printable text, in UTF-8 or as PowerShell writes it. Of all strings of 32 random bytes,
/// fewer than one in a billion are.
pub(crate) fn is_printable(bytes: &[u8]) -> bool {
    // With the escape that starts a colour.
    let ascii = |byte| within(byte, b' ', b'~') | within(byte, b'\t', b'\r') | within(byte, 0x1b, 0x1b);
    let (mut is_utf8, mut is_utf16, mut before) = (0xff, 0xff, [0; 3]);
    for (at, &byte) in bytes.iter().enumerate() {
        let must_continue =
            within(before[0], 0xc2, 0xf4) | within(before[1], 0xe0, 0xf4) | within(before[2], 0xf0, 0xf4);
        let starts = ascii(byte) | within(byte, 0xc2, 0xf4);
        is_utf8 &= (must_continue & within(byte, 0x80, 0xbf)) | (!must_continue & starts);
        is_utf16 &= match at {
            0 => within(byte, 0xff, 0xff),
            1 => within(byte, 0xfe, 0xfe),
            _ if at.is_multiple_of(2) => ascii(byte),
            _ => within(byte, 0, 0),
        };
        before = [byte, before[0], before[1]];
    }
    is_utf8 | is_utf16 != 0
}

/// Decodes hexadecimal digits in either case.
pub fn from_hex(bytes: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let text = compact(bytes);
    let digits = text.trim_matches('"');
    let mut decoded = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(digits, &mut decoded).ok()?;
    Some(decoded)
}

/// Decodes what has the form [`Form::Base64`].
pub fn from_base64(bytes: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let text = compact(bytes);
    let digits = Zeroizing::new(Vec::from_iter(digits_of(&text).iter().copied().map(in_standard_alphabet)));
    if !are_all(&digits, digit_mask) {
        return None;
    }
    let mut decoder = Decoder::new(digits.len(), Secrecy::Secret);
    decoder.push(&digits);
    let padding = digits.len().next_multiple_of(4) - digits.len();
    Some(Zeroizing::new(decoder.finish(padding)?.to_vec()))
}

/// The text without its white space.
pub(crate) fn compact(bytes: &[u8]) -> Zeroizing<String> {
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned());
    let mut compact = Zeroizing::new(String::with_capacity(text.len()));
    compact.extend(text.split_whitespace());
    compact
}

fn digits_of(text: &str) -> &[u8] {
    text.trim_matches('"').trim_end_matches('=').as_bytes()
}

/// Whether there are digits, and `mask` is all ones for each. It does not stop at the first that fails.
fn are_all(digits: &[u8], mask: impl Fn(u8) -> u8) -> bool {
    !digits.is_empty() && digits.iter().fold(0xff, |all, &digit| all & mask(digit)) == 0xff
}

fn hex_mask(byte: u8) -> u8 {
    within(byte, b'0', b'9') | within(byte, b'a', b'f') | within(byte, b'A', b'F')
}

fn in_standard_alphabet(digit: u8) -> u8 {
    let replaced = |from: u8, to: u8| (from ^ to) & within(digit, from, from);
    digit ^ replaced(b'-', b'+') ^ replaced(b'_', b'/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_recognized() {
        for (bytes, form) in [
            (&b"\x30\x82\x07\xb2\x30"[..], Form::Der),
            (b"text\n-----BEGIN PUBLIC KEY-----\n", Form::Pem),
            (b"\xef\xbb\xbf [ {} ]\r\n", Form::Json),
            (b"00 fF\n", Form::Hex),
            (b"\"00fg+/8=\"\n", Form::Base64),
            (b"-_8", Form::Base64),
            (b"AA==AA==", Form::Text),
            (b"", Form::Text),
            (b"{\x80", Form::Binary),
        ] {
            assert_eq!(Form::of(bytes), form, "{bytes:?}");
        }
    }

    #[test]
    fn base64_is_decoded_from_either_alphabet_unless_it_is_damaged() {
        for text in ["+/8=", "-_8", " \"+/\r\n8=\" "] {
            assert_eq!(from_base64(text.as_bytes()).unwrap()[..], [0xfb, 0xff]);
        }
        for text in ["+/9=", "+/8AA", "+/8=+/8=", "+.8=", ""] {
            assert_eq!(from_base64(text.as_bytes()), None, "{text}");
        }
    }
}
