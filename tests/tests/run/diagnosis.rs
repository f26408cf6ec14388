//! `prio run --diagnose`. That it names a polluter on each runner is part of the contract.

use crate::any_command::shell;
use crate::pytest_projects::with_tests;
use crate::suites::python;

#[test]
#[ignore = "needs pytest"]
fn each_failure_gets_its_own_verdict_and_only_the_real_ones_stay_red() {
    let project = python();
    project.write(
        "test_it.py",
        "import os, time
STATE = set()
def test_clean(): time.sleep(0.1); assert 'dirt' not in STATE
def test_sets_up(): time.sleep(0.2); STATE.add('user')
def test_needy(): assert 'user' in STATE
def test_dirty(): STATE.add('dirt')
def test_broken(): assert False
def test_moody():
    with open(os.environ['LOG'], 'a') as log:
        log.write('.')
        assert log.tell() % 2 == 0
",
    );
    project.commit();
    project.run(&[]).exits(1);
    let order = ["--technique", "fastest-first"];
    assert!(project.run(&order).exits(1).stdout.contains("4 failed"));

    let found = project.run_with(&["--diagnose"], &["-n", "0"]).exits(1);
    for verdict in [
        "`test_it.py::test_clean` fails only after `test_it.py::test_dirty`",
        "`test_it.py::test_needy` passes only after `test_it.py::test_sets_up`",
        "`test_it.py::test_broken` fails alone",
        "`test_it.py::test_moody` is flaky",
    ] {
        assert!(found.stdout.contains(verdict), "{}", found.stdout);
    }
    assert_eq!(found.stdout.lines().count(), 4, "{}", found.stdout);

    let sound = ["-k", "not broken and not moody"];
    project.run_with(&order, &sound).exits(0);
    for shard in ["--shard=1/2", "--shard=2/2"] {
        project.run_with(&[shard], &sound).exits(0);
    }
    let listed = project.prio(&["order", "--technique", "fastest-first"]).ok();
    assert!(listed.find("test_clean") < listed.find("test_dirty"), "{listed}");
}

#[test]
#[ignore = "needs pytest"]
fn a_pair_is_found_under_xdist_and_follows_its_file() {
    let project = with_tests(&[("a", 0), ("z", 0)]);
    project.break_tests(&["z"]);
    project.run(&[]).exits(1);
    project.break_tests(&["a after z"]);
    // The first try's failure is diagnosed, though the second has cleared it.
    project.run(&[]).exits(0);
    let found = project.run_with(&["--diagnose"], &["-n", "2", "--dist", "worksteal"]).exits(1);
    assert!(found.stdout.contains("test_a` fails only after"), "{}", found.stdout);

    let file = project.record_of("test_a")["file"].as_str().unwrap().to_owned();
    std::fs::rename(project.path().join(file), project.path().join("test_moved.py")).unwrap();
    for _ in 0..2 {
        project.break_tests(&["z", "a after z"]);
        assert_eq!(project.run(&["--no-confirm"]).exits(1).ran, ["a", "z"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn with_nothing_to_diagnose_it_says_so_and_runs_no_test() {
    let project = with_tests(&[("a", 0)]);
    assert_eq!(project.run(&["--diagnose"]).exits(2).says("no run of this").ran, [""; 0]);
    project.run(&[]).exits(0);
    assert_eq!(project.run(&["--diagnose"]).exits(0).says("no test failed").ran, [""; 0]);
    let other = shell("echo ran >> $LOG");
    assert_eq!(other.run(&["--diagnose"]).exits(2).says("--runner").ran, [""; 0]);
}
