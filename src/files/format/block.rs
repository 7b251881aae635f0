//! What all our blocks share: labels, the size limit, and a header of version and algorithm.

use crate::encoding::armor::{self, Block, Document};
use crate::encoding::fields::{Reader, VERSION};
use crate::error::Cause;
use crate::files::disk::Limit;
use crate::{Error, Kind, Result};

pub(crate) fn armor_of(kind: Kind, body: &[u8]) -> String {
    armor::encode(kind.label(), body, kind.secrecy())
}

/// The blocks of this kind, of which there must be one at least.
pub(crate) fn blocks_of(kind: Kind, document: &Document) -> Result<Vec<Block>> {
    let blocks = document.blocks(kind.label())?;
    if !blocks.is_empty() {
        return Ok(blocks);
    }
    match Kind::ALL.into_iter().find(|other| document.has_block(other.label())) {
        Some(found) => Err(wrong_kind(found, kind)),
        None => Err(no_block(document, kind.label())),
    }
}

pub(crate) fn only_block_of(kind: Kind, document: &Document) -> Result<Block> {
    match <[Block; 1]>::try_from(blocks_of(kind, document)?) {
        Ok([block]) => Ok(block),
        Err(blocks) => {
            Err(Error::malformed(format!("the file contains {} {kind}s, but exactly one is needed", blocks.len())))
        }
    }
}

pub(crate) fn wrong_kind(found: Kind, needed: Kind) -> Error {
    Error::new(Cause::WrongKind, format!("this is a {found}, but a {needed} is needed"))
}

pub(crate) fn newer_format(what: impl std::fmt::Display) -> Error {
    Error::new(Cause::NewerFormat, format!("{what} is not supported"))
        .with_hint("a newer release of qtesla may be able to read it")
}

/// Says what a file holds in place of the `wanted` block.
pub(crate) fn no_block(document: &Document, wanted: &str) -> Error {
    let instead = match document.labels().min_by_key(|&(_, commented_out)| commented_out) {
        Some((label, false)) => format!("the file has a block labelled {label:?} instead"),
        Some((_, true)) => "every block in the file is commented out with #".into(),
        None if document.holds_only(&[]) => "the file is empty".into(),
        None if document.has_markers() => "the start of the file is missing".into(),
        None if document.starts_with('<') => "the file looks like a web page, so a download may have failed".into(),
        None => "this may be the wrong file".into(),
    };
    Error::malformed(format!("found no -----BEGIN {wanted}----- block: {instead}"))
}

/// A file from which only public blocks will be decoded.
pub(crate) fn read_public(text: &[u8]) -> Result<Document<'_>> {
    within_limit(text).map(Document::public)
}

pub(crate) fn read_secret(text: &[u8]) -> Result<Document<'static>> {
    within_limit(text).map(Document::secret)
}

pub(crate) fn within_limit(text: &[u8]) -> Result<&[u8]> {
    Limit::KEY_OR_SIGNATURE.check(text.len() as u64).map(|()| text)
}

/// Reads the start of a body. An unknown version or name is a [`newer_format`].
pub(crate) fn read_header<A>(reader: &mut Reader, algorithm_named: impl Fn(&[u8]) -> Option<A>) -> Result<A> {
    let version = reader.u8("version")?;
    if version != VERSION {
        return Err(newer_format(format_args!("format version {version}")));
    }
    let name = reader.field("algorithm")?;
    algorithm_named(name).ok_or_else(|| {
        // A damaged length could make the name run on into a secret.
        let is_printable = name.len() <= 64 && name.iter().all(u8::is_ascii_graphic);
        newer_format(match is_printable {
            true => format!("the algorithm {:?}", String::from_utf8_lossy(name)),
            false => "the file's algorithm".into(),
        })
    })
}

/// Leaves out what is in a newer format, unless nothing else is there.
pub(crate) fn skipping_newer<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut known, mut newer) = (Vec::new(), None);
    for result in results {
        match result {
            Err(error) if error.cause() == Cause::NewerFormat => newer = Some(error),
            other => known.push(other?),
        }
    }
    newer.filter(|_| known.is_empty()).map_or(Ok(known), Err)
}
