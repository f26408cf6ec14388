//! The quiet second run of some tests.

use std::collections::BTreeMap;
use std::path::PathBuf;

use prio_runners::{Request, Tracing};
use prio_suite::{Listing, Schedule};
use prio_tests::files_below;

use super::outcomes;
use crate::project::Project;
use crate::suites::python;

/// Writes as the reporting plugins do: from the start, for each test, and at the very end.
const REPORTER: &str = r#"import atexit, os, shutil, uuid

def pytest_configure(config):
    global stream
    if not hasattr(config, "workerinput"):
        shutil.rmtree("results", ignore_errors=True)
        os.mkdir("results")
        stream = open("stream.txt", "w", buffering=1)
        atexit.register(sum_up)

def pytest_runtest_logreport(report):
    with open(f"results/{uuid.uuid4()}", "w") as result:
        result.write(report.nodeid)
    if "stream" in globals():
        stream.write(report.nodeid)

def sum_up():
    stream.close()
    with open("draft", "w") as draft:
        draft.write(str(uuid.uuid4()))
    os.replace("draft", "summary.txt")
"#;

const TESTS: &str = r#"import os

def note(name):
    with open(os.environ["LOG"], "a") as log:
        log.write(name + "\n")

def test_red():
    assert False

def test_green():
    note("green")

def test_dies():
    if os.path.exists(os.environ["LOG"] + "-die"):
        os._exit(1)
"#;

fn with_reports() -> Project {
    let project = python();
    project
        .write("pytest.ini", "[pytest]\naddopts = --junitxml=out/junit.xml\nlog_file = run.log\n");
    project.write("conftest.py", REPORTER).write("test_it.py", TESTS);
    project
}

#[track_caller]
fn is_unchanged(project: &Project, before: &BTreeMap<PathBuf, Vec<u8>>) {
    let after = files_below(project.path());
    let mut changed = Vec::from_iter(before.keys().chain(after.keys()));
    changed.retain(|path| before.get(*path) != after.get(*path));
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
#[ignore = "needs pytest"]
fn a_trial_leaves_every_report_and_cache_as_it_was_and_ends_red() {
    let project = with_reports();
    for script in [
        "pytest --cov=. --cov-report=xml --cov-report=html",
        "pytest -n2 --cov=. --cov-append",
        "coverage erase; coverage run -m pytest && touch deployed",
    ] {
        assert_eq!(project.in_own_order(script).code, 1);
        let before = files_below(project.path());
        let ran = project.trial(script, &["test_it.py::test_green"]);
        assert_eq!(outcomes(&ran), ["test_green Passed"], "{script}");
        assert_eq!((ran.code, ran.suites[0].unowned_failure), (1, None), "{script}");
        is_unchanged(&project, &before);
        // What a test itself writes is no report.
        assert_eq!(project.log(), ["green"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn the_reports_are_put_back_before_a_scripts_next_step_and_after_a_crash() {
    let project = with_reports();
    let script = "pytest; cp out/junit.xml published.xml";
    project.in_own_order(script);
    let before = files_below(project.path());
    project.trial(script, &["test_it.py::test_red"]);
    is_unchanged(&project, &before);

    project.scratch.write("log-die", "");
    let ran = project.trial(script, &["test_it.py::test_green", "test_it.py::test_dies"]);
    assert_eq!(outcomes(&ran), ["test_green Passed", "test_dies Failed"]);
    is_unchanged(&project, &before);
}

#[test]
#[ignore = "needs pytest"]
fn a_trial_of_no_tests_is_green_whatever_the_coverage() {
    let project = with_reports();
    for script in ["pytest --cov=. --cov-fail-under=100", "pytest -n1"] {
        assert_eq!(project.trial(script, &[]).code, 0, "{script}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn neither_a_debugger_nor_a_failure_stops_a_trial_and_it_can_be_traced() {
    let project = python();
    project
        .write("test_it.py", "def test_red():\n    1 / 0\n\ndef test_stop():\n    breakpoint()\n");
    let tests = ["test_it.py::test_red", "test_it.py::test_stop"];
    let request = Request { is_trial: true, tracing: Tracing::Always, ..Request::default() };
    let mut planner = |all: &Listing| Some(Schedule::trial(&tests, all));
    let ran = project.adapter("pytest -x --pdb --trace", request, &mut planner);
    assert_eq!(outcomes(&ran), ["test_red Failed", "test_stop Passed"]);
    assert!(!ran.suites[0].is_interactive);
    assert_eq!(ran.suites[0].traced.as_ref().unwrap().observed.tests.len(), 2);
}
