//! Points in time, as reports and people write them.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// In seconds this is the year 5138, and in milliseconds 1973.
const FIRST_IN_MILLISECONDS: f64 = 1e11;

/// How spreadsheets show a date, where every country means the same by it.
const DATES: [&str; 8] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
];
const CLOCKS: [&str; 5] = ["", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p"];
/// From 1990 to 2199.
pub(crate) const TIMES_OF_RUNS: Range<i64> = 631_152_000_000..7_258_118_400_000;

/// Milliseconds since the Unix epoch, from ISO 8601, RFC 2822, a spreadsheet's date, or Unix
/// seconds or milliseconds. A time with no offset is UTC. `01/02/2024` is not read, since
/// countries differ on it.
///
/// ```
/// assert_eq!(prio_formats::parse_time("1970-01-01 01:00:02+01:00"), Some(2000));
/// ```
pub fn parse_time(text: &str) -> Option<i64> {
    let text = text.trim();
    let time = match text.parse::<f64>() {
        Ok(number) => from_digits(text).or_else(|| from_unix(number)),
        Err(_) => from_iso(text)
            .or_else(|| DateTimeParser::new().parse_timestamp(text).ok())
            .or_else(|| from_spreadsheet(text)),
    };
    time.map(Timestamp::as_millisecond)
}

/// Whether no test ran then, as in the years 1, 1601, 1900 and 1970 that tools write for no time.
pub(crate) fn is_placeholder(milliseconds: i64) -> bool {
    !TIMES_OF_RUNS.contains(&milliseconds)
}

/// `20240102`, `202401021530` or `20240102153000`. As Unix times, these would be placeholders.
fn from_digits(text: &str) -> Option<Timestamp> {
    let (date, clock) = text.split_at_checked(8)?;
    let time = match clock.len() {
        0 => from_iso(date)?,
        4 | 6 => from_iso(&format!("{date}T{clock}"))?,
        _ => return None,
    };
    (!is_placeholder(time.as_millisecond())).then_some(time)
}

fn from_spreadsheet(text: &str) -> Option<Timestamp> {
    for date in DATES {
        for clock in CLOCKS {
            let Ok(local) = DateTime::strptime([date, clock].concat(), text) else { continue };
            // A year of two digits could also be the day.
            if local.year() >= 1000 {
                return Offset::UTC.to_timestamp(local).ok();
            }
        }
    }
    None
}

fn from_unix(number: f64) -> Option<Timestamp> {
    if number < 0.0 || number.is_nan() {
        return None;
    }
    let milliseconds = if number < FIRST_IN_MILLISECONDS { number * 1000.0 } else { number };
    Timestamp::from_millisecond(milliseconds.round() as i64).ok()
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
