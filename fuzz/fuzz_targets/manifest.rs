//! Any bytes as a manifest, or as two to merge if there is a zero byte between them.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| qtesla::fuzzing::manifest(bytes));
