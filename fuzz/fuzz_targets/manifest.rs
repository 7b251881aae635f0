//! Any bytes as a manifest, or as two to merge if there is a zero byte between them.
#![no_main]

use qtesla::files::{Listing, Manifest, Merger};

/// The order of the parts makes no difference, and no path is lost.
fn merge(a: &Manifest, b: &Manifest) {
    let merged = |a: &Manifest, b: &Manifest| Merger::new().with("a", a.clone())?.with("b", b.clone())?.finish();
    let all = merged(a, b).ok();
    assert_eq!(all, merged(b, a).ok());
    assert!(all.is_none_or(|all| a.paths().chain(b.paths()).all(|path| all.paths().any(|it| it == path))));
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if let [a, b] = &text.splitn(2, |&byte| byte == 0).flat_map(Manifest::parse).collect::<Vec<_>>()[..] {
        merge(a, b);
    }
    let Ok(manifest) = Manifest::parse(text) else { return };
    assert_eq!(Manifest::parse(manifest.to_text().unwrap()).unwrap(), manifest);
    let listing = Listing::from(manifest);
    for entry in listing.entries() {
        let mut components = entry.path().split(|&byte| byte == b'/');
        assert!(components.clone().all(|component| !matches!(component, b"" | b"." | b"..")));
        assert_eq!(listing.entry_for(entry.path()).unwrap().path(), entry.path());
        let by_name = listing.entry_for(components.next_back().unwrap());
        assert!(!matches!(by_name, Err(qtesla::Error::Unlisted)));
        assert!(entry.check(&b"one"[..]).is_err() || entry.check(&b"other"[..]).is_err());
    }
});
