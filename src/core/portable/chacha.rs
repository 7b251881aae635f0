//! ChaCha from the `chacha20` crate.

use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};

use crate::core::backend::ChaCha;

pub(in crate::core) fn key_stream(rounds: ChaCha, key: &[u8; 32], nonce: u64, first: u32, out: &mut [[u8; 64]]) {
    // RFC 8439's nonce begins with the high half of the original's block counter.
    let mut long_nonce = [0; 12];
    long_nonce[4..].copy_from_slice(&nonce.to_le_bytes());
    match rounds {
        ChaCha::Eight => write(chacha20::ChaCha8::new(key.into(), &long_nonce.into()), first, out),
        ChaCha::Twenty => write(chacha20::ChaCha20::new(key.into(), &long_nonce.into()), first, out),
    }
}

fn write(mut cipher: impl StreamCipher + StreamCipherSeek, first: u32, out: &mut [[u8; 64]]) {
    cipher.seek(64 * u64::from(first));
    cipher.write_keystream(out.as_flattened_mut());
}
