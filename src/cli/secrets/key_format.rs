//! The forms in which other programs take and give keys.

use clap::ValueEnum;
use qtesla::Zeroizing;

use crate::cli::failure::{Failure, Outcome};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// The packed key's bytes
    Raw,
    /// The same in hexadecimal
    Hex,
    /// SubjectPublicKeyInfo or PKCS#8, as Bouncy Castle and OpenSSL write them
    Der,
}

/// Lower-case digits and a line end, made in constant time.
pub fn hex_line(bytes: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut line = Zeroizing::new(vec![b'\n'; 2 * bytes.len() + 1]);
    base16ct::lower::encode(bytes, &mut line).expect("there is room for two digits a byte");
    line
}

/// Digits in either case, with white space anywhere.
pub fn from_hex(bytes: &[u8]) -> Outcome<Zeroizing<Vec<u8>>> {
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned());
    let mut digits = Zeroizing::new(String::with_capacity(text.len()));
    digits.extend(text.split_whitespace());
    let mut packed = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(&*digits, &mut packed)
        .map_err(|_| Failure::trouble("it is not pairs of hexadecimal digits and white space alone"))?;
    Ok(packed)
}
