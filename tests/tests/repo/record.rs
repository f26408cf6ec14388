//! `prio record` on JUnit reports and histories.

use std::collections::HashMap;
use std::fs;

use prio_tests::shared;

use crate::project::{Project, junit};

#[test]
#[ignore = "needs ../shared"]
fn real_reports_give_their_expected_counts() {
    let folder = shared("formats/junit");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let project = Project::without_git();
    for row in rows {
        let cells: HashMap<&str, &str> = header.iter().copied().zip(row.iter().copied()).collect();
        let finished = project.prio(&["record", "--json", folder.join(row[0]).to_str().unwrap()]);
        if cells["cases"] == "refuse" {
            assert!(finished.refused().contains(row[0]));
            continue;
        }
        let json = finished.json();
        for key in ["cases", "passed", "failed", "skipped", "seconds"] {
            let difference = json[key].as_f64().unwrap() - cells[key].parse::<f64>().unwrap();
            assert!(difference.abs() < 1e-3, "{} {key}", row[0]);
        }
    }
}

#[test]
fn the_reports_in_a_folder_are_one_run() {
    let project = Project::committed();
    project.write("out/a.xml", junit(&[("a", true)], None)).write("out/notes.json", "{}");
    project.write("out/deep/b.XML", junit(&[("b", false)], None)).write("out/._a.xml", "\0");
    let json = project.record(&["out", "out/a.xml"]);
    assert_eq!([&json["runs"], &json["cases"], &json["failed"]], [1, 2, 1]);
}

#[test]
fn each_takes_runs_in_natural_order_unless_they_have_times() {
    let project = Project::committed();
    project.write("out/run-10.xml", junit(&[("a", true), ("b", false)], None));
    project.write("out/run-2.xml", junit(&[("a", false), ("b", true)], None));
    project.write("out/run-11.xml", junit(&[("a", false)], Some("2020-01-01T00:00:00")));
    assert_eq!(
        project.record(&["--each", "out/run-10.xml", "out/run-11.xml", "out/run-2.xml"])["runs"],
        3
    );
    assert_eq!(project.order(&["--technique", "recently-failed"]), ["b", "a"]);
}

#[test]
fn recording_the_same_reports_again_changes_nothing() {
    let project = Project::committed();
    project.write("out/a.xml", junit(&[("a", true)], None));
    project.record(&["out/a.xml"]);
    let before = project.store_bytes();
    project.write("out/copy.xml", project.read("out/a.xml"));
    let again = project.prio(&["record", "--json", "out/copy.xml"]);
    assert!(again.stderr.contains("already recorded"));
    assert_eq!(again.json()["runs"], 0);
    assert_eq!(project.store_bytes(), before);
}

#[test]
fn a_bad_report_is_refused_by_name_and_the_good_ones_beside_it_are_not_recorded() {
    let project = Project::measured();
    let before = project.store_bytes();
    project.write("out/good.xml", junit(&[("a", true)], None)).write("out/empty/a.txt", "");
    let bad = [
        ("out/cut.xml", "<testsuite><testcase name='a'/>"),
        ("out/zero.xml", ""),
        ("out/pom.xml", "<project/>"),
        ("out/jest.json", "{\"success\": true}"),
        ("out/text.log", "3 passed"),
        ("out/all.info", "SF:a.c\nDA:1,1\nend_of_record\n"),
    ];
    for (path, text) in bad {
        project.write(path, text);
    }
    for path in bad.map(|(path, _)| path).into_iter().chain(["out/missing.xml", "out/empty"]) {
        let said = project.prio(&["record", "--each", "out/good.xml", path]).refused();
        assert!(said.contains(path), "{said}");
    }
    assert_eq!(project.store_bytes(), before);
}

#[test]
fn only_a_fresh_report_is_taken_for_the_checked_out_commit() {
    let project = Project::committed();
    let head = project.git(&["rev-parse", "HEAD"]);
    let reports =
        [("old", Some("2020-01-01T00:00:00Z")), ("each", None), ("fresh", None), ("edited", None)];
    for (name, time) in reports {
        let file = format!("{name}.xml");
        project.write(&file, junit(&[(name, true)], time));
        let flags: &[&str] = if name == "each" { &["--each"] } else { &[] };
        project.record(&[&[file.as_str()], flags].concat());
        // The last report that is left lying about makes the next run's work tree dirty.
        if name != "fresh" {
            fs::remove_file(project.path().join(file)).unwrap();
        }
    }
    let runs = project.runs("");
    let commits = Vec::from_iter(runs.iter().map(|run| run.commit.as_deref()));
    assert_eq!(commits, [None, None, Some(&*head), Some(&*head)]);
    let branches = Vec::from_iter(runs.iter().map(|run| run.branch.as_deref()));
    assert_eq!(branches, [None, None, Some("main"), Some("main")]);
    assert_eq!(Vec::from_iter(runs.iter().map(|run| run.dirty)), [false, false, false, true]);
}

#[test]
fn flags_name_the_run_its_time_its_commit_and_its_branch() {
    let project = Project::committed();
    project.write("out/a.xml", junit(&[("a", true)], Some("2020-01-01T00:00:00Z")));
    project.record(&[
        "out/a.xml",
        "--run=7",
        "--at=1970-01-02",
        "--commit=HEAD",
        "--branch=x",
        "--scope=s",
    ]);
    let run = project.runs("s").remove(0);
    assert_eq!((&*run.id, run.time, run.branch.as_deref()), ("7", Some(86_400_000), Some("x")));
    assert_eq!(run.commit, Some(project.git(&["rev-parse", "HEAD"])));
    assert!(project.prio(&["record", "out/a.xml", "--at=soon"]).refused().contains("a time is"));
}

#[test]
fn a_history_adds_only_the_builds_that_are_new() {
    let project = Project::committed();
    let history = "build,test,duration,outcome\n1,a,1,pass\n2,a,2,fail\n";
    project.write("out/h.csv", history);
    assert_eq!(project.record(&["out/h.csv"])["runs"], 2);
    project.write("out/h.csv", format!("{history}3,b,4,skip\n"));
    let json = project.record(&["out/h.csv"]);
    assert_eq!([&json["runs"], &json["skipped"]], [1, 1]);
    assert!(project.runs("").iter().all(|run| run.commit.is_none()));
}
