//! Recognizing files that are rarely meant to be signed, from their first bytes.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use spki::ObjectIdentifier;
use spki::der::{Decode, Header, SliceReader, Tag};

/// Whether a file that starts with these bytes has a secret key, ours or another program's.
pub(crate) fn is_secret_key(start: &[u8]) -> bool {
    let decoded = encoding_rs::Encoding::for_bom(start).map(|(encoding, _)| encoding.decode(start).0);
    let text = decoded.as_deref().map_or(start, str::as_bytes);
    has_armored_secret(text) || is_minisign_secret(text) || is_der_secret(start).is_some()
}

/// The stand-in that Git checks out when Git LFS is not installed. It is always under 1 KiB.
pub(crate) fn is_lfs_pointer(content: &[u8]) -> bool {
    content.len() < 1024
        && content.starts_with(b"version https://git-lfs.github.com/spec/v1")
        && memmem::find(content, b"\noid sha256:").is_some()
}

/// Ours, or one in PEM or OpenPGP's armor. A page that only names the marker has no digits after it.
fn has_armored_secret(text: &[u8]) -> bool {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"KEY"));
    FINDER.find_iter(text).any(|at| {
        let (before, after) = (text[..at].trim_ascii_end(), &text[at + 3..]);
        let body = after.strip_prefix(b" BLOCK").unwrap_or(after).strip_prefix(b"-----");
        (before.ends_with(b"SECRET") || before.ends_with(b"PRIVATE")) && body.is_some_and(starts_with_base64)
    })
}

/// After any headers, such as the `Proc-Type:` of an encrypted key.
fn starts_with_base64(body: &[u8]) -> bool {
    let is_header = |line: &[u8]| memmem::find(line, b": ").is_some() && !line.starts_with(b"-");
    let is_digits = |digits: &[u8]| digits.iter().all(|digit| digit.is_ascii_alphanumeric() || b"+/\\".contains(digit));
    for line in body.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).take(8) {
        if line.get(..32).is_some_and(is_digits) {
            return true;
        }
        if !is_header(line) {
            break;
        }
    }
    false
}

/// The second line starts with the algorithms: of minisign with and without a passphrase, or of signify.
fn is_minisign_secret(text: &[u8]) -> bool {
    let Some(rest) = text.strip_prefix(b"untrusted comment:") else { return false };
    let key = rest.split(|&byte| byte == b'\n').nth(1).unwrap_or_default().trim_ascii();
    // A public key has 56 digits, and a signature 100.
    key.len() > 100 && [&b"RWRTY0I"[..], b"RWQAAEIy", b"RWRCS"].iter().any(|start| key.starts_with(start))
}

/// PKCS#8, encrypted or not, and the older forms of RSA, DSA and elliptic-curve keys.
fn is_der_secret(start: &[u8]) -> Option<()> {
    const PASSWORD_BASED: [&str; 2] = ["1.2.840.113549.1.5.", "1.2.840.113549.1.12.1."];

    start.first().filter(|&&tag| tag == 0x30)?;
    let mut reader = SliceReader::new(start).ok()?;
    Header::decode(&mut reader).ok()?;
    let is_secret = if Tag::peek(&reader).ok()? == Tag::Sequence {
        Header::decode(&mut reader).ok()?;
        let scheme = <ObjectIdentifier>::decode(&mut reader).ok()?.to_string();
        PASSWORD_BASED.iter().any(|family| scheme.starts_with(family))
    } else {
        let (version, next) = (u8::decode(&mut reader).ok()?, Header::decode(&mut reader).ok()?);
        match (version, next.tag()) {
            (0 | 1, Tag::Sequence) => Tag::peek(&reader).ok()? == Tag::ObjectIdentifier,
            (0, Tag::Integer) => u32::from(next.length()) >= 64,
            (1, Tag::OctetString) => (20..=66).contains(&u32::from(next.length())),
            _ => false,
        }
    };
    is_secret.then_some(())
}
