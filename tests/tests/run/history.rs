//! What the history makes of deleted tests, moved files, and time that is not a test's own.

use std::fs;

use crate::project::{Project, sorted};
use crate::suites::{jest, nextest, python, python_module};

fn suite(project: &Project) -> Vec<String> {
    let mut names = Vec::new();
    for id in project.prio(&["order"]).ok().lines() {
        names.push(id.rsplit(['_', ' ']).next().unwrap().to_owned());
    }
    sorted(names)
}

fn cost(project: &Project, test: &str) -> f64 {
    project.record_of(test)["cost"].as_f64().unwrap()
}

#[test]
#[ignore = "needs pytest"]
fn the_tests_of_a_deleted_file_leave_the_suite_with_the_next_run() {
    let project = python();
    project.write("test_old.py", python_module(&[("a", 0)]));
    project.write("test_kept.py", python_module(&[("b", 0)]));
    project.commit();
    project.run(&[]).exits(0);
    project.git(&["rm", "--quiet", "test_old.py"]);
    project.write("test_new.py", python_module(&[("c", 0), ("d", 0)]));
    project.run_with(&[], &["test_new.py"]).exits(0);
    assert_eq!(suite(&project), ["b", "c", "d"]);
    assert_eq!(project.record_of("test_c")["runs"], 1);
}

#[test]
#[ignore = "needs pytest"]
fn a_deleted_function_leaves_with_the_next_run_of_its_file_and_a_filtered_one_stays() {
    let project = python();
    project.write("test_it.py", python_module(&[("a", 0), ("b", 0), ("c", 0)]));
    project.write("test_other.py", python_module(&[("d", 0)]));
    project.commit();
    project.run(&[]).exits(0);
    project.run_with(&[], &["-k", "test_a"]).exits(0);
    project.run_with(&[], &["test_it.py::test_a"]).exits(0);
    project.write("test_it.py", "syntax error");
    project.run_with(&[], &["--continue-on-collection-errors"]).exits(1);
    assert_eq!(suite(&project), ["a", "b", "c", "d"]);

    project.git(&["switch", "--quiet", "--create", "topic"]);
    project.write("test_it.py", python_module(&[("a", 0), ("c", 0)]));
    project.run_with(&[], &["test_it.py", "-k", "test_a"]).exits(0);
    assert_eq!(suite(&project), ["a", "c", "d"]);
    project.git(&["switch", "--quiet", "--discard-changes", "main"]);
    assert_eq!(suite(&project), ["a", "b", "c", "d"]);
}

#[test]
#[ignore = "needs nextest"]
fn a_test_that_nextest_no_longer_lists_leaves_also_by_way_of_a_report() {
    let project = nextest(&[("a", 0), ("b", 0), ("c", 0)]);
    project.run(&[]).exits(0);
    project.edit("tests/suite.rs", "(\"b\", 0), ", "");
    let report = project.scratch_file("report.json");
    project.run_with(&["--report", &report], &["a"]).exits(0);
    project.prio(&["record", &report]).ok();
    assert_eq!(suite(&project), ["a", "c"]);
}

#[test]
#[ignore = "needs pytest"]
fn history_follows_a_file_there_and_back_without_git() {
    let project = python();
    fs::remove_dir_all(project.path().join(".git")).unwrap();
    project.write("test_one.py", python_module(&[("a", 0), ("b", 0)]));
    project.run(&[]).exits(0);
    for moves in ["test_one.py", "test_two.py", "test_three.py", "test_one.py"].windows(2) {
        fs::rename(project.path().join(moves[0]), project.path().join(moves[1])).unwrap();
        project.run(&[]).exits(0);
    }
    assert_eq!(project.record_of("test_one.py::test_b")["runs"], 4);
    assert_eq!(project.recorded().len(), 2);
}

#[test]
#[ignore = "needs pytest"]
fn a_tracers_time_is_no_part_of_a_cost() {
    let project = python();
    let body = "time.sleep(0.8 if sys.gettrace() else 0)";
    let module = format!("import sys, time\ndef test_first(): {body}\ndef test_second(): {body}\n");
    project.write("test_it.py", module);
    let in_order = ["--technique=original", "--coverage"];
    project.run(&in_order).exits(0);
    assert!(cost(&project, "test_second") > 0.8);
    project.run(&in_order[..1]).exits(0);
    project.run(&in_order).exits(0);
    assert!(cost(&project, "test_first") < 0.5 && cost(&project, "test_second") < 0.1);
}

#[test]
#[ignore = "needs Jest"]
fn the_first_files_warm_up_is_no_part_of_its_cost() {
    let project = jest(&[("aa", 0), ("b", 0)]);
    let warm_up = "const fs = require('fs'), mark = process.env.LOG + process.pid;
        if (!fs.existsSync(mark)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);
        fs.writeFileSync(mark, '');";
    project.write("warm.js", warm_up);
    project.edit(
        "package.json",
        "\"transform\"",
        "\"setupFilesAfterEnv\": [\"./warm.js\"], \"transform\"",
    );
    project.commit();
    // With traces, tests that no change reaches would keep Jest's order.
    assert_eq!(project.run(&["--no-trace"]).exits(0).ran, ["aa", "b"]);
    assert_eq!(project.run(&["--no-trace"]).exits(0).ran, ["b", "aa"]);
    assert!(cost(&project, "aa.test.js") < 3.0 && cost(&project, "b.test.js") < 3.0);
}
