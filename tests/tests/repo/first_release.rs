//! A store and two shard reports that the first release's `prio run --coverage` wrote, of one
//! project. They are never made again: they must stay readable.

use std::fs;

use prio_core::Outcome::{self, Failed, Passed, Skipped};
use prio_store::{Detail, Store};
use prio_tests::root;

use crate::project::Project;

fn copy(project: &Project, name: &str, to: &str) {
    project.write(to, fs::read(root().join("tests/fixtures/release-1").join(name)).unwrap());
}

#[track_caller]
fn assert_holds_the_run(project: &Project) {
    let store = Store::open(Store::default_path(project.path())).unwrap();
    let history = store.history("pytest").unwrap();
    let [run] = &history.runs[..] else { panic!("{history:?}") };
    let mut results: Vec<(&str, Outcome)> =
        run.results.iter().map(|it| (&history.tests[it.test], it.outcome)).collect();
    results.sort_by_key(|(test, _)| *test);
    let expected = [
        ("test_sums.py::test_add", Passed),
        ("test_sums.py::test_half", Passed),
        ("test_sums.py::test_red", Failed),
        ("test_sums.py::test_skipped", Skipped),
    ];
    assert_eq!(results, expected);
    assert!(run.results.iter().all(|it| it.seconds > 0.0));
    assert_eq!(run.commit.as_deref(), Some("ace1c0ce82fb2630aa5e436e37030003db187ff0"));

    let mut covered = Vec::new();
    for snapshot in store.coverage("pytest", None, Detail::Everything).unwrap() {
        assert!(snapshot.sources["sums.py"].text.starts_with("def add(a, b):"));
        for (test, files) in &snapshot.report.tests {
            covered.push(format!("{test} {:?}", files["sums.py"].lines));
        }
    }
    covered.sort();
    assert_eq!(covered, ["test_sums.py::test_add {2}", "test_sums.py::test_half {6}"]);
    assert_eq!(project.order(&["--technique", "recently-failed"])[0], "test_red");
}

#[test]
fn its_store_opens_whole() {
    let project = Project::without_git();
    copy(&project, "history.db", ".prio/history.db");
    assert_holds_the_run(&project);
}

#[test]
fn its_shard_reports_join_to_the_same_run() {
    let project = Project::without_git();
    copy(&project, "shard-1.json", "out/shard-1.json");
    copy(&project, "shard-2.json", "out/shard-2.json");
    project.record(&["out"]);
    assert_holds_the_run(&project);
}
