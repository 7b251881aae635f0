//! **Not stable.** What the fuzzers in `fuzz/` check of the parsers that are not public. Each function
//! takes any bytes, and panics if it finds a fault.

mod options;

pub use options::options;

use crate::Kind;
use crate::encoding::form::is_printable;
use crate::error::Cause;
use crate::files::SignatureFile;
use crate::files::format::{SecretKeyFile, check_may_delete, holds_key_or_signature, inspect};
use crate::files::lists::{ChecksumList, Listing, Manifest, Merger};

/// A key or signature file.
pub fn blocks(text: &[u8]) {
    let _ = (inspect(text), SignatureFile::parse_whole(text));
    let _ = (check_may_delete(text, Kind::ExchangeState), holds_key_or_signature(text), is_printable(text));
    let _ = SecretKeyFile::parse(text).and_then(|file| file.check_may_be_rewritten());
    let Ok(file) = SignatureFile::parse(text) else { return };
    assert!(matches!(SignatureFile::parse_whole(file.to_armor().as_bytes()), Ok(Some(_))));
}

/// A checksum list.
pub fn checksums(text: &[u8]) {
    let Ok(list) = ChecksumList::parse(text) else { return };
    assert!(!list.entries().is_empty());
    for (position, entry) in list.entries().iter().enumerate() {
        assert_eq!(list.position_of(entry.path()), Some(position));
        // An entry without a checksum would fit anything.
        assert!(entry.check(&b"one"[..]).is_err() || entry.check(&b"other"[..]).is_err());
    }
}

/// A manifest, or two to merge if there is a zero byte between them.
pub fn manifest(text: &[u8]) {
    if let [a, b] = &text.splitn(2, |&byte| byte == 0).flat_map(Manifest::parse).collect::<Vec<_>>()[..] {
        merge(a, b);
    }
    let Ok(manifest) = Manifest::parse(text) else { return };
    assert_eq!(Manifest::parse(manifest.clone().into_text().unwrap()).unwrap(), manifest);
    let listing = Listing::from(manifest);
    for entry in listing.entries() {
        let mut components = entry.path().split(|&byte| byte == b'/');
        assert!(components.clone().all(|component| !matches!(component, b"" | b"." | b"..")));
        assert_eq!(listing.entry_for(entry.path()).unwrap().path(), entry.path());
        let by_name = listing.entry_for(components.next_back().unwrap());
        assert!(!by_name.is_err_and(|error| error.cause() == Cause::Unlisted));
        assert!(entry.check(&b"one"[..]).is_err() || entry.check(&b"other"[..]).is_err());
    }
}

/// The order of the parts makes no difference, and no path is lost.
fn merge(a: &Manifest, b: &Manifest) {
    let merged = |a: &Manifest, b: &Manifest| Merger::new().with("a", a.clone())?.with("b", b.clone())?.finish();
    let all = merged(a, b).ok();
    assert_eq!(all, merged(b, a).ok());
    assert!(all.is_none_or(|all| a.paths().chain(b.paths()).all(|path| all.paths().any(|it| it == path))));
}
