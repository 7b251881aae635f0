//! Old and withdrawn signatures.

use crate::sandbox::{Sandbox, saved_forms};

const VERIFY: &str = "qtesla verify -p k.pub";

#[test]
fn since_takes_a_date_or_a_time_and_counts_that_very_second() {
    let s = Sandbox::new();
    s.ok("qtesla sign -k k.key --time 2024-01-01 a");
    for when in
        ["2024-01-01", "2024-01-01T00:00:00Z", "2024-01-01t01:00:00+01:00", "'2023-12-31 23:59:59.5z'", "1960-01-01"]
    {
        s.ok(&format!("{VERIFY} --since {when} a"));
    }
    for when in ["2024-01-02", "2024-01-01T00:00:00.1Z", "2024-01-01T00:00:00-01:00", "90d"] {
        s.refuses(&format!("{VERIFY} --since {when} a"), 1, "signed at 2024-01-01T00:00:00Z, which is before 20");
    }
    for when in ["''", "90", "3m", "1.5d", "yesterday", "2024-02-30", "2024-01-01T12:00:00", "99999999999999999999d"] {
        s.refuses(&format!("{VERIFY} --since {when} a"), 2, "90d");
    }
}

#[test]
fn since_takes_a_span_and_allows_a_clock_that_is_a_day_ahead() {
    let s = Sandbox::new();
    for (hours, span, status) in [
        (-11, "12h", 0),
        (-13, "12H", 1),
        (-47, "2d", 0),
        (-49, "2d", 1),
        (-167, "1w", 0),
        (-169, "1w", 1),
        (23, "1h", 0),
        (25, "1h", 1),
    ] {
        s.sign_unchecked("a", qtesla::files::Claims::now().time().saturating_add_signed(hours * 3600));
        s.ok(&format!("{VERIFY} a"));
        s.run(&format!("{VERIFY} --since {span} a")).exits(status);
    }
    s.refuses(&format!("{VERIFY} --since 1h a"), 1, "more than a day ahead");
}

#[test]
fn comment_must_be_exactly_the_signed_one() {
    let s = Sandbox::with_folder();
    s.ok(&format!("qtesla sign -k k.key --comment v1.0 dist; {VERIFY} --comment v1.0 dist; {VERIFY} --comment '' a"));
    for comment in ["v1", "V1.0", "'v1.0 '", "''"] {
        s.refuses(&format!("{VERIFY} --comment {comment} dist"), 1, "the comment \"v1.0\"");
    }
    s.refuses(&format!("{VERIFY} --comment v1.0 a"), 1, "expected comment is \"v1.0\"");
}

#[test]
fn signature_that_does_not_count_vetoes_nothing_and_makes_no_threshold() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o old | tee revoked; qtesla sign --time 1999-01-01 -k old.key --append --comment old a");
    for option in ["--since 1d", "--comment ''", "--revoked revoked"] {
        s.ok(&format!("{VERIFY} -p old.pub {option} a")).never_shows("old");
        s.refuses(&format!("{VERIFY} -p old.pub --threshold 2 {option} a"), 1, "old.pub");
    }
}

#[test]
fn revoked_key_counts_for_nothing_in_every_way_of_verifying() {
    let s = Sandbox::with_folder();
    let fingerprint = s.fingerprint("k.pub");
    s.write("revoked", format!("{fingerprint} laptop \x1b stolen\n"));
    s.ok(": > none; sha256sum a > SUMS; qtesla sign -k k.key SUMS; qtesla sign --raw -k k.key a");
    let pinned = format!("--fingerprint {fingerprint} a");
    for way in ["a", "dist", "--raw a", "--checksums SUMS", "--manifest dist.manifest dist/app.tgz", &pinned] {
        s.ok(&format!("{VERIFY} --revoked none {way}"));
        s.refuses(&format!("{VERIFY} --revoked revoked --revoked none {way}"), 1, r"is revoked: laptop \u{1b} stolen");
    }
}

#[test]
fn list_of_revoked_keys_reads_the_same_however_it_was_saved_or_is_refused() {
    let s = Sandbox::new();
    let (fingerprint, other) = (s.fingerprint("k.pub"), "0".repeat(64));
    let text = format!("# withdrawn\n\n{other}\n  {}\tlost\n", fingerprint.to_uppercase());
    for form in saved_forms(&text).into_iter().chain([text.replace('\n', "\r").into()]) {
        s.write("revoked", form);
        s.refuses(&format!("{VERIFY} --revoked revoked a"), 1, "revoked: lost");
    }
    s.write("revoked", format!("# {fingerprint}\n"));
    s.ok(&format!("{VERIFY} --revoked revoked a"));
    for line in [&fingerprint[..16], "<html>", &format!("{fingerprint}0"), &format!("{other} {fingerprint}")] {
        s.write("revoked", format!("\r\n{line}\r\n"));
        s.refuses(&format!("{VERIFY} --revoked revoked a"), 3, "line 2").prints("a: FAILED\n");
    }
    s.refuses(&format!("{VERIFY} --revoked missing a"), 3, "missing");
    s.refuses(&format!("{VERIFY} --revoked k.pub a"), 3, "k.pub is a public key");
}
