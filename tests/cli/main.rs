//! The `qtesla` binary, run as scripts run it.
#![cfg(all(unix, feature = "cli"))]

mod bad_files;
mod checksums;
mod faults;
mod fixtures;
mod interchange;
mod key_exchange;
mod limits;
mod losses;
mod manual;
mod messages;
mod ordinary_files;
mod release;
mod sandbox;
mod signing;
mod terminal;
mod tools;
