//! The list of signature algorithms.

use std::fmt;
use std::str::FromStr;

use super::{hybrid, ml_dsa};
use crate::core::scheme::{Scheme, Status};
use crate::core::{qtesla, tesla, tesla_sharp};
use crate::{Error, Result};

fn schemes() -> impl Iterator<Item = &'static dyn Scheme> {
    let qtesla = qtesla::params::ALL.iter().map(|&set| set as &dyn Scheme);
    let tesla_sharp = tesla_sharp::params::ALL.iter().map(|&set| set as &dyn Scheme);
    let tesla = tesla::params::ALL.iter().map(|&set| set as &dyn Scheme);
    qtesla.chain(tesla_sharp).chain(tesla).chain(ml_dsa::ALL)
}

/// A signature algorithm: a parameter set, optionally combined with Ed25519. The default is qTESLA-p-III.
///
/// Parsing ignores letter case, dashes and underscores, and you can leave out `qTESLA-`.
///
/// ```
/// let algorithm: qtesla::Algorithm = "p-i".parse()?;
/// assert_eq!(algorithm.signature_len(), 2592);
/// assert_eq!(algorithm.with_ed25519()?.to_string(), "qTESLA-p-I+Ed25519");
/// # Ok::<(), qtesla::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Algorithm {
    index: usize,
    hybrid: bool,
}

impl Algorithm {
    /// Returns every parameter set, without the hybrids. Later releases may add more.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..schemes().count()).map(|index| Self { index, hybrid: false })
    }

    /// Returns the hybrid of this qTESLA or ML-DSA set and Ed25519. A hybrid signature contains one
    /// signature of each, and both must be valid. This is not the IETF's composite signature format.
    ///
    /// Each half of a *raw* hybrid signature is also valid on its own, for that half of the key. A file
    /// signature covers the hybrid's name, so it cannot be split in this way.
    pub fn with_ed25519(self) -> Result<Self> {
        if !self.scheme().about().has_stable_seeds {
            return Err(Error::malformed(format!(
                "{self} cannot be combined with Ed25519, only the qTESLA and ML-DSA sets can"
            )));
        }
        Ok(Self { hybrid: true, ..self })
    }

    /// Whether this is a hybrid with Ed25519.
    pub fn is_hybrid(self) -> bool {
        self.hybrid
    }

    /// Whether it can sign and verify a [`MessageStream`](crate::MessageStream). The qTESLA and ML-DSA sets
    /// can, unless they are hybrids.
    pub fn can_stream(self) -> bool {
        self.scheme().streaming().is_some() && !self.hybrid
    }

    /// Whether the parameter set is current, standard, superseded, withdrawn or for research.
    pub fn status(self) -> Status {
        self.scheme().about().status
    }

    /// The reason to avoid this set, or `None` if it is [current](Status::Current) or a
    /// [standard](Status::Standard).
    pub fn caution(self) -> Option<&'static str> {
        self.scheme().about().caution
    }

    /// The security level that the authors claim for the scheme, as text. For qTESLA this is λ in the
    /// paper's Table 2, and the NIST category. Quote the category: its seeds have 256 bits, so Grover's
    /// search limits every set to about 128 bits against a quantum computer.
    pub fn claimed_security(self) -> &'static str {
        self.scheme().about().claim.text
    }

    /// The set's numeric parameters, named as in its paper or standard.
    pub fn parameters(self) -> Vec<(&'static str, f64)> {
        self.scheme().parameters()
    }

    /// The crate that implements the set, or `None` if this crate does. Another crate's sets use one thread,
    /// and preparing their keys saves no time. Any back end but the portable one lets the crate choose its code.
    pub fn provider(self) -> Option<&'static str> {
        self.scheme().about().provider
    }

    /// The size in bytes of a raw public key.
    pub fn public_key_len(self) -> usize {
        self.scheme().sizes().public_key + usize::from(self.hybrid) * hybrid::PUBLIC_KEY_BYTES
    }

    /// The size in bytes of a raw secret key, which for ML-DSA is the seed. A hybrid has no raw secret key.
    pub fn secret_key_len(self) -> Option<usize> {
        (!self.hybrid).then(|| self.scheme().sizes().secret_key)
    }

    /// The size in bytes of a raw signature.
    pub fn signature_len(self) -> usize {
        self.scheme().sizes().signature + usize::from(self.hybrid) * hybrid::SIGNATURE_BYTES
    }

    pub(crate) fn scheme(self) -> &'static dyn Scheme {
        schemes().nth(self.index).expect("indices come from this list")
    }

    /// The algorithm that a file names. Files spell names exactly.
    pub(crate) fn from_exact_name(name: &[u8]) -> Option<Self> {
        Self::all_with_hybrids().find(|algorithm| algorithm.to_string().as_bytes() == name)
    }

    fn spellings(self) -> [String; 2] {
        let name = self.to_string();
        [loosely(&name), loosely(name.trim_start_matches("qTESLA-"))]
    }

    pub(super) fn all_with_hybrids() -> impl Iterator<Item = Self> {
        Self::all().chain(Self::all().filter_map(|algorithm| algorithm.with_ed25519().ok()))
    }

    /// Checks the length of a packed key, and names the sets that it would fit.
    pub(super) fn check_key_length(
        self,
        what: &str,
        found: usize,
        length: impl Fn(Self) -> Option<usize>,
    ) -> Result<()> {
        let expected = length(self).ok_or_else(|| self.no_packed_secret())?;
        if found == expected {
            return Ok(());
        }
        let fitting: Vec<_> =
            Self::all().filter(|&set| length(set) == Some(found)).map(|set| set.to_string()).collect();
        let hint = if fitting.is_empty() { String::new() } else { format!(", which matches {}", fitting.join(" or ")) };
        Err(Error::malformed(format!("a {what} for {self} has {expected} bytes, but this one has {found}{hint}")))
    }

    pub(super) fn no_packed_secret(self) -> Error {
        Error::malformed(format!("{self} is a hybrid, which has no raw secret key"))
    }
}

impl Default for Algorithm {
    fn default() -> Self {
        let is_default = |set: &Self| set.scheme().about().name == qtesla::params::P_III.about.name;
        Self::all().find(is_default).expect("the default is in the list")
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&[self.scheme().about().name, if self.hybrid { hybrid::NAME_SUFFIX } else { "" }].concat())
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let typed = loosely(text);
        Self::all_with_hybrids().find(|algorithm| algorithm.spellings().contains(&typed)).ok_or_else(|| {
            Error::malformed("unknown parameter set")
                .with_hint(format!("the closest names are {}", nearest(&typed).join(", ")))
        })
    }
}

fn nearest(typed: &str) -> Vec<String> {
    // The measure is quadratic, and no name is this long.
    let typed: String = typed.chars().take(40).collect();
    let likeness =
        |set: &Algorithm| set.spellings().iter().map(|name| strsim::jaro_winkler(name, &typed)).fold(0.0, f64::max);
    let mut sets: Vec<_> = Algorithm::all_with_hybrids().filter(|set| set.hybrid == typed.contains('+')).collect();
    // Where nothing is alike, those that are meant for use come first.
    sets.sort_by_key(|set| set.caution().is_some());
    sets.sort_by(|a, b| likeness(b).max(0.6).total_cmp(&likeness(a).max(0.6)));
    sets.iter().take(3).map(Algorithm::to_string).collect()
}

/// A set's name without what people spell differently.
pub(crate) fn loosely(name: &str) -> String {
    name.trim().replace(['-', '_', ' '], "").to_ascii_lowercase()
}
