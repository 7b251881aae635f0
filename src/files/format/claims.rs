//! What a signer says about a file.

use std::time::SystemTime;

use crate::encoding::fields::{Reader, put_field};
use crate::{Error, Result};

const MOST_TEXT_BYTES: usize = 1024;
/// The first second of the year 10000.
const END_OF_TIME: u64 = 253_402_300_800;

/// The time, file name and comment that are signed together with a file's content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claims {
    time: u64,
    name: Vec<u8>,
    comment: String,
}

impl Claims {
    /// Creates claims with this signing time, and with no name or comment. The time is in seconds since
    /// 1970, and must be before the year 10000.
    pub fn at(time: u64) -> Result<Self> {
        if time >= END_OF_TIME {
            return Err(Error::past_limit("the time of signing", "the year 9999"));
        }
        Ok(Self { time, name: Vec::new(), comment: String::new() })
    }

    /// Creates claims with the current time, and with no name or comment.
    pub fn now() -> Self {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self { time: time.min(END_OF_TIME - 1), ..Self::none().clone() }
    }

    /// Sets the file name, without any folder. It can have up to 1024 bytes.
    pub fn with_name(self, name: &[u8]) -> Result<Self> {
        check_length("the name", name)?;
        Ok(Self { name: name.to_vec(), ..self })
    }

    /// Sets the comment. It can have up to 1024 bytes, and no control characters.
    pub fn with_comment(self, comment: &str) -> Result<Self> {
        check_length("the comment", comment.as_bytes())?;
        if let Some(control) = comment.chars().find(|c| c.is_control()) {
            return Err(Error::malformed(format!("the comment contains the control character {control:?}")));
        }
        Ok(Self { comment: comment.into(), ..self })
    }

    /// When the signer claims to have signed, in seconds since 1970.
    pub fn time(&self) -> u64 {
        self.time
    }

    /// The signed file name, if there is one. It need not be UTF-8.
    pub fn name(&self) -> Option<&[u8]> {
        (!self.name.is_empty()).then_some(&self.name)
    }

    /// The signed comment, if there is one.
    pub fn comment(&self) -> Option<&str> {
        (!self.comment.is_empty()).then_some(&self.comment)
    }

    pub(crate) fn none() -> &'static Self {
        static NONE: Claims = Claims { time: 0, name: Vec::new(), comment: String::new() };
        &NONE
    }

    pub(crate) fn with_time_of(self, other: &Self) -> Self {
        Self { time: other.time, ..self }
    }

    /// Whether the time is further in the future than a difference between clocks explains.
    pub(crate) fn is_over_a_day_ahead(&self) -> bool {
        self.time > Self::now().time + 24 * 60 * 60
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        let claims = Self::at(u64::from_be_bytes(reader.array("time")?))?.with_name(reader.field("name")?)?;
        let comment = str::from_utf8(reader.field("comment")?);
        let comment = comment.map_err(|_| Error::malformed("the comment is not UTF-8"))?;
        claims.with_comment(comment)
    }

    pub(super) fn write(&self, body: &mut Vec<u8>) {
        body.extend(self.time.to_be_bytes());
        put_field(body, &self.name);
        put_field(body, self.comment.as_bytes());
    }
}

fn check_length(what: &str, text: &[u8]) -> Result<()> {
    match text.len() {
        ..=MOST_TEXT_BYTES => Ok(()),
        _ => Err(Error::past_limit(what, format_args!("{MOST_TEXT_BYTES} bytes"))),
    }
}
