//! Red is recorded as red, and prio's own faults leave the run alone.

use crate::project::Project;
use crate::pytest_projects::with_tests;
use crate::suites::{Suite, jest, python, python_module, vitest};

#[test]
#[ignore = "needs pytest"]
fn a_test_that_kills_its_process_has_failed() {
    for args in [&[][..], &["-n", "2"]] {
        let project = python();
        project
            .write("test_it.py", "import os\ndef test_a(): pass\ndef test_dies(): os._exit(1)\n");
        project.run_with(&[], args).exits(1).says("recorded 2 tests");
        assert_eq!(project.record_of("test_dies")["failures"], 1);
        assert_eq!(project.record_of("test_a")["failures"], 0);
    }
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn a_file_that_is_stopped_after_anothers_failure_has_not() {
    for (project, flags) in [
        (vitest as fn(Suite) -> _, &["--bail=1", "--maxWorkers=2"]),
        (jest, &["--bail", "--maxWorkers=2"]),
    ] {
        let mut project = project(&[("a", 1500), ("slow", 8000)]);
        project.runner.pop();
        project.break_tests(&["a"]);
        project.run_with(&[], flags).exits(1);
        assert_eq!(project.recorded().iter().filter(|test| test["failures"] == 1).count(), 1);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_ends_the_session_on_purpose_has_not() {
    let project = python();
    project.write(
        "test_it.py",
        "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('enough', 0)\n",
    );
    project.run(&[]).exits(0).says("recorded 1 test");
}

#[test]
#[ignore = "needs Vitest"]
fn a_file_whose_unhandled_error_fails_the_run_has_failed() {
    let project = vitest(&[("a", 0)]);
    project.write(
        "tests/stray.test.js",
        "import { test } from 'vitest'; test('t', async () => { Promise.reject(new Error()); \
         await new Promise((wake) => setTimeout(wake, 50)) })",
    );
    project.run(&[]).exits(1).says("recorded 2 tests");
    assert_eq!(project.record_of("stray.test.js")["failures"], 1);
    assert_eq!(project.record_of("/a.test.js")["failures"], 0);
}

#[test]
#[ignore = "needs pytest"]
fn a_coverage_py_that_fails_or_is_too_old_costs_only_the_coverage() {
    for (module, said) in [
        ("raise RuntimeError('no good')", "no coverage is recorded: RuntimeError"),
        ("Coverage, version_info = None, (5, 5, 0)", "coverage.py 6.5 or later"),
    ] {
        let project = with_tests(&[("a", 0)]);
        project.scratch.write("lib/coverage.py", module);
        let mut command = project.line(Some(&["--coverage"]), &[]);
        command.env("PYTHONPATH", project.scratch_file("lib"));
        command.env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1");
        assert_eq!(project.finish(&mut command).exits(0).says(said).ran, ["a"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_hang_up_reaches_the_runner_and_the_finished_tests_are_recorded() {
    let project = with_tests(&[("a", 0), ("slow", 100_000)]);
    let mut prio = project.start_until(&[], "slow");
    project.signal("HUP", prio.id().into());
    assert_eq!(prio.wait().unwrap().code(), Some(129));
    assert_eq!(project.record_of("test_a")["runs"], 1);
    assert!(project.recorded().iter().all(|test| test["failures"] == 0));
}

#[test]
fn under_nohup_the_runner_still_ignores_a_hang_up() {
    let prio = prio_tests::binary().display().to_string();
    let words = ["nohup", &prio, "run", "--", "sh", "-c", "kill -s HUP $$; exit 3"];
    Project::new(&words).plain(&[]).exits(3);
}

#[test]
#[ignore = "needs pytest"]
fn the_items_of_another_collector_stay_together_and_in_order() {
    let project = python();
    project.write("steps.cells", "").write(
        "conftest.py",
        "import pytest, probe
class Cell(pytest.Item):
    def runtest(self): probe.step(self.name)
class Cells(pytest.File):
    def collect(self): return [Cell.from_parent(self, name=name) for name in 'abc']
def pytest_collect_file(file_path, parent):
    if file_path.suffix == '.cells': return Cells.from_parent(parent, path=file_path)
",
    );
    project.commit();
    project.break_tests(&["c"]);
    project.run(&[]).exits(1);
    assert_eq!(project.run(&[]).exits(1).ran, ["a", "b", "c"]);
}

#[test]
#[ignore = "needs pytest"]
fn tests_outside_the_rootdir_keep_ids_of_their_own() {
    let project = python();
    project.write("ci/pytest.ini", "[pytest]\npythonpath = ..\n");
    for folder in ["one", "two"] {
        project.write(&format!("{folder}/__init__.py"), "");
        project.write(&format!("{folder}/test_it.py"), python_module(&[("a", 0)]));
    }
    project.run_with(&[], &["-c", "ci/pytest.ini", "one", "two"]).exits(0);
    assert_eq!(project.record_of("one/test_it.py::test_a")["runs"], 1);
    assert_eq!(project.record_of("two/test_it.py::test_a")["runs"], 1);
}
