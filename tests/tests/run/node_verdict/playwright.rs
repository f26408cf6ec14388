//! Playwright.

use prio_runners::UnownedFailure::{Loading, Running};
use prio_suite::{Listing, Schedule};

use super::{steer, trial, trials_leave_all_files_alone, whole_run};
use crate::suites::playwright;

const HEADER: &str = "const { test, expect } = require('@playwright/test');\n";
const WITH_SET_UP: &str = "module.exports = { projects: [
  { name: 'first', testMatch: 'login.test.js' },
  { name: 'rest', testIgnore: 'login.test.js', dependencies: ['first'] },
] };";

#[test]
#[ignore = "needs Playwright"]
fn a_trial_leaves_the_reports_and_results_alone() {
    let project = playwright(&[("a", 0), ("b", 0)]);
    let config = "module.exports = { reporter: [['html', { open: 'never' }], ['blob'],
        ['junit', { outputFile: 'junit.xml' }]] };";
    project.write("playwright.config.js", config);
    let reports = ["playwright-report", "blob-report", "junit.xml", "results/.last-run.json"];
    trials_leave_all_files_alone(&project, &["--output", "results"], &reports);
}

#[test]
#[ignore = "needs Playwright"]
fn its_own_shards_stay_the_same_whatever_the_history() {
    let project = playwright(&[("a", 0), ("b", 0), ("c", 0), ("d", 0)]);
    project.break_tests(&["d"]);
    project.run(&[]).exits(1);
    project.break_tests(&[]);
    assert_eq!(project.run(&[]).exits(0).ran[0], "d");
    assert_eq!(project.run_with(&[], &["--shard=1/2"]).exits(0).ran, ["a", "b"]);
    // Nor does leaving tests out move any to another shard.
    for (kept, expected) in [([2, 3], &["c", "d"][..]), ([0, 2], &["c"]), ([0, 3], &["d"])] {
        let schedule = Schedule { batches: vec![kept.into()] };
        let ran =
            steer(&project, &["--shard=2/2"], false, &mut |_: &Listing| Some(schedule.clone()));
        assert_eq!(ran.code, 0);
        assert_eq!(project.log(), expected);
    }
    assert_eq!(trial(&project, &["--shard=2/2"], "c.test").cases().count(), 1);
}

#[test]
#[ignore = "needs Playwright"]
fn the_tests_that_it_runs_in_one_worker_are_tied() {
    let project = playwright(&[]);
    let tests = "const it = (name) => test(name, () => {});
        it('file 1');
        test.describe.parallel('p', () => {
          it('free 1');
          it('free 2');
          test.describe('d', () => {
            test.describe.configure({ mode: 'default' });
            it('group 1');
            it('group 2');
          });
        });
        test.describe('plain', () => it('file 2'));";
    project.write("a.test.js", [HEADER, tests].concat());
    let (listing, _) = whole_run(&project, &[]).listed.unwrap();
    let ties = Vec::from_iter(listing.tests.iter().map(|test| test.tie.as_deref()));
    let file = Some("a.test.js");
    let group = Some("a.test.js › p › d");
    assert_eq!(ties, [file, None, None, group, group, file]);
}

#[test]
#[ignore = "needs Playwright"]
fn a_failing_dependency_is_recorded_once_among_the_shards_and_an_empty_one_runs_none() {
    let project = playwright(&[("login", 0), ("a", 0), ("b", 0)]);
    project.write("playwright.config.js", WITH_SET_UP);
    project.commit();
    project.break_tests(&["login"]);
    for shard in ["1/3", "2/3"] {
        project.run(&["--shard", shard]).exits(1);
    }
    let flags = ["--reporter=json"];
    let empty = project.run_with(&["--shard", "3/3"], &flags).exits(0);
    assert!(empty.ran.is_empty() && empty.stdout.contains(r#""expected": 0"#), "{empty:#?}");
    project.prio(&["record", ".prio/reports"]).ok();
    assert_eq!(project.record_of("login")["last_outcome"], "failed");
}

#[test]
#[ignore = "needs Playwright"]
fn errors_outside_tests_have_no_owner() {
    let project = playwright(&[("a", 0), ("b", 0)]);
    project.break_tests(&["a"]);
    assert_eq!(whole_run(&project, &["-x"]).unowned_failure, None);
    project.write("playwright.config.js", "module.exports = { globalTeardown: './all.js' };");
    project.write("all.js", "module.exports = () => { throw Error() }");
    assert_eq!(whole_run(&project, &[]).unowned_failure, Some(Running));
    project.write("playwright.config.js", "module.exports = {};");
    project.write("broken.test.js", "require('missing');");
    assert_eq!(whole_run(&project, &[]).unowned_failure, Some(Loading));
}

#[test]
#[ignore = "needs Playwright"]
fn a_snapshot_that_had_to_be_written_is_a_failure_in_any_order() {
    let project = playwright(&[]);
    project
        .write("a.test.js", [HEADER, "test('a', () => expect('a').toMatchSnapshot());"].concat());
    assert_eq!(whole_run(&project, &[]).unowned_failure, Some(Loading));
}

#[test]
#[ignore = "needs Playwright"]
fn a_run_in_its_debugger_is_interactive() {
    let project = playwright(&[("a", 0)]);
    assert!(!whole_run(&project, &[]).is_interactive);
    assert!(whole_run(&project, &["--debug"]).is_interactive);
}
