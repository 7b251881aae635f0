//! `qtesla verify`.

mod checksums;
mod downloads;
mod files;
mod freshness;
mod generated;
mod hints;
mod json;
mod keys;
mod lists;
mod output;
mod policy;
mod replace;
mod revocation;
mod signers;
