//! JUnit reports.

use prio_core::Outcome::{Failed, Passed, Skipped};
use prio_formats::{Parsed, Report, Result, parse_junit};

use crate::{clean, refused, utf16, warned};

fn junit(bytes: impl AsRef<[u8]>) -> Result<Parsed<Report>> {
    parse_junit("report.xml", bytes.as_ref())
}

fn suite(cases: &str) -> Result<Parsed<Report>> {
    junit(format!("<testsuite name='suite'>{cases}</testsuite>"))
}

/// The time of a report whose suites have these timestamps.
fn time(stamps: &[&str]) -> Option<i64> {
    let suites = stamps.iter().map(|it| format!("<testsuite timestamp='{it}'/>"));
    clean(suite(&String::from_iter(suites))).time
}

/// A report with the time `1,234`, and `other`.
fn times(other: &str) -> Result<Parsed<Report>> {
    suite(&format!("<testcase name='a' time='1,234'/><testcase name='b' time='{other}'/>"))
}

#[test]
fn a_case_ends_as_the_worst_that_is_said_of_it() {
    for (attributes, inside, outcome, flaky) in [
        ("", "<system-out><![CDATA[<failure/>]]> a & b \x1b[0m</system-out>", Passed, false),
        ("", "<failure/><skipped/>", Failed, false),
        ("", "<skipped/><error/>", Failed, false),
        ("", "<skipped/>", Skipped, false),
        ("status='notrun'", "", Skipped, false),
        ("result='suppressed'", "", Skipped, false),
        ("status='failed'", "", Failed, false),
        ("", "<flakyFailure time='9'><error/></flakyFailure>", Passed, true),
        ("", "<rerunFailure/><failure/>", Failed, false),
    ] {
        let case = format!("<testcase name='a' time='2' {attributes}>{inside}</testcase>");
        let [case] = &clean(suite(&case)).cases[..] else { panic!("one case") };
        assert_eq!((case.outcome, case.flaky, case.seconds), (outcome, flaky, 2.0), "{inside}");
    }
}

#[test]
fn a_case_is_named_by_its_class_and_name_and_inherits_its_file() {
    let cases = "<testsuite name='inner' file='a.php' timestamp='2023-11-14T22:13:29'>
            <testcase classname=' A$B' name='x &gt; 1'/><testcase name='y&#0;' file='b.php'/><testcase/>
        </testsuite>
        <testsuite timestamp='2023-11-14T22:13:20'><testcase classname='C'/></testsuite>";
    let report = warned(suite(cases), "line 2: a case has no name");
    let named: Vec<_> =
        report.cases.iter().map(|it| (it.id.as_str(), it.file.as_deref())).collect();
    let a = Some("a.php");
    assert_eq!(named, [("A$B::x > 1", a), ("y&#0;", Some("b.php")), ("inner", a), ("C", None)]);
    assert_eq!(report.time, Some(1_700_000_000_000));
}

#[test]
fn a_timestamp_that_cannot_be_the_runs_is_passed_over() {
    let placeholders =
        ["1970-01-01T01:00:00", "1969-12-31T16:00:00", "0001-01-01T00:00:00Z", "1601-01-01", "0"];
    for other in placeholders.into_iter().chain(["2000-01-01", "2150-01-01", "9999-01-01"]) {
        assert_eq!(time(&[other, "2023-11-14T22:13:20"]), Some(1_700_000_000_000), "{other}");
    }
    assert_eq!(time(&placeholders), None);
}

#[test]
fn a_comma_in_a_time_means_what_the_other_times_show() {
    assert_eq!(clean(times("0,05")).cases[0].seconds, 1.234);
    assert_eq!(clean(times("0.05")).cases[0].seconds, 1234.0);
    assert_eq!(warned(times("3"), "`1,234` could be 1.234 or 1234").cases[0].seconds, 1.234);
}

#[test]
fn a_bad_time_does_not_lose_the_result() {
    for time in ["-0.5", "NaN"] {
        let case = format!("<testcase name='a' time='{time}'><failure/></testcase>");
        let report = warned(suite(&case), "taken as 0");
        assert_eq!((report.cases[0].seconds, report.cases[0].outcome), (0.0, Failed));
    }
}

#[test]
fn the_encoding_is_the_mark_or_else_the_declaration() {
    let text = "<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='Größe'/></testsuite>";
    let latin: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let mislabelled = text.replace("ISO-8859-1", "UTF-16").into_bytes();
    for bytes in [latin, utf16(text), mislabelled] {
        assert_eq!(clean(junit(bytes)).cases[0].id, "Größe");
    }
    let noisy = b"<testsuite><testcase name='a'><system-out><![CDATA[\xff]]></system-out></testcase></testsuite>";
    assert_eq!(clean(junit(noisy)).cases.len(), 1);
}

#[test]
fn a_report_cut_at_any_byte_is_refused() {
    let whole = "<?xml version='1.0'?>\n<testsuites><testsuite>\n<testcase name='é'><failure>\
        <![CDATA[x]]></failure></testcase><!-- c --></testsuite></testsuites>";
    assert_eq!(clean(junit(whole)).cases.len(), 1);
    for length in 0..whole.len() {
        refused(junit(&whole.as_bytes()[..length]), "report.xml");
    }
}

#[test]
fn other_files_are_not_reports() {
    refused(junit("<html/>"), "this is not a JUnit report: its root is `<html>`");
    refused(junit("all 12 tests passed"), "this is not a JUnit report");
    refused(junit("<testsuite>\n<testcase></testsuite>"), "line 2");
}

#[test]
fn entities_are_never_expanded() {
    let doctype = "<!DOCTYPE testsuite [<!ENTITY big 'aaaaaaaa'>]>";
    let report = clean(junit(format!("{doctype}<testsuite><testcase name='&big;'/></testsuite>")));
    assert_eq!(report.cases[0].id, "&big;");
}

#[test]
fn output_in_a_cdata_section_may_pass_the_limit_on_a_tag() {
    use std::io::{Read, repeat};

    let start = &b"<testsuite><testcase name='a'><system-out><![CDATA[]] ><failure/>"[..];
    let end =
        &b"]]]></system-out></testcase><testcase name='b'><failure/></testcase></testsuite>"[..];
    let output = repeat(b'x').take(prio_formats::limits::PIECE_BYTES as u64 + 1);
    let report = clean(parse_junit("r.xml", start.chain(output).chain(end)));
    assert!(report.cases.iter().map(|case| case.outcome).eq([Passed, Failed]));
    refused(parse_junit("r.xml", start), "cut short");
}
