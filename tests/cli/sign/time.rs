//! The signed time is the real one, unless another is asked for.

use crate::sandbox::Sandbox;

const SIGN: &str = "qtesla sign -k k.key";

fn signed_time(s: &Sandbox, key: &str) -> String {
    s.ok(&format!("qtesla verify --json -p {key}.pub a")).json()[0]["signatures"][0]["time"].as_str().unwrap().into()
}

#[test]
fn time_is_a_date_or_an_rfc_3339_time() {
    let s = Sandbox::new();
    for (typed, signed) in
        [("2024-01-01", "2024-01-01T00:00:00Z"), ("2024-01-01T12:00:00+02:00", "2024-01-01T10:00:00Z")]
    {
        s.ok(&format!("SOURCE_DATE_EPOCH=1 {SIGN} --deterministic --time {typed} a")).says_nothing();
        assert_eq!(signed_time(&s, "k"), signed);
    }
    for (typed, cause) in [("90d", "not a valid time"), ("2024-01-01T12:00:00", "offset"), ("1969-12-31", "1970")] {
        s.refuses(&format!("{SIGN} --time {typed} a"), 2, cause);
    }
}

#[test]
fn source_date_epoch_counts_only_for_a_deterministic_signature() {
    let s = Sandbox::new();
    s.ok(&format!("SOURCE_DATE_EPOCH=7 {SIGN} a b; qtesla verify -q -p k.pub --since 1h a")).says_once("--time");
    s.ok(&format!("SOURCE_DATE_EPOCH=7 {SIGN} -q a; SOURCE_DATE_EPOCH= {SIGN} a")).says_nothing();
    s.ok(&format!("SOURCE_DATE_EPOCH= {SIGN} --deterministic a; qtesla verify -p k.pub --since 1h a"));
    s.ok(&format!("SOURCE_DATE_EPOCH=7 {SIGN} --deterministic a")).says_nothing();
    assert_eq!(signed_time(&s, "k"), "1970-01-01T00:00:07Z");
}

#[test]
fn time_more_than_a_day_ahead_is_wrong_usage_from_any_source() {
    let s = Sandbox::with_colleagues();
    let ahead = |hours: u32| format!("SOURCE_DATE_EPOCH=$(($(date +%s) + {hours} * 3600)) {SIGN} --deterministic a");
    s.ok(&ahead(23));
    s.refuses(&ahead(25), 2, "more than a day ahead");
    s.refuses(&format!("{SIGN} --time 2999-01-01 a"), 2, "more than a day ahead");
    s.sign_unchecked("a", 1 << 35);
    s.refuses("qtesla sign -k bob.key --require k.pub --keep-time a", 2, "more than a day ahead");
}

#[test]
fn keep_time_takes_the_earliest_time_of_the_required_signatures() {
    let s = Sandbox::with_colleagues();
    s.ok(&format!("{SIGN} --time 2022-01-01 a; qtesla sign -k carol.key --time 2021-01-01 a"));
    let again = "SOURCE_DATE_EPOCH=7 qtesla sign -k bob.key --require k.pub";
    s.refuses(&format!("{again} a"), 2, "--keep-time");
    for (options, time) in [
        ("--keep-time", "2022-01-01T00:00:00Z"),
        ("--keep-time --require carol.pub", "2021-01-01T00:00:00Z"),
        ("--time 2020-01-01", "2020-01-01T00:00:00Z"),
        ("--deterministic", "1970-01-01T00:00:07Z"),
    ] {
        s.ok(&format!("{again} {options} a")).says_nothing();
        assert_eq!(signed_time(&s, "bob"), time);
    }
}
