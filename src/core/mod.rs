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
#[cfg(feature = "cli")]
pub(crate) mod steps;
mod values;
pub(crate) mod xof;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod backend;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
pub(crate) mod ring;
#[cfg_attr(not(target_arch = "x86_64"), allow(unused, reason = "other processors use less of it, or nothing"))]
mod vector;

#[cfg(test)]
mod constant_time;
#[cfg(test)]
pub(crate) mod testing;
