//! Input past a limit is refused, and the message states the limit.

use std::fs::File;
use std::io::{self, Read};

use prio_formats::limits::{COLUMNS, DEPTH, FILE_BYTES, NAMES, PATH_BYTES, TESTS};
use prio_formats::{parse_junit, parse_lcov, parse_subject, read_junit};

use crate::{clean, files, folder, grid, refused};

#[test]
fn a_range_has_a_greatest_width() {
    for range in ["0-4000000000", "0-99999999999999999999999"] {
        let table = format!("test\tcovers\na\t{range}\n");
        refused(folder(&[("coverage/branch.tsv", &table)]), "line 2: `0-");
        refused(folder(&[("coverage/branch.tsv", &table)]), "more than 10000000 ids");
    }
}

#[test]
fn ranges_have_a_greatest_total() {
    let repeated = format!("test\tcovers\na\t{}\n", "0-3999999 ".repeat(126));
    refused(folder(&[("coverage/branch.tsv", &repeated)]), "more than 500000000 ids in ranges");
    refused(folder(&[("suites.tsv", "suite\ttests\ns\t0-1000000\n")]), "more than 1000000 ids");
    refused(folder(&[("detections.tsv", "test\tdetects\na\t0-1000000\n")]), "500000 faults");
}

fn nested(depth: usize) -> String {
    "<testsuite>".repeat(depth) + &"</testsuite>".repeat(depth)
}

#[test]
fn nesting_has_a_greatest_depth() {
    clean(parse_junit("deep.xml", nested(DEPTH).as_bytes()));
    refused(parse_junit("deep.xml", nested(DEPTH + 1).as_bytes()), "128 levels");
    let json = format!("{{\"ignored\": {}", "[".repeat(DEPTH));
    refused(parse_subject("deep.json", json.as_bytes()), "128 levels");
}

#[test]
fn a_row_and_a_report_have_a_greatest_number_of_things() {
    refused(grid(format!("test\na{}\n", ",".repeat(COLUMNS))), "line 2: more than 1000000 cells");
    let cases = format!("<testsuite>{}", "<testcase/>".repeat(TESTS + 1));
    refused(parse_junit("many.xml", cases.as_bytes()), "more than 500000 test cases");
}

#[test]
fn mutants_count_over_all_files_and_are_refused_before_the_report_ends() {
    let mutants = vec!["{}"; NAMES / 2 + 1].join(",");
    let unfinished = format!(
        r#"{{"files": {{"a": {{"mutants": [{mutants}]}}, "b": {{"mutants": [{mutants}]}}, "#
    );
    refused(parse_subject("many.json", unfinished.as_bytes()), "more than 500000 mutants");
}

#[test]
fn a_path_that_many_cases_would_copy_has_a_greatest_length() {
    let report = format!("<testsuite file='{}'/>", "a".repeat(PATH_BYTES + 1));
    refused(parse_junit("long.xml", report.as_bytes()), "more than 4096 bytes in a path");
}

#[test]
fn a_line_without_end_is_refused() {
    refused(parse_lcov("endless", b"TN:".chain(io::repeat(b'a'))), "larger than 64 MiB");
}

#[test]
fn a_file_is_refused_by_its_size_alone() {
    let root = files(&[]);
    let path = root.path().join("huge.xml");
    File::create(&path).unwrap().set_len(FILE_BYTES + 1).unwrap();
    refused(read_junit(path), "larger than 4096 MiB");
}
