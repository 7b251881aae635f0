//! Any bytes as a checksum list.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| qtesla::fuzzing::checksums(bytes));
