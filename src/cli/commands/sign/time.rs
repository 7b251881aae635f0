//! Which time is signed. Build systems export `SOURCE_DATE_EPOCH`, and that must not backdate a release.

use super::options::Sign;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::print;
use crate::files::Claims;
use crate::files::sign::check_time;

const VARIABLE: &str = "SOURCE_DATE_EPOCH";

impl Sign {
    /// Claims that have only the time.
    pub(super) fn timed_claims(&self) -> Outcome<Claims> {
        let variable = std::env::var_os(VARIABLE).filter(|text| !text.as_encoded_bytes().trim_ascii().is_empty());
        let claims = match (self.time, variable) {
            (Some(time), _) => Claims::at(time).map_err(Failure::usage)?,
            (None, None) => Claims::now(),
            (None, Some(_)) if self.keep_time || self.raw => Claims::now(),
            (None, Some(text)) if self.deterministic => {
                text.to_str().and_then(|text| Claims::at(text.trim().parse().ok()?).ok()).ok_or_else(|| {
                    Failure::usage(format_args!(
                        "{VARIABLE} must be a number of seconds since 1970, before the year 10000"
                    ))
                })?
            }
            // With today's time, an old release that is signed again would pass as a new one.
            (None, Some(_)) if !self.require.is_empty() => {
                return Err(Failure::usage(format_args!(
                    "{VARIABLE} is set, so it is unclear which time --require should sign"
                ))
                .with_hint("add --keep-time for the time of the required signatures, or choose one with --time"));
            }
            (None, Some(_)) => {
                if !self.quiet {
                    print::warning(format_args!("{VARIABLE} is ignored, and the current time is signed"));
                    print::hint("to sign with another time, use --time");
                }
                Claims::now()
            }
        };
        check_time(&claims)?;
        Ok(claims)
    }
}
