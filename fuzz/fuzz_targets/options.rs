//! Any bytes as what only the command reads: a policy, a pattern, a time, a key in hexadecimal, and
//! a file whose kind is to be guessed.
#![no_main]

/// The command is no library, so these of its files are compiled in.
#[allow(dead_code)]
#[path = "../../src/cli"]
mod cli {
    pub mod failure;
    pub mod commands {
        pub mod verify {
            pub mod policy;
            pub mod when;
        }
    }
    pub mod disk {
        pub mod file_kind;
        pub mod paths;
        pub mod patterns;
    }
    pub mod secrets {
        pub mod key_format;
    }
    pub mod terminal {
        pub mod print;
        pub mod progress;
        pub mod text;
    }
}

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use cli::commands::verify::{policy, when};
use cli::disk::file_kind::FileKind;
use cli::disk::patterns::{self, Pattern};
use cli::secrets::key_format;
use qtesla::internal::from_hex;

/// No key of a policy that is accepted goes without its rule.
fn as_policy(bytes: &[u8]) {
    let Ok(rules) = policy::parse(bytes, Path::new("tests/fixtures/v1")) else { return };
    let lists = [rules.public_keys.len(), rules.fingerprints.len(), rules.revoked.len()].map(|length| length > 0);
    let set = lists.into_iter().chain([rules.threshold.is_some(), rules.since.is_some()]).filter(|&is_set| is_set);
    let text = encoding_rs::UTF_8.decode(bytes).0;
    assert_eq!(set.count(), toml::de::DeTable::parse(&text).unwrap().get_ref().len());
}

/// A pattern is taken back by its negation.
fn as_pattern(line: &[u8], path: &[u8]) {
    let parse = |line: &[u8]| Pattern::parse(OsStr::from_bytes(line).into());
    let (Ok(pattern), path) = (parse(line), Path::new(OsStr::from_bytes(path))) else { return };
    // The walk gives only paths within the folder.
    if path.has_root() || !patterns::exclude(std::slice::from_ref(&pattern), path, true) {
        return;
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    assert!(!patterns::exclude(&[pattern, parse(&[b"!", line].concat()).unwrap()], path, true));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| match input {
    [b'P', rest @ ..] => as_policy(rest),
    [b'X', rest @ ..] => {
        let mut parts = rest.splitn(2, |&byte| byte == 0);
        as_pattern(parts.next().unwrap(), parts.next().unwrap_or(b"name"));
    }
    [b'T', rest @ ..] => _ = when::parse(&String::from_utf8_lossy(rest)),
    [b'H', rest @ ..] => {
        if let Some(bytes) = from_hex(rest) {
            assert!(from_hex(&key_format::hex_line(&bytes)).is_some_and(|again| again == bytes));
        }
    }
    _ => _ = FileKind::all_of(input),
});
