//! Points in time, as reports and people write them.

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// In seconds this is the year 5138, and in milliseconds 1973.
const FIRST_IN_MILLISECONDS: f64 = 1e11;

/// Milliseconds since the Unix epoch, from ISO 8601, RFC 2822, or Unix seconds or milliseconds.
/// A time with no offset is UTC. `01/02/2024` is not read, since countries differ on it.
///
/// ```
/// assert_eq!(prio_formats::parse_time("1970-01-01 01:00:02+01:00"), Some(2000));
/// ```
pub fn parse_time(text: &str) -> Option<i64> {
    let text = text.trim();
    let time = match text.parse::<f64>() {
        Ok(number) => from_unix(number),
        Err(_) => from_iso(text).or_else(|| DateTimeParser::new().parse_timestamp(text).ok()),
    };
    time.map(Timestamp::as_millisecond)
}

fn from_unix(number: f64) -> Option<Timestamp> {
    let milliseconds = if number < FIRST_IN_MILLISECONDS { number * 1000.0 } else { number };
    Timestamp::from_millisecond(milliseconds.round() as i64).ok().filter(|_| number >= 0.0)
}

/// Whether `text` is a date and time that could be in any zone.
pub(crate) fn lacks_offset(text: &str) -> bool {
    Pieces::parse(&as_iso(text)).is_ok_and(|pieces| pieces.offset().is_none())
        && !text.ends_with("UTC")
}

/// Spreadsheets write `2024/01/02`, git a space before the offset, and others `UTC`.
fn as_iso(text: &str) -> String {
    let text = text.trim_end_matches(" UTC").replacen('/', "-", 2);
    text.replace(" +", "+").replace(" -", "-")
}

fn from_iso(text: &str) -> Option<Timestamp> {
    let text = as_iso(text);
    let pieces = Pieces::parse(&text).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    pieces.to_numeric_offset().unwrap_or(Offset::UTC).to_timestamp(local).ok()
}

/// ISO 8601 in UTC.
pub(crate) fn format_time(milliseconds: i64) -> String {
    let time = Timestamp::from_millisecond(milliseconds);
    time.map_or_else(|_| milliseconds.to_string(), |time| time.to_string())
}
