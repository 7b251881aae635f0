//! Padded, canonical base64: by the `base64` crate for what is public, and in constant time here
//! for secrets. `base64ct` would do for those, but it branches on whether its input was valid. That
//! is harmless, but the constant-time check could not tell it from a leak.

use ::base64::Engine;
use ::base64::engine::general_purpose::{NO_PAD, STANDARD};

use super::Secrecy;
use crate::secret::{Buffer, Flaws};

/// Each run of digits: its first, its last, and the value of its first.
const RUNS: [(u8, u8, u8); 5] =
    [(b'A', b'Z', 0), (b'a', b'z', 26), (b'0', b'9', 52), (b'+', b'+', 62), (b'/', b'/', 63)];

/// All ones if `first` ≤ `byte` ≤ `last`. Both differences have a clear top bit only then.
#[inline(always)]
pub(super) fn within(byte: u8, first: u8, last: u8) -> u8 {
    !((byte.wrapping_sub(first) | last.wrapping_sub(byte)) as i8 >> 7) as u8
}

/// All ones if `byte` is a digit, and otherwise zero.
#[inline(always)]
pub(super) fn digit_mask(byte: u8) -> u8 {
    RUNS.into_iter().fold(0, |mask, (first, last, _)| mask | within(byte, first, last))
}

fn value_of(digit: u8) -> u8 {
    let in_run =
        |(first, last, base): (u8, u8, u8)| digit.wrapping_sub(first).wrapping_add(base) & within(digit, first, last);
    RUNS.into_iter().fold(0, |value, run| value | in_run(run))
}

fn digit_of(value: u8) -> u8 {
    let in_run = |(first, last, base): (u8, u8, u8)| {
        value.wrapping_sub(base).wrapping_add(first) & within(value, base, base + (last - first))
    };
    RUNS.into_iter().fold(0, |digit, run| digit | in_run(run))
}

/// Decodes digits that arrive in runs of any length, a few thousand at a time.
pub(super) struct Decoder {
    secrecy: Secrecy,
    pending: Buffer<u8>,
    pending_count: usize,
    out: Buffer<u8>,
    out_count: usize,
}

impl Decoder {
    pub(super) fn new(most_digits: usize, secrecy: Secrecy) -> Self {
        let (pending, out) = (Buffer::new(2048), Buffer::new(3 * most_digits.div_ceil(4)));
        Self { secrecy, pending, pending_count: 0, out, out_count: 0 }
    }

    /// Takes bytes that are all digits.
    pub(super) fn push(&mut self, mut digits: &[u8]) {
        while !digits.is_empty() {
            let room = &mut self.pending[self.pending_count..];
            let (piece, rest) = digits.split_at(room.len().min(digits.len()));
            room[..piece.len()].copy_from_slice(piece);
            (self.pending_count, digits) = (self.pending_count + piece.len(), rest);
            if self.pending_count == self.pending.len() {
                self.decode_pending().expect("whole groups of digits have no spare bits");
            }
        }
    }

    /// `None` unless the digits, with this many signs of `padding`, are canonical.
    pub(super) fn finish(mut self, padding: usize) -> Option<Buffer<u8>> {
        if padding > 2 || !(self.pending_count + padding).is_multiple_of(4) {
            return None;
        }
        self.decode_pending()?;
        self.out.truncate(self.out_count);
        Some(self.out)
    }

    fn decode_pending(&mut self) -> Option<()> {
        let digits = &self.pending[..std::mem::take(&mut self.pending_count)];
        let out = &mut self.out[self.out_count..][..digits.len() * 6 / 8];
        self.out_count += out.len();
        match self.secrecy {
            Secrecy::Public => public_decoder().decode_slice(digits, out).ok().map(drop),
            // The caller is told whether the text is canonical.
            Secrecy::Secret => decode_secret(digits, out).declassify_none().then_some(()),
        }
    }
}

fn public_decoder() -> impl Engine {
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
    return ::base64::engine::Simd::standard(NO_PAD);
    #[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
    return ::base64::engine::GeneralPurpose::new(&::base64::alphabet::STANDARD, NO_PAD);
}

/// Flawed if the last digit has bits to spare that are not zero.
fn decode_secret(digits: &[u8], out: &mut [u8]) -> Flaws {
    let mut spare_bits = 0;
    for (i, group) in digits.chunks(4).enumerate() {
        let bits = group.iter().fold(0, |bits, &digit| bits << 6 | u32::from(value_of(digit)));
        let bytes = (bits << (32 - 6 * group.len())).to_be_bytes();
        out[3 * i..][..group.len() - 1].copy_from_slice(&bytes[..group.len() - 1]);
        spare_bits |= bytes[group.len() - 1];
    }
    Flaws(spare_bits.into())
}

/// Appends the encoding of `bytes`.
pub(super) fn encode(bytes: &[u8], secrecy: Secrecy, out: &mut String) {
    if secrecy == Secrecy::Public {
        return STANDARD.encode_string(bytes, out);
    }
    for group in bytes.chunks(3) {
        let bits = group.iter().fold(0, |bits, &byte| bits << 8 | u32::from(byte)) << (24 - 8 * group.len());
        for i in 0..=group.len() {
            // The mask tells the compiler that this is ASCII, so that `push` need not look.
            out.push(char::from(digit_of((bits >> (18 - 6 * i)) as u8 & 63) & 0x7f));
        }
        out.push_str(&"=="[group.len() - 1..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_those_of_the_alphabet() {
        for byte in 0..=255 {
            let is_digit = ::base64::alphabet::STANDARD.as_str().as_bytes().contains(&byte);
            assert_eq!(digit_mask(byte), if is_digit { 0xff } else { 0 }, "{byte}");
        }
    }

    #[test]
    fn secret_way_matches_the_crate_at_every_length_and_digit() {
        let bytes: Vec<_> = (0..3100u32).map(|i| (i.wrapping_mul(0x9e37_79b9) >> 24) as u8).collect();
        for length in (0..8).chain(1530..1540).chain(3068..3076) {
            let mut text = String::new();
            encode(&bytes[..length], Secrecy::Secret, &mut text);
            assert_eq!(text, STANDARD.encode(&bytes[..length]));
            let digits = text.trim_end_matches('=');
            for secrecy in [Secrecy::Public, Secrecy::Secret] {
                let mut decoder = Decoder::new(digits.len(), secrecy);
                digits.as_bytes().chunks(77).for_each(|run| decoder.push(run));
                assert_eq!(decoder.finish(text.len() - digits.len()).unwrap()[..], bytes[..length]);
            }
        }
    }
}
