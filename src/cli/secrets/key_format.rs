//! The forms in which other programs take and give keys.

use crate::Zeroizing;
use clap::ValueEnum;

/// Other programs read neither a hybrid key nor its raw signatures.
pub const PLAIN_KEY_HINT: &str = "make a key that is no hybrid, with qtesla keygen -a p-III";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// The raw bytes of the key
    Raw,
    /// The raw bytes in hexadecimal
    Hex,
    /// SubjectPublicKeyInfo or PKCS#8, as Bouncy Castle and OpenSSL write them
    Der,
    /// DER as base64 text, between BEGIN and END lines
    Pem,
}

/// Lower-case digits and a line end, made in constant time.
pub fn hex_line(bytes: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut line = Zeroizing::new(vec![b'\n'; 2 * bytes.len() + 1]);
    base16ct::lower::encode(bytes, &mut line).expect("there is room for two digits a byte");
    line
}
