//! Reads JUnit reports as one run.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use prio_formats::{Case, Error, Report};
use prio_suite::{digest, hex_digest};

use super::files::{earliest, modified};
use super::warning::{RecordWarning, keep_warnings};

/// How far a clock or a file system's times may be off.
const SLACK_MILLIS: i64 = 2_000;
/// No time zone is further ahead of UTC.
const FURTHEST_ZONE_MILLIS: i64 = 14 * 60 * 60 * 1000;

/// The JUnit reports of one run. Times are in milliseconds since the Unix epoch.
pub(super) struct JunitRun {
    /// A hash of their bytes.
    pub(super) id: String,
    pub(super) cases: Vec<Case>,
    /// When the first of them began, if they say.
    pub(super) started: Option<i64>,
    /// When the oldest file was written.
    pub(super) written: Option<i64>,
}

pub(super) fn read(
    paths: &[PathBuf],
    warnings: &mut Vec<RecordWarning>,
) -> Result<JunitRun, Error> {
    let mut started = None;
    let mut written = None;
    let mut cases_by_file = Vec::new();
    let mut digests = Vec::new();
    for path in paths {
        let report = keep_warnings(prio_formats::read_junit(path)?, warnings);
        let modified = modified(path);
        started = earliest(started, start_time(&report, modified, &TimeZone::system()));
        written = earliest(written, modified);
        cases_by_file.push((path.clone(), report.cases));
        digests.push(digest_of(path).map_err(|cause| Error::io(path, &cause))?);
    }
    let cases = keep_warnings(prio_formats::join_reports(cases_by_file), warnings);
    // The same reports are the same run under any names.
    digests.sort_unstable();
    let id = hex_digest(digests.into_iter().map(u64::to_be_bytes));
    Ok(JunitRun { id, cases, started, written })
}

/// A piece at a time, since a report may be larger than memory.
fn digest_of(path: &Path) -> io::Result<u64> {
    const PIECE_BYTES: u64 = 1 << 20;
    let file = File::open(path)?;
    let mut so_far = 0_u64;
    loop {
        let mut piece = so_far.to_be_bytes().to_vec();
        if (&file).take(PIECE_BYTES).read_to_end(&mut piece)? == 0 {
            return Ok(so_far);
        }
        so_far = digest([piece]);
    }
}

/// When the run began, given when its file was `written`. A time with no offset is local from some
/// reporters and UTC from others, so this takes the later reading that is not after the file.
fn start_time(report: &Report, written: Option<i64>, zone: &TimeZone) -> Option<i64> {
    let as_utc = report.time?;
    if !report.time_lacks_offset {
        return Some(as_utc);
    }
    let Some(written) = written else { return Some(as_utc) };
    let clock = TimeZone::UTC.to_datetime(Timestamp::from_millisecond(as_utc).ok()?);
    let as_local = zone.to_timestamp(clock).ok()?.as_millisecond();
    for reading in [as_utc.max(as_local), as_utc.min(as_local)] {
        if reading <= written + SLACK_MILLIS {
            return Some(reading);
        }
    }
    // Both are after the file, as when the report was made in a zone further east.
    if as_utc - written <= FURTHEST_ZONE_MILLIS { Some(written) } else { Some(as_utc) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: i64 = 3_600_000;

    /// The start of a run whose file was written at noon UTC, in hours of that day.
    fn start(timestamp: &str, hours_east: i8) -> i64 {
        let xml = format!("<testsuite timestamp='2024-01-02T{timestamp}'/>");
        let report = prio_formats::parse_junit("", xml.as_bytes()).unwrap().value;
        let zone = TimeZone::fixed(jiff::tz::offset(hours_east));
        let midnight = prio_formats::parse_time("2024-01-02").unwrap();
        start_time(&report, Some(midnight + 12 * HOUR), &zone).unwrap() / HOUR - midnight / HOUR
    }

    #[test]
    fn a_time_with_no_offset_is_local_or_utc_as_the_file_shows() {
        assert_eq!([start("20:00:00", 9), start("11:00:00", 9)], [11, 11]);
        assert_eq!([start("03:00:00", -8), start("11:00:00", -8)], [11, 11]);
        assert_eq!(start("20:00:00", 0), 12);
        assert_eq!([start("03:00:00Z", -8), start("03:00:00+01:00", -8)], [3, 2]);
    }
}
