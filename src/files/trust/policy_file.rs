//! The policy file. A mistake in it is always an error, and never turns a check off.

use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::keys::TrustedKeys;
use super::settings::{KeyEntry, SignerKeys, Source, TrustSettings};
use super::when;
use crate::error::{Flaw, InFile};
use crate::files::disk::{Limit, Place};
use crate::{Error, Fingerprint, Result};

const SETTINGS: [&str; 7] = ["public-key", "signers", "require", "threshold", "revoked", "fingerprint", "since"];

impl TrustedKeys {
    /// Loads a policy file, with the keys and revocation lists that it names. Its rules then apply to
    /// everything that you verify with the result. This needs the Cargo feature `policy`.
    ///
    /// ```no_run
    /// use qtesla::files::{Policy, TrustedKeys};
    ///
    /// let trusted = TrustedKeys::from_policy_file("policy.toml")?;
    /// trusted.verify_path("dist", &Policy::default())?;
    /// # Ok::<(), qtesla::Error>(())
    /// ```
    pub fn from_policy_file(path: impl AsRef<Path>) -> Result<Self> {
        let policy = Place::from(path);
        let settings = TrustSettings::parse(&policy.read(TrustSettings::LIMIT)?, &policy)?;
        settings.load().map_err(|fault| match fault.line {
            Some(line) => fault.error.at_line(line).in_file(policy.path()),
            None => fault.error.in_file(policy.path()),
        })
    }
}

impl TrustSettings {
    /// The size of a policy file.
    pub(crate) const LIMIT: Limit = Limit::new(1 << 20, "a policy");

    /// Where the paths in a policy start: the folder that it really is in, or for a pipe the working directory.
    fn folder_of(policy: &Place) -> Result<PathBuf> {
        if policy.is_stream() {
            return Ok(PathBuf::new());
        }
        let path = policy.path();
        let file = if path.is_symlink() { path.canonicalize().in_file(path)? } else { path.into() };
        Ok(file.parent().unwrap_or(Path::new("")).into())
    }

    /// Reads the content of `policy`. It checks that the paths in it exist, but does not read them.
    pub(crate) fn parse(bytes: &[u8], policy: &Place) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let settings =
            Reader { line_ends, folder: &Self::folder_of(policy)? }.settings(&text).in_file(policy.path())?;
        Ok(Self { policy: Some(policy.clone()), ..settings })
    }
}

fn known_settings() -> String {
    format!("the settings are {}", SETTINGS.join(", "))
}

struct Reader<'a> {
    line_ends: Vec<usize>,
    folder: &'a Path,
}

type Name<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;

/// In the order of the file, so that the first mistake is the one that is reported.
fn in_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t Name<'a>, &'t Value<'a>)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(name, _)| name.span().start);
    entries
}

impl Reader<'_> {
    fn settings(&self, text: &str) -> Result<TrustSettings> {
        let table = DeTable::parse(text).map_err(|error| {
            self.mistake(error.span().unwrap_or_default(), format!("this is not valid TOML: {}", error.message()))
        })?;
        if table.get_ref().is_empty() {
            return Err(Error::malformed("the policy is empty").with_hint(known_settings()));
        }
        let mut settings = TrustSettings::default();
        for (name, value) in in_order(table.get_ref()) {
            match &**name.get_ref() {
                "public-key" | "signers" if !settings.keys.is_empty() => {
                    return Err(self.mistake(name.span(), "a policy has either public-key or [signers], not both"));
                }
                "public-key" => settings.keys = self.list(value, |item| self.source(item).map(KeyEntry::Unnamed))?,
                "signers" => settings.keys = self.signers(value)?,
                "require" => {
                    settings.required =
                        self.list(value, |item| Ok((self.text(item)?.into(), self.line(item.span()))))?;
                }
                "threshold" => settings.minimum.threshold = Some(self.threshold(value)?),
                "revoked" => settings.revoked = self.list(value, |item| self.source(item))?,
                "fingerprint" => settings.fingerprints = self.list(value, |item| self.fingerprint(item))?,
                "since" => settings.minimum.since = Some(self.time("since", value, when::parse_time_or_span)?),
                other => {
                    return Err(self
                        .mistake(name.span(), format!("unknown setting \"{other:.40}\""))
                        .with_hint(known_settings()));
                }
            }
        }
        Ok(settings)
    }

    fn signers(&self, value: &Value) -> Result<Vec<KeyEntry>> {
        let signers = value.get_ref().as_table().filter(|table| !table.is_empty());
        let signers = signers.ok_or_else(|| {
            self.mistake(value.span(), "[signers] needs lines such as alice = { fingerprint = \"…\" }")
        })?;
        let (mut sources, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for (name, keys) in in_order(signers) {
            let loose = name.get_ref().trim().to_lowercase().replace('_', "-");
            let mistake = if SETTINGS.contains(&&*loose) || loose == "until" {
                Some(Flaw("is a setting, and cannot be a signer's name", Some("move it above the line [signers]")))
            } else if loose.is_empty() || loose.contains(char::is_control) {
                Some("cannot be a signer's name".into())
            } else if !seen.insert(loose) {
                Some(Flaw("is spelled almost like an earlier signer", Some("put all of one person's keys in one list")))
            } else {
                keys.get_ref().as_array().is_some_and(|keys| keys.is_empty()).then_some("has no key".into())
            };
            if let Some(mistake) = mistake {
                return Err(mistake.of(format_args!("{:?}", name.get_ref())).at_line(self.line(name.span())));
            }
            sources.extend(self.list(keys, |key| self.keys_of_signer(name.get_ref(), key))?.into_iter().flatten());
        }
        Ok(sources)
    }

    /// A path, or a table with `public-key` or `fingerprint`, and perhaps `until`.
    fn keys_of_signer(&self, signer: &str, key: &Value) -> Result<Vec<KeyEntry>> {
        let entry = |keys, until| KeyEntry::OfSigner { name: signer.into(), keys, until };
        let in_files = |item: &Value| self.source(item).map(SignerKeys::InFiles);
        let pinned = |item: &Value| {
            Ok(SignerKeys::Pinned { fingerprint: self.fingerprint(item)?, line: self.line(item.span()) })
        };
        let Some(table) = key.get_ref().as_table() else { return Ok(vec![entry(in_files(key)?, None)]) };

        let (mut all, mut until) = (Vec::new(), None);
        for (name, value) in in_order(table) {
            match &**name.get_ref() {
                "public-key" | "fingerprint" if !all.is_empty() => {
                    return Err(self.mistake(name.span(), "a key has either public-key or fingerprint, not both"));
                }
                "public-key" => all = self.list(value, in_files)?,
                "fingerprint" => all = self.list(value, pinned)?,
                "until" => until = Some(self.time("until", value, |text| when::parse_time(text).map(when::clamped))?),
                other => {
                    let unknown = self.mistake(name.span(), format!("unknown setting \"{other:.40}\""));
                    return Err(unknown.with_hint("a signer's key takes only fingerprint, public-key and until"));
                }
            }
        }
        if all.is_empty() {
            return Err(self.mistake(key.span(), "this entry has no public-key or fingerprint"));
        }
        Ok(all.into_iter().map(|keys| entry(keys, until)).collect())
    }

    fn fingerprint(&self, value: &Value) -> Result<Fingerprint> {
        self.at(value, self.text(value)?.parse())
    }

    /// A list, or one item that stands for a list.
    fn list<T>(&self, value: &Value, item: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
        match value.get_ref() {
            DeValue::Array(items) if items.is_empty() => Err(self.mistake(value.span(), "the list is empty")),
            DeValue::Array(items) => items.iter().map(item).collect(),
            _ => Ok(vec![item(value)?]),
        }
    }

    fn text<'v>(&self, value: &'v Value) -> Result<&'v str> {
        let cause = "the value must be a string in quotes, or a list of strings";
        value.get_ref().as_str().ok_or_else(|| self.mistake(value.span(), cause))
    }

    fn source(&self, value: &Value) -> Result<Source> {
        let text = self.text(value)?;
        if text.trim().is_empty() {
            return Err(self.mistake(value.span(), "the path is empty"));
        }
        let path = self.folder.join(text);
        let path = if path == *"-" { Path::new(".").join(path) } else { path };
        let on_fingerprint = |_: &Error| {
            text.parse::<Fingerprint>().ok().map(|_| "for a fingerprint, write { fingerprint = \"…\" }".into())
        };
        self.at(value, path.metadata().in_file(&path).map_err(|error| error.explained(on_fingerprint)))?;
        let place = Place::from(&path);
        // It came with the policy, and could keep us waiting.
        if place.is_stream() {
            return self.at(value, Err(io::Error::other("this is not a regular file")).in_file(&path));
        }
        Ok(Source { place, line: Some(self.line(value.span())) })
    }

    fn threshold(&self, value: &Value) -> Result<NonZeroUsize> {
        let count = value.get_ref().as_integer().and_then(|it| usize::from_str_radix(it.as_str(), it.radix()).ok());
        let cause = "threshold must be a whole number of at least 1, without quotes";
        count.and_then(NonZeroUsize::new).ok_or_else(|| self.mistake(value.span(), cause))
    }

    fn time(&self, name: &str, value: &Value, parse: fn(&str) -> std::result::Result<u64, Flaw>) -> Result<u64> {
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Datetime(time) => time.to_string(),
            _ => String::new(),
        };
        parse(&text).map_err(|flaw| flaw.of(name).at_line(self.line(value.span())))
    }

    fn mistake(&self, span: Range<usize>, cause: impl Into<String>) -> Error {
        Error::malformed(cause.into()).at_line(self.line(span))
    }

    fn at<T>(&self, value: &Value, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at_line(self.line(value.span())))
    }

    fn line(&self, span: Range<usize>) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }
}
