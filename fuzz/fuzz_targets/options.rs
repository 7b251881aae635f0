//! Any bytes as a policy, a pattern, a time, a key in hexadecimal or base64, and a file whose kind is
//! to be guessed.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| qtesla::fuzzing::options(bytes));
