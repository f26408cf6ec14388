//! What a JUnit report leaves open: its time zone, its retries, and which cases are one test.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use prio_core::Outcome;
use prio_formats::{Case, Report};

/// How far a clock or a file system's times may be off.
const SLACK_MILLIS: i64 = 2_000;
/// No time zone is further ahead of UTC.
const FURTHEST_ZONE_MILLIS: i64 = 14 * 60 * 60 * 1000;

/// When the run began, given when its file was `written`. A time with no offset is local from some
/// reporters and UTC from others, so this takes the later reading that is not after the file.
pub(super) fn start_time(report: &Report, written: Option<i64>, zone: &TimeZone) -> Option<i64> {
    let as_utc = report.time?;
    let Some(written) = written.filter(|_| report.time_lacks_offset) else { return Some(as_utc) };
    let clock = TimeZone::UTC.to_datetime(Timestamp::from_millisecond(as_utc).ok()?);
    let as_local = zone.to_timestamp(clock).ok()?.as_millisecond();
    let possible = [as_utc, as_local].into_iter().filter(|&time| time <= written + SLACK_MILLIS);
    let is_from_further_east = as_utc - written <= FURTHEST_ZONE_MILLIS;
    possible.max().or(Some(if is_from_further_east { written } else { as_utc }))
}

/// Some reporters write a retry as a second case. The test stays failed, since two tests of one
/// name would look the same, and it counts as flaky.
pub(super) fn mark_retries(cases: &mut [Case]) {
    let mut failed = HashSet::new();
    for case in cases {
        let key = || (case.id.clone(), case.file.clone());
        match case.outcome {
            Outcome::Failed => _ = failed.insert(key()),
            Outcome::Passed if !failed.is_empty() => case.flaky |= failed.contains(&key()),
            Outcome::Passed | Outcome::Skipped => {}
        }
    }
}

/// Puts its file before an id that cases of several files have.
pub(super) fn tell_namesakes_apart(cases: &mut [Case]) {
    let (mut files, mut shared) = (HashMap::new(), HashSet::new());
    for case in cases.iter() {
        let Some(file) = &case.file else { continue };
        if *files.entry(&case.id).or_insert(file) != file {
            shared.insert(case.id.clone());
        }
    }
    for case in cases.iter_mut().filter(|case| shared.contains(&case.id)) {
        if let Some(file) = &case.file {
            case.id = format!("{file}::{}", case.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: i64 = 3_600_000;

    /// The start of a run whose file was written at noon UTC, in hours of that day.
    fn start(timestamp: &str, hours_east: i8) -> i64 {
        let xml = format!("<testsuite timestamp='1970-01-02T{timestamp}'/>");
        let report = prio_formats::parse_junit("", xml.as_bytes()).unwrap().value;
        let zone = TimeZone::fixed(jiff::tz::offset(hours_east));
        start_time(&report, Some(36 * HOUR), &zone).unwrap() / HOUR - 24
    }

    #[test]
    fn a_time_with_no_offset_is_local_or_utc_as_the_file_shows() {
        assert_eq!([start("20:00:00", 9), start("11:00:00", 9)], [11, 11]);
        assert_eq!([start("03:00:00", -8), start("11:00:00", -8)], [11, 11]);
        assert_eq!(start("20:00:00", 0), 12);
        assert_eq!([start("03:00:00Z", -8), start("03:00:00+01:00", -8)], [3, 2]);
    }
}
