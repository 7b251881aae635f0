//! The schemes and the arithmetic under them. Nothing here knows of files or text.

pub(crate) mod newhope;
pub(crate) mod qtesla;
pub(crate) mod tesla;
pub(crate) mod tesla_sharp;

pub(crate) mod challenge;
pub(crate) mod engine;
pub(crate) mod polynomial;
pub(crate) mod sampling;
pub(crate) mod scheme;
pub(crate) mod xof;

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod backend;
mod portable;
pub(crate) mod ring;

#[cfg(test)]
pub(crate) mod testing;
