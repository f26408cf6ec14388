//! Failures that no test owns, debuggers, and results that cannot be written.

use prio_runners::UnownedFailure::{self, Loading, Running};

use super::outcomes;
use crate::project::Project;
use crate::suites::python;

const RED: &str = "def test_red():\n    assert False\n\ndef test_green():\n    pass\n";

fn unowned(project: &Project, script: &str) -> Option<UnownedFailure> {
    let ran = project.in_own_order(script);
    assert_ne!(ran.code, 0, "{}", project.scratch.read("output"));
    ran.suites[0].unowned_failure
}

#[test]
#[ignore = "needs pytest"]
fn a_test_owns_its_failure_however_the_session_stops_for_it() {
    let project = python();
    let own = "import pytest\n@pytest.fixture\ndef own():\n    yield\n    1 / 0\n\
        @pytest.fixture(scope='module')\ndef shared():\n    1 / 0\n\
        def test_teardown(own): pass\ndef test_setup(shared): pass\n";
    project.write("test_it.py", format!("{RED}{own}"));
    for script in ["pytest", "pytest -x", "pytest --sw", "pytest -x -n1"] {
        assert_eq!(unowned(&project, script), None, "{script}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn code_that_does_not_load_fails_in_any_order() {
    let project = python();
    project.write("test_it.py", RED).write("test_broken.py", "import missing\n");
    for script in ["pytest", "pytest -n1", "pytest --continue-on-collection-errors"] {
        assert_eq!(unowned(&project, script), Some(Loading), "{script}");
    }
    project.write("conftest.py", "import missing\n");
    assert_eq!(unowned(&project, "pytest test_it.py"), Some(Loading));
}

#[test]
#[ignore = "needs pytest"]
fn no_test_owns_the_teardown_of_a_shared_fixture() {
    let project = python();
    project.write(
        "test_it.py",
        "import pytest, unittest
@pytest.fixture(scope='session', params=[0, 1])
def server(request):
    yield
    assert request.param
def test_switch(server): pass
class TestClass(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): raise OSError
    def test_last(self): pass
",
    );
    for script in ["pytest -k switch", "pytest -k last", "pytest -n1 -k last"] {
        assert_eq!(unowned(&project, script), Some(Running), "{script}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_failed_test_does_not_hide_another_cause_of_a_red_session() {
    let project = python();
    project.write("test_it.py", RED).write("unused.py", "print()\n");
    assert_eq!(unowned(&project, "pytest --cov=. --cov-fail-under=100"), Some(Running));
    for hook in [
        "def pytest_sessionfinish(session): session.exitstatus = 7",
        "def pytest_unconfigure(): raise ResourceWarning",
        "def pytest_runtest_logfinish(): 1 / 0",
    ] {
        project.write("conftest.py", hook);
        assert_eq!(unowned(&project, "pytest"), Some(Running), "{hook}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_failure_stays_one_when_the_user_quits_the_debugger() {
    let project = python();
    project.write("test_it.py", format!("{RED}\ndef test_stop():\n    breakpoint()\n"));
    let quit = project.in_own_order("echo q | pytest --pdb");
    assert_eq!(outcomes(&quit), ["test_red Failed"]);
    assert!(quit.suites[0].is_interactive);
    assert!(project.in_own_order("echo c | pytest").suites[0].is_interactive);
    assert!(!project.in_own_order("pytest -k 'not stop'").suites[0].is_interactive);
}

/// From `test_fills` on, no file of the process can grow.
const FILLING: &str = "import resource
def limit(size): resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
def test_before(): pass
def test_fills(): limit(1)
def test_during(): pass
def test_frees(): limit(resource.RLIM_INFINITY)
";

#[test]
#[ignore = "needs pytest"]
fn on_a_full_disk_results_are_lost_or_late_but_never_wrong() {
    let project = python();
    project.write("test_it.py", FILLING);
    let full = project.in_own_order("pytest -sq -p no:cacheprovider -k 'not frees' >/dev/null");
    assert_eq!((full.code, outcomes(&full)), (0, vec!["test_before Passed".into()]));
    assert!(full.suites[0].has_lost_results);

    let freed = project.in_own_order("pytest -sq >/dev/null");
    assert_eq!(outcomes(&freed).iter().filter(|it| it.ends_with(" Passed")).count(), 4);
    assert!(!freed.suites[0].has_lost_results);
}

#[test]
#[ignore = "needs pytest"]
fn watch_mode_runs_its_tests_and_is_interactive() {
    let project = python();
    // The first round ends the watching. xdist cannot hand syrupy's options to a round.
    project.write(
        "test_it.py",
        "import os\ndef test_it():\n    open('ran', 'w').close()\n    os.kill(os.getppid(), 15)\n",
    );
    let ran = project.in_own_order("pytest --looponfail -p no:syrupy");
    assert!(project.path().join("ran").exists(), "{}", project.scratch.read("output"));
    assert!(ran.suites[0].is_interactive);
}
