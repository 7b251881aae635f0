//! Times, as options and a policy give them.

use jiff::civil;
use jiff::fmt::temporal::Pieces;

use crate::error::Flaw;
use crate::files::format::Claims;

const NO_TIME: &str = "is not a valid time";

/// Seconds since 1970, from a date in UTC, an RFC 3339 time, or a span back from now.
pub(crate) fn parse_time_or_span(text: &str) -> Result<u64, Flaw> {
    let remedy = "use a date such as 2026-01-31, a time such as 2026-01-31T12:00:00Z, or a span such as 90d or 12h";
    match span(text.trim()) {
        Some(span) => Ok(Claims::now().time().saturating_sub(span)),
        None => parse_time(text).map(clamped).map_err(|Flaw(problem, _)| Flaw(problem, Some(remedy))),
    }
}

/// Seconds since 1970, from a date in UTC or an RFC 3339 time. A fraction of a second is rounded up.
pub(crate) fn parse_time(text: &str) -> Result<i64, Flaw> {
    let flaw = |problem| Flaw(problem, Some("use a date such as 2026-01-31, or a time such as 2026-01-31T12:00:00Z"));
    let text = text.trim();
    let pieces = Pieces::parse(text).map_err(|_| flaw(NO_TIME))?;
    let (time, offset) = match (pieces.time(), pieces.to_numeric_offset()) {
        (Some(time), Some(offset)) => (time, offset.seconds()),
        (Some(_), None) => return Err(flaw("is not a valid time, because its offset from UTC is missing")),
        (None, _) if text.len() == "YYYY-MM-DD".len() => (civil::Time::midnight(), 0),
        (None, _) => return Err(flaw(NO_TIME)),
    };
    // Civil time, because jiff's timestamps end a day before ours do.
    let elapsed = pieces.date().to_datetime(time).duration_since(civil::date(1970, 1, 1).into());
    Ok(elapsed.as_secs() - i64::from(offset) + i64::from(elapsed.subsec_nanos() > 0))
}

/// For a limit. Nothing was signed before 1970.
pub(super) fn clamped(time: i64) -> u64 {
    time.max(0) as u64
}

/// In seconds. There is no `m`, which could be minutes or months.
fn span(text: &str) -> Option<u64> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let units = [("s", 1), ("min", 60), ("h", 3600), ("d", 86400), ("w", 7 * 86400)];
    let (_, seconds) = units.into_iter().find(|(name, _)| unit.eq_ignore_ascii_case(name))?;
    Some(u64::from(count.parse::<u32>().ok()?) * seconds)
}
