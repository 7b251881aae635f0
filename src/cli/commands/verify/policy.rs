//! The file of `--policy`, in which no slip may turn a check off.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use qtesla::files::{Limit, Place};
use qtesla::{Code, Fingerprint};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::when;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::text::Shown;

const LIMIT: Limit = Limit::new(1 << 20, "a policy");
const KEYS: &str = "public-key, fingerprint, revoked, threshold and since";

/// Whom to trust, as options or a file say it.
#[derive(Default)]
pub struct Rules {
    pub public_keys: Vec<PathBuf>,
    pub fingerprints: Vec<Fingerprint>,
    pub revoked: Vec<PathBuf>,
    pub threshold: Option<NonZeroUsize>,
    pub since: Option<u64>,
}

impl Rules {
    /// These options, with what the policy at `path` says.
    pub fn with_policy(self, path: &Path) -> Outcome<Self> {
        let file = read(path)?;
        let twice = [
            ("public-key", !self.public_keys.is_empty() && !file.public_keys.is_empty()),
            ("fingerprint", !self.fingerprints.is_empty() && !file.fingerprints.is_empty()),
            ("threshold", self.threshold.is_some() && file.threshold.is_some()),
            ("since", self.since.is_some() && file.since.is_some()),
        ];
        if let Some((key, _)) = twice.iter().find(|(_, is_twice)| *is_twice) {
            return Err(Failure::usage(format_args!("--{key} is given, but {} sets it too", Shown(path))));
        }
        if self.public_keys.is_empty() && file.public_keys.is_empty() {
            return Err(Failure::trouble("it sets no public-key, and no -p is given")).about(path);
        }
        Ok(Self {
            public_keys: [file.public_keys, self.public_keys].concat(),
            fingerprints: [file.fingerprints, self.fingerprints].concat(),
            revoked: [file.revoked, self.revoked].concat(),
            threshold: file.threshold.or(self.threshold),
            since: file.since.or(self.since),
        })
    }
}

fn read(path: &Path) -> Outcome<Rules> {
    let bytes = place(path).read(LIMIT)?;
    let is_stream = place(path).is_stream();
    let file = if path.is_symlink() && !is_stream { path.canonicalize().about(path)? } else { path.into() };
    let folder = file.parent().filter(|_| !is_stream).unwrap_or(Path::new(""));
    FileKind::Policy.explain(path, &bytes, parse(&bytes, folder))
}

/// The rules of a policy whose paths start at `folder`.
pub fn parse(bytes: &[u8], folder: &Path) -> Outcome<Rules> {
    Reader { text: &encoding_rs::UTF_8.decode(bytes).0, folder }.rules()
}

struct Reader<'a> {
    text: &'a str,
    /// Where its paths start.
    folder: &'a Path,
}

type Value<'a> = Spanned<DeValue<'a>>;

impl Reader<'_> {
    fn rules(&self) -> Outcome<Rules> {
        let table = DeTable::parse(self.text).map_err(|error| {
            self.at(
                error.span().unwrap_or_default(),
                Failure::trouble(format_args!("it is not TOML: {}", error.message())),
            )
        })?;
        if table.get_ref().is_empty() {
            return Err(Failure::trouble(format_args!("it sets none of {KEYS}")));
        }
        let mut rules = Rules::default();
        for (key, value) in table.get_ref() {
            match &**key.get_ref() {
                "public-key" => rules.public_keys = self.list(value, |path| self.path(path))?,
                "fingerprint" => rules.fingerprints = self.list(value, |digits| Ok(digits.parse()?))?,
                "revoked" => rules.revoked = self.list(value, |path| self.path(path))?,
                "threshold" => rules.threshold = Some(self.threshold(value)?),
                "since" => rules.since = Some(self.since(value)?),
                other => return Err(self.slip(key, &format!("{other:.40} is unknown; the keys are {KEYS}"))),
            }
        }
        Ok(rules)
    }

    fn list<T>(&self, value: &Value, parse: impl Fn(&str) -> Outcome<T>) -> Outcome<Vec<T>> {
        let item = |item: &Value| match item.get_ref() {
            DeValue::String(text) => parse(text).map_err(|failure| self.at(item.span(), failure)),
            _ => Err(self.slip(item, "a string in quotes is needed, or a list of them")),
        };
        match value.get_ref() {
            DeValue::Array(items) if items.is_empty() => Err(self.slip(value, "the list is empty")),
            DeValue::Array(items) => items.iter().map(item).collect(),
            _ => Ok(vec![item(value)?]),
        }
    }

    fn path(&self, text: &str) -> Outcome<PathBuf> {
        if text.trim().is_empty() {
            return Err(Failure::trouble("the path is empty"));
        }
        let path = self.folder.join(text);
        let path = if path == *"-" { Path::new(".").join(path) } else { path };
        path.metadata().about(&path)?;
        // It came with the policy, and could keep us waiting.
        if Place::from(&path).is_stream() {
            return Err(Failure::new(Code::Unreadable, "it is not a regular file")).about(&path);
        }
        Ok(path)
    }

    fn threshold(&self, value: &Value) -> Outcome<NonZeroUsize> {
        let count = value.get_ref().as_integer().and_then(|it| usize::from_str_radix(it.as_str(), it.radix()).ok());
        count
            .and_then(NonZeroUsize::new)
            .ok_or_else(|| self.slip(value, "threshold is a whole number from 1, without quotes"))
    }

    fn since(&self, value: &Value) -> Outcome<u64> {
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Datetime(time) => time.to_string(),
            _ => String::new(),
        };
        when::parse(&text).map_err(|remedy| self.slip(value, &format!("for since, {remedy}")))
    }

    fn slip<T>(&self, place: &Spanned<T>, cause: &str) -> Failure {
        self.at(place.span(), Failure::trouble(cause))
    }

    fn at(&self, span: Range<usize>, failure: Failure) -> Failure {
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        failure.about(format_args!("line {line}"))
    }
}
