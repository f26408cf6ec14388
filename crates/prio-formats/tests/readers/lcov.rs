//! LCOV tracefiles.

use prio_formats::{CoverageReport, Parsed, Result, parse_lcov};

use crate::{clean, refused, utf16, warned};

const TRACE: &str = "SF:a.c\nDA:1,1\nend_of_record\n\
    TN:one\nSF:C:\\b.c\nFN:3,6,f<a, b>\nFNDA:2,f<a, b>\nFNDA:0,g\nDA:4,2,c0ffee\nDA:5,0\nLH:9\n\
    BRDA:4,0,0,1\nBRDA:4,0,1,-\nBRDA:4,e0,jump to line 2, or not,3\nend_of_record\n\
    SF:C:\\b.c\nFNL:0,7\nFNA:0,1,h\nDA:9,1e3\nend_of_record\n";

fn lcov(bytes: impl AsRef<[u8]>) -> Result<Parsed<CoverageReport>> {
    parse_lcov("lcov.info", bytes.as_ref())
}

#[test]
fn what_was_hit_adds_up_under_the_last_test_name() {
    let report = clean(lcov(TRACE));
    assert!(report.outside_tests["a.c"].lines.iter().eq(&[1]));
    let hits = &report.tests["one"]["C:\\b.c"];
    assert!(hits.lines.iter().eq(&[4, 9]));
    assert!(hits.functions.iter().eq(["f<a, b>", "h"]));
    assert!(hits.branches.iter().map(|branch| branch.line).eq([4, 4]));
    assert_eq!(clean(lcov(utf16(&TRACE.replace('\n', "\r\n")))), report);
}

#[test]
fn a_line_that_cannot_exist_is_left_out_with_a_warning() {
    let report = warned(lcov("SF:a.c\nDA:-1,1\nDA:0,1\nDA:4,1\nend_of_record"), "line 2");
    assert!(report.outside_tests["a.c"].lines.iter().eq(&[4]));
}

#[test]
fn a_broken_tracefile_is_refused() {
    refused(lcov("SF:a.c\nDA:1,1\n"), "cut short");
    refused(lcov("SF:a.c\nSF:b.c\n"), "line 2: the record of `a.c` has no `end_of_record`");
    refused(lcov("SF:a.c\nDA:1\n"), "line 2: `DA:1` lacks");
    refused(lcov("DA:1,1\n"), "line 1: `DA:1,1` stands outside");
    refused(lcov("hello\n"), "not LCOV");
    refused(lcov(""), "not LCOV");
}
