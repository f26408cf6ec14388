//! What other plugins make of a run that leaves tests out.

use crate::project::Project;
use crate::pytest_projects::with_tests;
use crate::suites::python;

const SNAPSHOTS: [&str; 2] = ["__snapshots__/test_a.ambr", "__snapshots__/test_b.ambr"];

fn with_syrupy() -> Project {
    let project = python();
    project.write("shop.py", "def tax(net):\n    return net\n\ndef label():\n    return 'A'\n");
    project.write(
        "test_a.py",
        "import pytest, shop\n@pytest.mark.parametrize('net', range(4))\n\
         def test_tax(snapshot, net): assert shop.tax(net) == snapshot\n",
    );
    project
        .write("test_b.py", "import shop\ndef test_b(snapshot): assert shop.label() == snapshot\n");
    project.plain(&["--snapshot-update"]).exits(0);
    project.commit();
    project
}

#[test]
#[ignore = "needs pytest"]
fn a_partial_run_neither_fails_for_the_others_snapshots_nor_prunes_them() {
    let project = with_syrupy();
    let before = SNAPSHOTS.map(|file| project.read(file));
    for args in [&[][..], &["--snapshot-update"], &["--snapshot-update", "-n1"]] {
        project.run_with(&["--select"], args).exits(0);
        project.edit("shop.py", "'A'", "'' + 'A'");
        for flags in [&["--select"][..], &["--shard=1/2"]] {
            let run = project.run_with(flags, args).exits(0);
            assert!(!run.stdout.contains("unused") && !run.stdout.contains("5 passed"), "{run:?}");
            assert_eq!(SNAPSHOTS.map(|file| project.read(file)), before, "{flags:?} {args:?}");
        }
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_whole_run_still_fails_for_an_unused_snapshot_and_prunes_it() {
    let project = with_syrupy();
    project.edit("test_a.py", "range(4)", "range(3)");
    project.run(&[]).exits(1);
    project.run_with(&["--select"], &["--snapshot-update"]).exits(0);
    assert!(!project.read(SNAPSHOTS[0]).contains("test_tax[3]"));
}

#[test]
#[ignore = "needs pytest"]
fn with_no_test_left_to_run_the_report_is_still_written() {
    let project = with_tests(&[("a", 0)]);
    project.run(&["--select"]).exits(0);
    for (flag, workers) in [("--select", "-n0"), ("--shard=2/2", "-n1")] {
        let report = project.scratch_file(workers);
        let run = project.run_with(&[flag], &[workers, "--junitxml", &report]).exits(0);
        assert_eq!(run.ran, [""; 0]);
        assert!(project.scratch.read(workers).contains("tests=\"0\""));
    }
}
