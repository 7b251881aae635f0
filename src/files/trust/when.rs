//! Times, as `--since` and a policy give them.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// Seconds since 1970, from a date in UTC, an RFC 3339 time, or a span back from now.
pub fn parse_time_or_span(text: &str) -> Result<u64, &'static str> {
    match span(text.trim()) {
        Some(span) => Ok((Timestamp::now().as_second() - span).max(0) as u64),
        None => parse_time(text).map_err(
            |_| "use a date such as 2026-01-31, a time such as 2026-01-31T12:00:00Z, or a span such as 90d or 12h",
        ),
    }
}

/// Seconds since 1970, from a date in UTC or an RFC 3339 time. A fraction of a second is rounded up.
pub(super) fn parse_time(text: &str) -> Result<u64, &'static str> {
    let text = text.trim();
    let time: Timestamp = (text.parse().ok().or_else(|| date(text)))
        .ok_or("use a date such as 2026-01-31, or a time such as 2026-01-31T12:00:00Z")?;
    Ok((time.as_second() + i64::from(time.subsec_nanosecond() > 0)).max(0) as u64)
}

/// A time of day without an offset would be ambiguous, so nothing may follow.
fn date(text: &str) -> Option<Timestamp> {
    let date: Date = text.parse().ok().filter(|_| text.len() == "YYYY-MM-DD".len())?;
    TimeZone::UTC.to_timestamp(date.into()).ok()
}

/// In seconds. There is no `m`, which could be minutes or months.
fn span(text: &str) -> Option<i64> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let units = [("s", 1), ("min", 60), ("h", 3600), ("d", 86400), ("w", 7 * 86400)];
    let (_, seconds) = units.into_iter().find(|(name, _)| unit.eq_ignore_ascii_case(name))?;
    Some(i64::from(count.parse::<u32>().ok()?) * seconds)
}
