//! History CSV.

use prio_core::{History, Outcome, Run, TestResult};
use prio_formats::{Parsed, Result, parse_history, parse_time, write_history};

use crate::{clean, refused, warned};

fn history(more_columns: &str, rows: &str) -> Result<Parsed<History>> {
    parse_history(
        "history.csv",
        format!("build,test,duration,outcome{more_columns}\n{rows}").as_bytes(),
    )
}

fn builds(history: &History) -> Vec<&str> {
    history.runs.iter().map(|run| run.id.as_str()).collect()
}

fn results(run: &Run) -> Vec<(f64, Outcome)> {
    run.results.iter().map(|result| (result.seconds, result.outcome)).collect()
}

fn with_unit(unit: &str) -> Result<Parsed<History>> {
    parse_history("h", format!("build,test,Duration ({unit}),outcome\n1,a,250,pass").as_bytes())
}

fn with_time(time: &str) -> Result<Parsed<History>> {
    history(",time", &format!("1,a,1,pass,\"{time}\"\n"))
}

#[test]
fn a_written_history_reads_back_the_same() {
    let ids = ["=1+1", " padded ", "'; DROP TABLE", "a,\"b\"\nc", "-5", "'-5", "Total"];
    let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::Skipped];
    let results = (0..ids.len()).map(|test| TestResult::new(test, 1.234, outcomes[test % 3]));
    let mut full = Run::new("@2", results.collect());
    full.results[0].flaky = true;
    full.time = Some(1_700_000_000_123);
    full.dirty = true;
    full.commit = Some("1e5".into());
    full.branch = Some("+fix".into());
    let bare = Run::new("07", vec![TestResult::new(0, 1e-7, Outcome::Passed)]);
    let history = History::new(ids.into_iter().collect(), vec![full, bare]);

    let mut csv = Vec::new();
    write_history(&history, &mut csv).unwrap();
    assert_eq!(clean(parse_history("history.csv", &csv[..])), history);
}

#[test]
fn rows_sorted_by_test_still_make_whole_builds() {
    let read = clean(history("", "2,a,1,OK\n10,a,2,Error\n2,b,3,SKIPPED\n10,b,4,success\n"));
    assert_eq!(builds(&read), ["2", "10"]);
    assert_eq!(results(&read.runs[0]), [(1.0, Outcome::Passed), (3.0, Outcome::Skipped)]);
    assert_eq!(results(&read.runs[1]), [(2.0, Outcome::Failed), (4.0, Outcome::Passed)]);
}

#[test]
fn builds_that_stand_newest_first_get_a_warning() {
    let timed = history(",time", "b,a,1,pass,2024-02-01\na,a,1,pass,2024-01-01\n");
    assert_eq!(builds(&warned(timed, "taken by their times")), ["a", "b"]);
    assert_eq!(builds(&warned(history("", "2,a,1,pass\n1,a,1,pass\n"), "do not rise")), ["2", "1"]);
}

#[test]
fn a_unit_in_the_header_is_obeyed_or_refused() {
    assert_eq!(clean(with_unit("ms")).runs[0].results[0].seconds, 0.25);
    refused(with_unit("days"), "line 1: durations are in seconds or milliseconds");
}

#[test]
fn a_doubtful_row_is_refused_with_its_line() {
    refused(history("", "1,a,1,0\n"), "line 2: the outcome `0` is not");
    refused(history("", "1,a,-1,pass\n"), "line 2: the duration of `a` is -1");
    refused(history("", ",a,1,pass\n"), "line 2: the row names no build");
    refused(history(",time", "1,a,1,pass,01/02/2024\n"), "line 2: the time `01/02/2024`");
    refused(history(",commit", "1,a,1,pass,abc\n1,b,1,pass,def\n"), "line 3: the commit is `def`");
    refused(history("", ""), "no result");
    refused(parse_history("h", &b"build,test,outcome\n"[..]), "no column `duration`");
}

#[test]
fn a_number_that_is_no_unix_time_is_never_taken_for_one_in_silence() {
    for (text, meant, warning) in [
        ("45244.75", "2023-11-14T18:00:00Z", "a spreadsheet's day"),
        ("45244,9259259259", "2023-11-14T22:13:20Z", "a spreadsheet's day"),
        ("45244", "2023-11-14", "a spreadsheet's day"),
        ("1.7E+09", "2023-11-14T22:13:20Z", "rounded"),
        ("2460263", "1970-01-29T11:24:23Z", "long ago"),
        ("0", "", "is ignored"),
        ("1899-12-30", "", "is ignored"),
    ] {
        assert_eq!(warned(with_time(text), warning).runs[0].time, parse_time(meant), "{text}");
    }
    assert_eq!(clean(with_time("20231114")).runs[0].time, parse_time("2023-11-14"));
    assert_eq!(clean(with_time("202311142213")).runs[0].time, parse_time("2023-11-14 22:13"));
}

#[test]
fn every_usual_spelling_of_a_time_is_the_same_instant() {
    for text in [
        "2023-11-14T22:13:20Z",
        "2023-11-14 22:13:20",
        "2023/11/14 22:13:20 UTC",
        "2023-11-15T03:43:20.000+05:30",
        "2023-11-14 17:13:20 -0500",
        "Tue, 14 Nov 2023 22:13:20 GMT",
        "14.11.2023 22:13:20",
        "14 Nov 2023 22:13:20",
        "November 14, 2023 10:13:20 PM",
        "20231114221320",
        "1700000000",
        "1700000000000",
    ] {
        assert_eq!(parse_time(text), Some(1_700_000_000_000), "{text}");
    }
    assert_eq!(["", "NaN", "-1", "1e300", "yesterday", "01/02/24"].map(parse_time), [None; 6]);
    assert_eq!(parse_time("2024/3/1 9:05"), parse_time("2024-03-01T09:05"));
}
