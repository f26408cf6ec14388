//! Tests cannot feel the tracer. The suites in `unfelt/` try to, and pass without prio.

use std::fs;
use std::os::unix::fs::symlink;

use prio_runners::{Request, Tracing};
use prio_suite::Listing;
use prio_tests::root;

use crate::project::Project;
use crate::suites::python;

fn with_suite(name: &str) -> Project {
    let project = python();
    for file in ["shop.py", "late.py", "prices.txt", name] {
        let source = root().join("tests/tests/run/pytest_verdict/unfelt").join(file);
        project.write(file, fs::read(source).unwrap());
    }
    project
}

/// Through the adapter alone, so that no second try hides a failure.
#[track_caller]
fn passes_traced(project: &Project, script: &str) {
    let request = Request { tracing: Tracing::Always, ..Request::default() };
    let ran = project.adapter(script, request, &mut |_: &Listing| None);
    assert_eq!(ran.code, 0, "{}", project.scratch.read("output"));
    assert!(ran.warnings.is_empty(), "{:?}", ran.warnings);
    let observed = &ran.suites[0].traced.as_ref().unwrap().observed;
    assert_eq!(observed.tests.len(), ran.cases().count());
    let uses = format!("{:?}", observed.uses);
    assert!(!uses.contains("tracer fail"), "{uses}");
}

#[test]
#[ignore = "needs pytest"]
fn the_tracer_calls_no_mock_and_takes_nothing_from_a_test() {
    passes_traced(&with_suite("test_mocks.py"), "pytest");
}

#[test]
#[ignore = "needs pytest"]
fn a_child_gets_the_environment_that_it_would_without_prio() {
    passes_traced(&with_suite("test_children.py"), "pytest");
}

#[test]
#[ignore = "needs pytest"]
fn under_racing_threads_no_signal_is_lost_and_no_later_call() {
    let project = with_suite("test_stress.py");
    passes_traced(&project, "pytest");
    project.run(&["--select", "--technique=original"]).exits(0);
    project.edit("shop.py", "2 * number", "number + number");
    let selected = project.prio(&["select"]).ok();
    assert_eq!(selected.lines().count(), 4, "{selected}");
}

#[test]
#[ignore = "needs pytest"]
fn a_thread_that_is_stopped_within_a_hook_holds_up_no_other() {
    passes_traced(&with_suite("test_reentrant.py"), "pytest");
}

/// The names of the system calls between the test's marks, but for those that manage memory.
fn system_calls(log: &str) -> Vec<&str> {
    let (_, rest) = log.split_once("mark-begin").unwrap();
    let (within, _) = rest.split_once("mark-end").unwrap();
    let mut calls = Vec::from_iter(within.lines().filter_map(|it| Some(it.split_once('(')?.0)));
    calls.retain(|call| !["brk", "madvise", "mmap", "mremap", "munmap"].contains(call));
    calls
}

#[test]
#[ignore = "needs pytest and strace"]
fn a_traced_test_makes_the_same_system_calls_as_a_plain_one() {
    let project = with_suite("test_watched.py");
    let script =
        format!("strace -o '{}' pytest -p no:cacheprovider", project.scratch_file("calls"));
    let without_prio = project.in_own_order(&format!("env -u PRIO_PYTEST {script}"));
    assert_eq!(without_prio.code, 0, "{}", project.scratch.read("output"));
    let plain = project.scratch.read("calls");
    passes_traced(&project, &script);
    assert!(system_calls(&plain).contains(&"openat"));
    assert_eq!(system_calls(&project.scratch.read("calls")), system_calls(&plain));
}

#[test]
#[ignore = "needs pytest"]
fn a_selection_wakes_no_lazy_module() {
    let project = python();
    project.write("heavy.py", "import probe\nprobe.step('woken')\n").write(
        "conftest.py",
        "import sys\nfrom importlib.util import LazyLoader, find_spec, module_from_spec\n\
         spec = find_spec('heavy')\nspec.loader = LazyLoader(spec.loader)\n\
         sys.modules['heavy'] = module_from_spec(spec)\nspec.loader.exec_module(sys.modules['heavy'])\n",
    );
    project.write("test_a.py", "def test_a(): pass\n").write("test_b.py", "def test_b(): pass\n");
    assert_eq!(project.run(&["--select"]).exits(0).ran, [""; 0]);
    project.edit("test_b.py", "pass", "assert True");
    assert_eq!(project.run(&["--select"]).exits(0).says("left out 1").ran, [""; 0]);
}

#[test]
#[ignore = "needs pytest"]
fn what_is_reached_through_a_link_or_from_another_folder_is_still_traced() {
    let project = python();
    project.write("lib/linked.py", "def one():\n    return 1\n");
    project.write("data/a.txt", "1").write("data/b.txt", "1");
    symlink(project.path().join("lib"), project.scratch.path().join("elsewhere")).unwrap();
    project.write(
        "test_it.py",
        "import os, sys, tempfile
def test_code():
    sys.path.append(os.path.dirname(os.environ['LOG']) + '/elsewhere')
    assert __import__('linked').one()
def test_link():
    with tempfile.TemporaryDirectory() as folder:
        os.symlink(os.path.abspath('data'), folder + '/link')
        open(folder + '/link/a.txt').close()
def test_moved(monkeypatch):
    monkeypatch.chdir('data')
    open('b.txt').close()
",
    );
    project.run(&["--select"]).exits(0);
    for (file, test) in [("data/a.txt", "test_link"), ("data/b.txt", "test_moved")] {
        project.write(file, "2");
        let reached = project.prio(&["select", "--direct"]).ok();
        assert_eq!(reached.trim(), format!("test_it.py::{test}"));
        project.write(file, "1");
    }
    project.edit("lib/linked.py", "1", "0");
    assert!(project.prio(&["select"]).ok().contains("test_code"));
}

#[test]
#[ignore = "needs pytest"]
fn a_cache_in_a_module_that_a_test_imports_counts_for_its_later_users() {
    let project = with_suite("late.py");
    let test = "():\n    import late\n    assert late.make()\n";
    project.write("test_it.py", format!("def test_a{test}def test_b{test}def test_c(): pass\n"));
    project.run(&["--select"]).exits(0);
    project.edit("shop.py", "2 * number", "0");
    assert_eq!(project.prio(&["select"]).ok().lines().count(), 2);
}
