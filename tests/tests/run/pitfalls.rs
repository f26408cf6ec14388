//! What has gone wrong for users of other tools, and does not with prio.

use crate::project::sorted;
use crate::pytest_projects::{record_seconds, traced, with_tests};
use crate::suites::{python, python_module};

/// Where `name` is in a log.
fn at(ran: &[String], name: &str) -> usize {
    ran.iter().position(|logged| logged == name).unwrap()
}

#[test]
#[ignore = "needs pytest"]
fn an_empty_shard_runs_nothing_and_exits_0() {
    let project = with_tests(&[("only", 0)]);
    for workers in ["0", "2"] {
        let run = project.run_with(&["--shard", "2/2"], &["-n", workers]).exits(0);
        assert_eq!(run.says("shard 2/2 ran 0 tests").ran, [""; 0]);
    }
    // A filter that matches nothing is still pytest's error.
    project.run_with(&["--shard", "2/2"], &["-k", "nothing"]).exits(5);
}

#[test]
#[ignore = "needs pytest"]
fn shards_partition_the_suite_from_any_folder_with_or_without_history_in_any_sequence() {
    let project = with_tests(&[("a", 40), ("b", 0), ("c", 20), ("d", 0), ("e", 10)]);
    // Without this file, pytest's ids depend on the working folder.
    std::fs::remove_file(project.path().join("pytest.ini")).unwrap();
    project.commit();
    for _with_history in [false, true] {
        let mut ran = Vec::new();
        for (shard, folder) in [("3/3", "tests"), ("1/3", "."), ("2/3", "tests")] {
            let mut command = project.line(Some(&["--shard", shard]), &[]);
            command.current_dir(project.path().join(folder)).env("PYTHONPATH", project.path());
            ran.extend(project.finish(&mut command).exits(0).ran);
        }
        assert_eq!(sorted(ran), ["a", "b", "c", "d", "e"]);
        assert_eq!(project.prio(&["record", ".prio/reports", "--json"]).json()["passed"], 5);
    }
}

#[test]
#[ignore = "needs pytest"]
fn new_and_edited_tests_come_first_and_are_always_kept() {
    let project = traced(&[]);
    project.edit("tests/test_b.py", "label('a') == 'A'", "label('b') == 'B'");
    project.write("tests/test_c.py", "import probe\n\ndef test_new():\n    probe.step('new')\n");
    let report = project.scratch_file("report.json");
    assert_eq!(project.run(&["--report", &report]).ran[2], "tax");
    assert_eq!(project.run(&["--select"]).exits(0).sorted(), ["label", "new"]);
}

#[test]
#[ignore = "needs pytest"]
fn an_interrupted_run_records_only_the_tests_that_finished() {
    let project = with_tests(&[("done", 0), ("red", 0), ("hangs", 100_000), ("late", 0)]);
    project.break_tests(&["red"]);
    // To prio alone, as a CI agent cancels a job.
    let mut prio = project.start_until(&[], "hangs");
    project.signal("INT", prio.id().into());
    assert_eq!(prio.wait().unwrap().code(), Some(2));
    assert_eq!(project.recorded().len(), 2);
    assert_eq!(project.record_of("test_done")["failures"], 0);
    assert_eq!(project.record_of("test_red")["failures"], 1);
}

#[test]
#[ignore = "needs pytest"]
fn a_filtered_run_leaves_the_other_tests_as_they_were() {
    let project = with_tests(&[("alpha", 0), ("beta", 0), ("gamma", 0)]);
    project.break_tests(&["gamma"]);
    project.run(&[]).exits(1);
    let before = project.record_of("test_gamma");
    assert_eq!(project.run_with(&[], &["-k", "alpha"]).exits(0).ran, ["alpha"]);
    for key in ["cost", "runs", "failures"] {
        assert_eq!(project.record_of("test_gamma")[key], before[key]);
    }
    assert_eq!(project.run(&[]).ran[0], "gamma");
}

#[test]
#[ignore = "needs pytest"]
fn unknown_tests_cost_the_median() {
    let project = with_tests(&[("a", 0), ("b", 0), ("c", 0)]);
    record_seconds(&project, &[("a", 1.0), ("b", 10.0), ("c", 50.0)]);
    let unknown: Vec<String> = (0..20).map(|number| format!("new{number}")).collect();
    let unknown: Vec<_> = unknown.iter().map(|name| (name.as_str(), 0)).collect();
    project.write("tests/test_new.py", python_module(&unknown));
    project.commit();
    let ran = project.run(&["--budget", "35s"]).exits(0).ran;
    assert_eq!(ran.iter().filter(|name| name.starts_with("new")).count(), 3, "{ran:?}");
}

#[test]
#[ignore = "needs pytest"]
fn a_nested_class_has_one_id_whichever_way_it_was_recorded() {
    let project = python();
    let nested =
        "class TestOuter:\n    class TestInner:\n        def test_x(self):\n            pass\n";
    project.write("tests/test_it.py", nested);
    for name in ["before.xml", "after.xml"] {
        let report = project.scratch_file(name);
        project.plain(&["--junitxml", &report]).exits(0);
        project.prio(&["record", &report]).ok();
        project.run(&[]).exits(0);
    }
    assert_eq!(project.recorded().len(), 1);
    assert_eq!(project.record_of("tests/test_it.py::TestOuter::TestInner::test_x")["runs"], 4);
}

#[test]
#[ignore = "needs pytest"]
fn a_parallel_run_does_not_end_on_its_long_tests() {
    let short: Vec<String> = (0..20).map(|number| format!("short{number}")).collect();
    let mut suite: Vec<_> = short.iter().map(|name| (name.as_str(), 10)).collect();
    suite.extend([("long_a", 1000), ("long_b", 1000)]);
    let project = with_tests(&suite);
    project.edit("probe.py", "name + \"\\n\"", "f'{name} {os.getpid()}\\n'");
    project.run_with(&[], &["-n2"]).exits(0);
    let ran = project.run_with(&[], &["-n2"]).exits(0).ran;
    let mut workers = std::collections::BTreeMap::new();
    for (name, worker) in ran.iter().filter_map(|line| line.split_once(' ')) {
        workers.entry(worker).or_insert(name);
    }
    assert_eq!(sorted(workers.into_values().map(Into::into).collect()), ["long_a", "long_b"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_selection_needs_no_git() {
    let project = traced(&[]);
    std::fs::remove_dir_all(project.path().join(".git")).unwrap();
    project.write("prio.toml", "");
    project.edit("shop.py", "name.upper()", "name.title()");
    assert_eq!(project.run(&["--select"]).exits(0).ran, ["label"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_passed_on_retry_passed_and_is_flaky() {
    let project = python();
    project.write(
        "test_it.py",
        "tries = []\n\ndef test_x():\n    tries.append(1)\n    assert len(tries) > 1\n",
    );
    project.run_with(&[], &["--reruns", "1"]).exits(0);
    let record = project.record_of("test_x");
    assert_eq!((&record["runs"], &record["failures"]), (&1.into(), &0.into()));
    assert_eq!(record["flaky"], true);
}

#[test]
#[ignore = "needs pytest"]
fn tests_that_depend_on_their_order_have_markers_whole_files_again_and_off() {
    let project = with_tests(&[("a", 0), ("b", 0), ("c", 0)]);
    project.write(
        "tests/test_marked.py",
        python_module(&[("uses", 0), ("makes", 0), ("opens", 0), ("closes", 0)]),
    );
    for (test, marker) in [
        ("makes", "dependency()"),
        ("uses", "dependency(depends=['test_makes'])\n@pytest.mark.order(after='test_makes')"),
        ("opens", "order('first')"),
        ("closes", "order(-1)"),
    ] {
        let marked = format!("@pytest.mark.{marker}\ndef test_{test}");
        project.edit("tests/test_marked.py", &format!("def test_{test}"), &marked);
    }
    project.commit();
    project.break_tests(&["c", "uses", "closes"]);
    let plain = project.plain(&[]).ran;
    project.run(&[]).exits(1);

    let moved = project.run(&["--no-confirm"]).ran;
    assert!(at(&moved, "c") < at(&moved, "a") && at(&moved, "makes") + 1 == at(&moved, "uses"));
    assert_eq!((at(&moved, "opens"), at(&moved, "closes")), (0, 6));

    project.break_tests(&["b"]);
    for _ in 0..2 {
        assert_eq!(project.run(&["--again", "--no-confirm"]).exits(1).ran, moved);
    }
    let by_file = project.run(&["--unit", "file"]).ran;
    assert_eq!(by_file[at(&by_file, "a")..][..3], ["a", "b", "c"]);
    let off = project.finish(project.line(Some(&["--budget", "0"]), &[]).env("PRIO_OFF", "1"));
    assert_eq!((&off.ran, off.stderr.as_str()), (&plain, ""));
}

#[test]
#[ignore = "needs pytest"]
fn a_skipped_test_gets_its_turn_if_it_fits_the_budget() {
    let project = with_tests(&[("a", 100), ("b", 100), ("slow", 0)]);
    record_seconds(&project, &[("a", 0.1), ("b", 0.1), ("slow", 9.95)]);
    let first_turn = (0..15).find(|_| project.run(&["--budget", "10s"]).exits(0).count("slow") > 0);
    assert!(matches!(first_turn, Some(1..)));
}
