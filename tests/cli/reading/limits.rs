//! Each limit of the formats, just below and just above, under a cap on memory and time.

use crate::sandbox::{Sandbox, at, capped};

/// `file`, filled up to `size` with copies of `filler`.
fn pad(s: &Sandbox, file: &str, to: &str, filler: &str, size: usize) {
    let mut text = s.read(file).into_bytes();
    text.extend(filler.repeat(size / filler.len() + 1).as_bytes());
    s.write(to, &text[..size]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn key_or_signature_file_may_have_16_mib() {
    let s = Sandbox::new();
    for (file, command) in [("k.key", "pubkey -k"), ("k.pub", "verify a -p"), ("a.qsig", "verify -p k.pub a -s")] {
        pad(&s, file, "big", "\n", 16 << 20);
        s.ok(&capped(128, 10, &format!("qtesla {command} big; qtesla {command} <(cat big)")));
        for too_big in ["big", "<(cat big)", "/dev/zero"] {
            pad(&s, file, "big", "\n", (16 << 20) + 1);
            s.refuses(&capped(64, 2, &format!("qtesla {command} {too_big}")), 3, "16 MiB");
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn text_that_is_all_markers_or_dashes_takes_linear_time() {
    let s = Sandbox::new();
    for filler in ["-", "----- ", "-----END A-----", " -----BEGIN X----- ", "é-"] {
        pad(&s, "k.pub", "big", filler, 16 << 20);
        s.ok(&capped(320, 10, "qtesla verify -p big a"));
    }
}

#[test]
fn signature_file_may_have_64_signatures() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other");
    s.write("a.qsig", s.read("a.qsig").repeat(64));
    s.ok(&capped(32, 2, "qtesla verify -p k.pub a; qtesla inspect a.qsig"));
    s.refuses(&capped(32, 2, "qtesla sign -k other.key --append a"), 3, "limit of 64");
    s.ok("cat b.qsig >> a.qsig");
    s.refuses(&capped(32, 2, "qtesla verify -p k.pub a"), 3, "limit of 64");
    s.refuses(&capped(32, 2, "qtesla inspect a.qsig"), 3, "limit of 64");
}

#[test]
fn name_and_comment_may_have_1024_bytes() {
    let (s, text) = (Sandbox::new(), "é".repeat(512));
    for (option, length_at) in [("--name", at::AFTER_FINGERPRINT + 8), ("--comment", at::COMMENT_LENGTH)] {
        s.refuses(&capped(32, 2, &format!("qtesla sign -k k.key {option} {text}x a")), 2, "1024 bytes");
        s.ok(&capped(
            32,
            2,
            &format!("qtesla sign -k k.key --replace {option} {text} a; qtesla verify -p k.pub --any-name a"),
        ));
        s.edit_body("a.qsig", "a.qsig", |body| drop(body.splice(length_at + 3..length_at + 4, *b"\x01x")));
        s.refuses(&capped(32, 2, "qtesla verify -p k.pub --any-name a"), 3, "1024 bytes");
    }
}

#[test]
fn time_ends_with_the_year_9999() {
    let s = Sandbox::new();
    s.refuses("SOURCE_DATE_EPOCH=253402300800 qtesla sign -k k.key --deterministic a", 2, "year 10000");
    s.sign_unchecked("a", 253402300799);
    s.ok("qtesla verify -p k.pub a");
    s.edit_body("a.qsig", "a.qsig", |body| {
        body[at::AFTER_FINGERPRINT..][..8].copy_from_slice(&253402300800u64.to_be_bytes())
    });
    s.refuses("qtesla verify -p k.pub a", 3, "year 9999");
}

#[test]
#[ignore = "needs a gibibyte; .ci/run runs it"]
fn argon2_may_cost_1_gib_16_passes_and_16_lanes() {
    let s = Sandbox::new();
    s.ok("QTESLA_PASSPHRASE=x qtesla keygen -a p-III --encrypt -o e");
    // A changed cost changes the key, so "wrong passphrase" shows that the cost was paid.
    for (costs, mebibytes, cause) in [
        ([1u32 << 20, 1, 1], 1100, "wrong passphrase"),
        ([128, 16, 16], 32, "wrong passphrase"),
        ([1 << 20, 1, 1], 32, "not available"),
        ([(1 << 20) + 1, 1, 1], 32, "limit of 1 GiB"),
        ([64 << 20, 3, 4], 32, "limit of 1 GiB"),
        ([1024, 17, 1], 32, "limit of 16"),
        ([1024, 1, 17], 32, "limit of 16"),
        ([1024, 0, 1], 32, "invalid"),
        ([1024, 1, 0], 32, "invalid"),
        ([0, 1, 1], 32, "invalid"),
    ] {
        s.edit_body("e.key", "costly.key", |body| {
            body[at::AFTER_FINGERPRINT + 2..][..12].copy_from_slice(costs.map(u32::to_be_bytes).as_flattened())
        });
        s.refuses(&capped(mebibytes, 30, "QTESLA_PASSPHRASE=x qtesla sign -k costly.key a"), 3, cause);
    }
}

#[test]
#[ignore = "writes 256 MiB; .ci/run runs it"]
fn checksum_list_may_have_256_mib() {
    let s = Sandbox::new();
    s.ok("sha256sum a > short");
    pad(&s, "short", "SUMS", &format!("#{}\n", " ".repeat(999)), 256 << 20);
    s.ok(&capped(320, 30, "qtesla sign -k k.key SUMS; qtesla verify -p k.pub --checksums SUMS")).prints("a: OK\n");
    s.ok("echo >> SUMS");
    s.refuses(&capped(32, 2, "qtesla verify -p k.pub --checksums SUMS"), 3, "256 MiB");
    s.refuses(&capped(640, 10, "qtesla verify -p k.pub --checksums /dev/zero -s SUMS.qsig"), 3, "256 MiB");
}
