//! Padded, canonical base64.
//!
//! Secrets are decoded here and not by `base64ct`, which branches on whether its input was valid.
//! That is harmless, but the constant-time check could not tell it from a leak.

use ::base64::Engine;
use ::base64::engine::general_purpose::STANDARD;
use base64ct::Encoding;

use super::Secrecy;
use crate::secret::{Buffer, Flaws};

/// The value of a digit, and a mask that is all ones if `byte` is a digit.
#[inline(always)]
pub(super) fn digit(byte: u8) -> (u8, u8) {
    let ranges = [(b'A', b'Z', 0), (b'a', b'z', 26), (b'0', b'9', 52), (b'+', b'+', 62), (b'/', b'/', 63)];
    ranges.into_iter().fold((0, 0), |(value, is_digit), (first, last, base): (u8, u8, u8)| {
        let offset = byte.wrapping_sub(first);
        // Both differences have a clear top bit only within the range.
        let within = !((offset | last.wrapping_sub(byte)) as i8 >> 7) as u8;
        (value | (offset.wrapping_add(base) & within), is_digit | within)
    })
}

/// Decodes `digits`, all of which are digits, that `padding` signs followed.
pub(super) fn decode(digits: &[u8], padding: usize, secrecy: Secrecy) -> Option<Buffer<u8>> {
    if padding > 2 || !(digits.len() + padding).is_multiple_of(4) {
        return None;
    }
    let mut out = Buffer::new(digits.len() * 6 / 8);
    if secrecy == Secrecy::Public {
        return ::base64::engine::general_purpose::STANDARD_NO_PAD.decode_slice(digits, &mut out).ok().map(|_| out);
    }
    let mut spare_bits = 0;
    for (i, group) in digits.chunks(4).enumerate() {
        let bits = group.iter().fold(0, |bits, &byte| bits << 6 | u32::from(digit(byte).0));
        let bytes = (bits << (32 - 6 * group.len())).to_be_bytes();
        out[3 * i..][..group.len() - 1].copy_from_slice(&bytes[..group.len() - 1]);
        spare_bits |= bytes[group.len() - 1];
    }
    // The caller is told whether the text is canonical.
    Flaws(spare_bits.into()).declassify_none().then_some(out)
}

/// Appends the encoding of up to 48 bytes.
pub(super) fn encode_line(bytes: &[u8], secrecy: Secrecy, out: &mut String) {
    match secrecy {
        Secrecy::Public => STANDARD.encode_string(bytes, out),
        Secrecy::Secret => {
            let mut line = zeroize::Zeroizing::new([0; 64]);
            out.push_str(base64ct::Base64::encode(bytes, &mut *line).expect("48 bytes fill 64 digits"));
        }
    }
}
