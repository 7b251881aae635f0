//! The option that lets `sign` and `manifest` release what they otherwise refuse.

use clap::{Args, ValueEnum};

use crate::Error;
use crate::cli::failure::Failure;
use crate::error::{Allowances, Cause};

#[derive(Args)]
pub struct Allow {
    /// Accept secret-keys, outside-links or lfs-pointers; repeatable
    ///
    /// Without this, a secret key, a symlink that leads outside the folder, and a Git LFS pointer are
    /// refused. The key that is signing is always refused.
    #[arg(long, value_name = "KIND", value_delimiter = ',', hide_possible_values = true)]
    allow: Vec<Kind>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    SecretKeys,
    OutsideLinks,
    LfsPointers,
}

impl Allow {
    pub fn allowances(&self) -> Allowances {
        Allowances {
            secret_keys: self.allow.contains(&Kind::SecretKeys),
            outside_links: self.allow.contains(&Kind::OutsideLinks),
            lfs_pointers: self.allow.contains(&Kind::LfsPointers),
        }
    }
}

/// The failure for `error`, with the options that would accept what it refuses.
pub fn explained(error: &Error) -> Failure {
    let Cause::Unfit(needed) = error.cause() else { return error.into() };
    let options = [
        (needed.secret_keys, "--allow secret-keys"),
        (needed.outside_links, "--allow outside-links"),
        (needed.lfs_pointers, "--allow lfs-pointers"),
    ];
    let options = Vec::from_iter(options.into_iter().filter_map(|(is_needed, option)| is_needed.then_some(option)));
    Failure::from(error)
        .with_hint_if_any(needed.outside_links.then_some("--follow-links takes the content that a symlink points to"))
        .with_hint_if_any((!options.is_empty()).then(|| format!("to release it as it is, add {}", options.join(" "))))
}
