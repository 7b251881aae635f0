//! The `qtesla` binary, run as scripts run it.
//!
//! A test goes in the module of its subcommand. What several subcommands share is in `folders`, `keys`,
//! `reading` and `writing`.
#![cfg(all(unix, feature = "cli"))]

mod bench;
mod bench_kernels;
mod fixtures;
mod folders;
mod help;
mod inspect;
mod installing;
mod kat;
mod kex;
mod keys;
mod manifest;
mod manual;
mod params;
mod projects;
mod reading;
mod sandbox;
mod server;
mod sign;
mod terminal;
mod threads;
mod usage;
mod verify;
mod writing;
