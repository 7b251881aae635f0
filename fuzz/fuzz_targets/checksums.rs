//! Any bytes as a checksum list.
#![no_main]

use qtesla::files::ChecksumList;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let Ok(list) = ChecksumList::parse(text) else { return };
    assert!(!list.entries().is_empty());
    for entry in list.entries() {
        assert!(std::ptr::eq(list.find(entry.path()).unwrap(), entry));
        // An entry without a checksum would fit anything.
        assert!(entry.check(&b"one"[..]).is_err() || entry.check(&b"other"[..]).is_err());
    }
});
