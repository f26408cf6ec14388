//! PIT and Stryker reports.

use prio_core::Level;
use prio_formats::parse_subject;

use crate::{clean, refused, rows, warned};

fn pit(mutants: [&str; 2]) -> String {
    let mut report = String::from("<mutations>");
    for (line, tests) in mutants.iter().enumerate() {
        report += &format!(
            "<mutation detected='true'><mutatedClass>Cart</mutatedClass>\
             <mutatedMethod>&lt;init&gt;</mutatedMethod><methodDescription>()V</methodDescription>\
             <lineNumber>{line}</lineNumber>{tests}</mutation>"
        );
    }
    report + "</mutations>"
}

const STRYKER: &str = r#"{
  "config": {"disableBail": true},
  "files": {"a.js": {"source": "[{\"", "mutants": [
    {"status": "Killed", "location": {"start": {"line": 1}}, "killedBy": ["1", "9"], "coveredBy": ["1", "9"]},
    {"status": "Survived", "location": {"start": {"line": 2}}, "coveredBy": ["0"]}]}},
  "testFiles": {"t.js": {"tests": [{"id": "0", "name": "adds"}, {"id": "1", "name": "adds"}]}}
}"#;

#[test]
fn a_full_pit_matrix_gives_faults_and_coverage() {
    let report = pit([
        "<killingTests>a|b</killingTests><succeedingTests/>",
        "<killingTests>b</killingTests><succeedingTests>c</succeedingTests>",
    ]);
    let subject = clean(parse_subject("mutations.xml", report.as_bytes()));
    let release = subject.latest_release();
    assert!(release.tests().iter().eq(["a", "b", "c"]));
    assert!(release.functions().iter().eq(["Cart.<init>()V"]));
    assert_eq!(rows(release.faults().unwrap().detections()), [vec![0], vec![0, 1], vec![]]);
    let statements = release.evidence().coverage(Level::Statement).unwrap();
    assert_eq!(rows(statements.matrix()), [vec![0], vec![0, 1], vec![1]]);
}

#[test]
fn first_killers_get_a_warning_and_do_not_count_as_coverage() {
    let report = pit(["<killingTest>a</killingTest>", "<killingTest>b</killingTest>"]);
    let subject = warned(parse_subject("mutations.xml", report.as_bytes()), "`fullMutationMatrix`");
    assert_eq!(subject.latest_release().evidence().finest_level(), None);
    warned(parse_subject("m.json", STRYKER.replace("true", "false").as_bytes()), "`disableBail`");
}

#[test]
fn a_stryker_report_keeps_tests_of_one_name_apart() {
    let subject = clean(parse_subject("mutation.json", STRYKER.as_bytes()));
    let release = subject.latest_release();
    assert!(release.tests().iter().eq(["t.js::adds", "t.js::adds#1", "9"]));
    assert_eq!(rows(release.faults().unwrap().detections()), [vec![], vec![0], vec![0]]);
    let statements = release.evidence().coverage(Level::Statement).unwrap();
    assert_eq!(rows(statements.matrix()), [vec![1], vec![0], vec![0]]);
}

#[test]
fn a_kill_by_no_named_test_is_told() {
    let report = STRYKER.replace("Survived", "Timeout");
    warned(
        parse_subject("m.json", report.as_bytes()),
        "1 of 2 mutants were killed by no named test",
    );
}

#[test]
fn other_xml_and_json_are_not_subjects() {
    refused(parse_subject("a.xml", &b"<testsuite/>"[..]), "not a PIT report");
    refused(parse_subject("a.json", &b"{\"name\": 1}"[..]), "as a Stryker report: missing field");
    refused(
        parse_subject("a.json", &STRYKER.as_bytes()[..90]),
        "a.json, line 4: the file is cut short",
    );
}
