//! The keys that count, their labels, and those that are revoked.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::files::format::block::{blocks_of, read_public, skipping_newer, within_limit};
use crate::{Error, Fingerprint, KeyName, Kind, PreparedVerifyingKey, Result, VerifyingKey};

/// The keys whose signatures count. Each is prepared once at most, and threads may share them.
#[derive(Debug, Default)]
pub struct TrustedKeys {
    pub(super) keys: Vec<TrustedKey>,
    /// With the reason, if one was given.
    revoked: HashMap<Fingerprint, Option<String>>,
}

#[derive(Debug)]
pub(super) struct TrustedKey {
    pub(super) key: VerifyingKey,
    pub(super) name: KeyName,
    prepared: OnceLock<PreparedVerifyingKey>,
}

impl TrustedKey {
    pub(super) fn prepared(&self) -> &PreparedVerifyingKey {
        self.prepared.get_or_init(|| self.key.prepare())
    }
}

impl TrustedKeys {
    /// A set that trusts nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// The keys of a public key file, as [`add_armor`](Self::add_armor) reads them.
    pub fn from_armor(text: impl AsRef<[u8]>) -> Result<Self> {
        let mut trusted = Self::new();
        trusted.add_armor(text).map(|()| trusted)
    }

    /// Trusts `key`.
    pub fn add(&mut self, key: VerifyingKey) {
        self.add_labelled(key, None);
    }

    /// Trusts every key in a public key file, but for those that are commented out with `#` or in
    /// a newer format. On an error, none of them is added. A `# text` line directly above a key is
    /// its label.
    pub fn add_armor(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.add_file(text.as_ref(), None)
    }

    /// The same, with the label for keys that have no such line, such as the file's name.
    pub fn add_armor_labelled(&mut self, text: impl AsRef<[u8]>, label: &str) -> Result<()> {
        self.add_file(text.as_ref(), Some(label))
    }

    fn add_file(&mut self, text: &[u8], label: Option<&str>) -> Result<()> {
        let document = read_public(text)?;
        let blocks = match document.has_commented_out(Kind::PublicKey.label()) {
            true => document.blocks(Kind::PublicKey.label())?,
            false => blocks_of(Kind::PublicKey, &document)?,
        };
        let read = |block| Ok((VerifyingKey::from_block(&document, block)?, document.comment_above(block)));
        for (key, own_label) in skipping_newer(blocks.iter().map(read))? {
            self.add_labelled(key, own_label.or(label));
        }
        Ok(())
    }

    fn add_labelled(&mut self, key: VerifyingKey, label: Option<&str>) {
        // The first key is often the only one. The others wait until a signature names them.
        let (fingerprint, prepared) =
            if self.keys.is_empty() { key.fingerprint_while_preparing() } else { (key.fingerprint(), None) };
        if self.with_fingerprint(fingerprint).is_none() {
            let name = KeyName { fingerprint, label: label.map(Arc::from) };
            self.keys.push(TrustedKey { key, name, prepared: prepared.map(OnceLock::from).unwrap_or_default() });
        }
    }

    /// Keeps only the keys that have one of these fingerprints, and fails if that leaves none.
    pub fn pin(&mut self, fingerprints: &[Fingerprint]) -> Result<()> {
        let (keys, names) = self.fingerprints_and_names();
        self.keys.retain(|trusted| fingerprints.contains(&trusted.name.fingerprint));
        if self.keys.is_empty() { Err(Error::NoPinnedKey { keys, names }) } else { Ok(()) }
    }

    /// Makes keys count for nothing, whether they are added before or after. Each line of `text` is
    /// a fingerprint, perhaps followed by a reason. Empty lines and `#` lines are skipped. Any other
    /// line is an error, and then none is revoked.
    pub fn revoke(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let text = encoding_rs::UTF_8.decode(within_limit(text.as_ref())?).0.replace("\r\n", "\n");
        let mut revoked = Vec::new();
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let line = line.trim_start_matches('\u{feff}').trim();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (digits, reason) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            let fingerprint = digits.parse().map_err(|_| {
                Error::Malformed(format!("line {number} does not start with a fingerprint of 64 hexadecimal digits"))
            })?;
            let reason = reason.trim_start();
            // Lines that were joined would otherwise revoke only their first key.
            if reason.split_whitespace().next().is_some_and(|word| word.parse::<Fingerprint>().is_ok()) {
                return Err(Error::Malformed(format!("line {number} has two fingerprints; give each a line")));
            }
            revoked.push((fingerprint, (!reason.is_empty()).then(|| reason.to_string())));
        }
        self.revoked.extend(revoked);
        Ok(())
    }

    /// The keys, in the order in which they were added. Revoked ones are among them.
    pub fn keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        self.keys.iter().map(|trusted| &trusted.key)
    }

    /// A fingerprint with the label that it has here, if any.
    pub fn name_of(&self, fingerprint: Fingerprint) -> KeyName {
        self.with_fingerprint(fingerprint).map_or(KeyName { fingerprint, label: None }, |trusted| trusted.name.clone())
    }

    pub(super) fn with_fingerprint(&self, fingerprint: Fingerprint) -> Option<&TrustedKey> {
        self.keys.iter().find(|trusted| trusted.name.fingerprint == fingerprint)
    }

    pub(super) fn check_is_not_revoked(&self, fingerprint: Fingerprint) -> Result<()> {
        match self.revoked.get(&fingerprint) {
            Some(reason) => Err(Error::Revoked { signer: self.name_of(fingerprint), reason: reason.clone() }),
            None => Ok(()),
        }
    }

    pub(super) fn fingerprints_and_names(&self) -> (Vec<Fingerprint>, Vec<KeyName>) {
        self.keys.iter().map(|trusted| (trusted.name.fingerprint, trusted.name.clone())).unzip()
    }
}
