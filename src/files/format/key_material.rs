//! When a file with key material may be rewritten or deleted: only by the command that is meant for that one
//! secret, and only if no other would be lost or left exposed.

use std::ops::Range;

use super::FileKind::{self, Answer, ChecksumList, Manifest, Offer};
use super::block::{only_block_of, read_secret};
use super::inspect;
use super::recognize::is_secret_key;
use crate::encoding::armor::{Block, Document};
use crate::encoding::form::SHORTEST_SECRET;
use crate::{Error, Fingerprint, Kind, Result, SigningKey, VerifyingKey};

/// These hold no secret, and rewriting the key beside them keeps them.
const PUBLIC_LABELS: [&str; 5] =
    ["QTESLA PUBLIC KEY", "QTESLA SIGNATURE", super::signer_key::LABEL, "PUBLIC KEY", "CERTIFICATE"];

/// Whether replacing `content` would lose a key or a signature, even a damaged one. A program that
/// has a key compiled into it does not count.
pub(crate) fn holds_key_or_signature(content: &[u8]) -> bool {
    let is_text = encoding_rs::Encoding::for_bom(content).is_some() || !content.contains(&0);
    let is_named_so = |(label, _): (&str, bool)| ["KEY", "SIGNATURE", "STATE"].iter().any(|word| label.contains(word));
    let document = Document::secret(content);
    if !is_text && document.has_markers() {
        return false;
    }
    let is_precious = |kind: &FileKind| !matches!(kind, Offer | Answer | ChecksumList | Manifest);
    document.labels().any(is_named_so)
        || (is_text || content.starts_with(&[0x30])) && is_secret_key(content)
        || FileKind::all_of(content).iter().any(is_precious)
}

/// Whether `content` has the secret half of `key`, or of another form of it: encrypted, plain or exported.
pub(crate) fn holds_secret_of(content: &[u8], key: &VerifyingKey) -> bool {
    let forms = Vec::from_iter(key.other_forms().iter().chain([key]).map(VerifyingKey::fingerprint));
    let mut blocks = inspect(content).into_iter().flatten();
    let readable = || SigningKey::from_der(content).or_else(|_| SigningKey::from_armor(content, None));
    blocks.any(|block| block.kind == Kind::SecretKey && forms.contains(&block.fingerprint))
        || readable().is_ok_and(|secret| secret.verifying_key().halves().0 == key.halves().0)
}

/// Fails if the file has another secret than `key`, which a new passphrase would not protect. A note may name
/// the key's `fingerprint`.
pub(super) fn check_may_rewrite(document: &Document, key: &Block, fingerprint: Fingerprint) -> Result<()> {
    let mut known = vec![key.span.clone()];
    for label in PUBLIC_LABELS {
        known.extend(document.blocks(label)?.into_iter().map(|block| block.span));
    }
    check_has_only(document, known, &fingerprint.to_string(), "which would not change with the key")
}

/// Fails if the file has other key material than its one block of this `kind`.
pub(crate) fn check_may_delete(text: &[u8], kind: Kind) -> Result<()> {
    let document = read_secret(text)?;
    check_has_only(&document, vec![only_block_of(kind, &document)?.span], "", "which would be deleted with it")
}

/// Around the `known` blocks there may be notes, but no other block, no long number and no binary data.
fn check_has_only(document: &Document, mut known: Vec<Range<usize>>, harmless: &str, danger: &str) -> Result<()> {
    let refusal = |what: &str| {
        let refusal = Error::refused_write(format!("the file also contains {what}, {danger}"));
        Err(refusal.with_hint("move that to a file of its own, or remove it"))
    };
    if document.labels().count() > known.len() {
        return refusal("other key material");
    }
    // The layout has an A for each digit, so no secret steers the search.
    let layout = document.layout();
    known.sort_by_key(|span| span.start);
    let starts = [0].into_iter().chain(known.iter().map(|span| span.end));
    for (start, end) in starts.zip(known.iter().map(|span| span.start).chain([layout.len()])) {
        let note = &layout[start..end];
        if note.contains(|c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && !c.is_whitespace())) {
            return refusal("bytes that are not UTF-8 text and could be a key");
        }
        let mut at = start;
        for digits in note.as_bytes().split(|&byte| byte != b'A') {
            let word = &document.text()[at..at + digits.len()];
            if word.len() >= SHORTEST_SECRET && !word.eq_ignore_ascii_case(harmless.as_bytes()) {
                return refusal(&format!("digits that could be a key on line {}", document.line_at(at)));
            }
            at += digits.len() + 1;
        }
    }
    Ok(())
}
