//! `qtesla verify`.

mod checksums;
mod downloads;
mod files;
mod freshness;
mod generated;
mod generated_pins;
mod hints;
mod json;
mod keys;
mod lists;
mod output;
mod pinning;
mod policy;
mod provenance;
mod replace;
mod revocation;
mod signers;
