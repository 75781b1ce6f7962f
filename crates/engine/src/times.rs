//! A stored time, written out.

use docket_protocol::Timestamp;
use jiff::tz::TimeZone;

pub fn instant(at: Timestamp) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(at.0).unwrap_or_default()
}

/// In the person's time zone.
pub fn local(at: Timestamp, format: &str) -> String {
    instant(at).to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}
