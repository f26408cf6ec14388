//! A red run is confirmed in the runner's own order. What holds for each runner is in the contract.

use crate::project::{Project, Run};
use crate::pytest_projects::with_tests;
use crate::suites::python;

const APP: &str = "ITEMS = []

def add(item):
    ITEMS.append(item)

def total():
    return sum(ITEMS)

def double(number):
    return number * 2

def half(number):
    return number / 2

def same(number):
    return number
";

/// Traces even where they are slow, and runs every test.
const TRACED: &[&str] = &["--shadow"];

/// A project whose log has `start` for each start of pytest, and the name of each test that ran.
/// Each file is given as the names and bodies of its tests.
fn project(files: &[(&str, &[(&str, &str)])]) -> Project {
    let project = python();
    project.write("app.py", APP).write(
        "conftest.py",
        "import os

def pytest_runtest_logstart(nodeid):
    say(nodeid.rpartition('::test_')[2])

def pytest_collection():
    say('start')

def say(word):
    os.write(1000, word.encode() + b'\\n')

os.dup2(os.open(os.environ['LOG'], os.O_WRONLY | os.O_APPEND), 1000)
",
    );
    for (file, tests) in files {
        let mut text = String::from("import app, os, time\n");
        for (name, body) in *tests {
            text += &format!("\ndef test_{name}():\n    {body}\n");
        }
        project.write(&format!("test_{file}.py"), text);
    }
    project.commit();
    project
}

fn starts(run: &Run) -> usize {
    run.count("start")
}

fn harmless_edit(project: &Project, function: &str) {
    project.edit("app.py", &format!("{function}:\n"), &format!("{function}:\n    assert True\n"));
}

fn victim_and_polluter() -> Project {
    let project = project(&[
        ("a", &[("other", "pass")]),
        ("b", &[("victim", "assert app.ITEMS == []")]),
        ("c", &[("polluter", "app.add(1)")]),
        ("d", &[("last", "assert app.double(1) == 2")]),
    ]);
    project.run(TRACED).exits(0);
    harmless_edit(&project, "add(item)");
    project
}

#[test]
#[ignore = "needs pytest"]
fn a_failure_that_the_order_caused_is_green_in_the_exit_code_the_report_and_the_store() {
    let project = victim_and_polluter();
    let report = project.scratch_file("junit.xml");
    let run =
        project.run_with(&["--technique=risk", "--shadow"], &["--junitxml", &report]).exits(0);
    assert_eq!(run.ran[..2], ["start", "polluter"]);
    run.says("`test_b.py::test_victim` failed only in prio's order");
    let report = project.scratch.read("junit.xml");
    assert!(report.contains("tests=\"4\"") && report.contains("failures=\"0\""), "{report}");
    let victim = project.record_of("test_victim");
    assert!(victim["failures"] == 0 && victim["order_dependent"] == true, "{victim}");

    harmless_edit(&project, "add(item)");
    let next = project.run(TRACED).exits(0);
    assert_eq!(next.ran, ["start", "victim", "polluter", "other", "last"]);
}

#[test]
#[ignore = "needs pytest"]
fn the_flag_and_the_debugger_each_turn_confirming_off() {
    for (flags, arguments) in [(&["--no-confirm"][..], &[][..]), (&[], &["--pdb"])] {
        let project = victim_and_polluter();
        let run = project.run_with(&[flags, TRACED].concat(), arguments);
        assert!(run.code != Some(0) && starts(&run) == 1, "{run:#?}");
        assert_eq!(project.record_of("test_victim")["failures"], 1);
    }
}

#[test]
#[ignore = "needs pytest"]
fn ctrl_c_after_a_failure_starts_nothing_again() {
    let project = with_tests(&[("a", 0), ("z", 0)]);
    let hangs = "step('a', 100 * os.path.exists(os.environ['LOG'] + '.hang'))";
    project.edit("tests/test_it.py", "step('a', 0)", &format!("import os; {hangs}"));
    project.commit();
    project.break_tests(&["z"]);
    project.run(&[]).exits(1);
    project.scratch.write("log.hang", "");
    let mut prio = project.start_until(&[], "a");
    project.signal("INT", -i64::from(prio.id()));
    assert!(!prio.wait().unwrap().success());
    assert_eq!(project.log(), ["z", "a"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_real_failure_costs_one_more_start_and_the_cheapest_file_and_its_fix_none() {
    for flags in [&[][..], TRACED, &["--select"]] {
        let project = project(&[
            ("a", &[("other", "pass")]),
            ("b", &[("slow", "time.sleep(0.2); assert app.double(1) == 2")]),
            ("c", &[("beside", "pass"), ("quick", "assert app.double(2) == 4")]),
        ]);
        project.run(flags).exits(0);
        project.edit("app.py", "number * 2", "number * 3");
        let report = project.scratch_file("junit.xml");
        // A failure that comes again has its cause too.
        for _ in 0..2 {
            let flags = [flags, &["--technique=fastest-first"]].concat();
            let run = project.run_with(&flags, &["--junitxml", &report]).exits(1);
            assert!(run.ran.ends_with(&["start", "beside", "quick"].map(String::from)), "{run:#?}");
            assert!(starts(&run) == 2 && !run.stderr.contains("order"), "{run:#?}");
            assert!(project.scratch.read("junit.xml").contains("failures=\"2\""));
        }
        project.edit("app.py", "number * 3", "number * 2");
        assert_eq!(starts(&project.run(flags).exits(0)), 1);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_failure_in_the_runners_own_order_needs_no_confirming() {
    let project = project(&[("a", &[("fine", "pass"), ("broken", "assert False")])]);
    assert_eq!(project.run(&[]).exits(1).ran, ["start", "fine", "broken"]);
}

#[test]
#[ignore = "needs pytest"]
fn an_edit_that_makes_one_file_break_another_stays_red_until_it_is_mended() {
    let project = project(&[
        ("a", &[("other", "pass")]),
        ("b", &[("polluter", "app.double(1)")]),
        ("c", &[("victim", "assert app.ITEMS == []")]),
    ]);
    project.run(TRACED).exits(0);
    project.edit("app.py", "return number * 2", "ITEMS.append(number)");
    project.run(TRACED).exits(1);
    // Neither going first nor running alone clears it, though it passes there.
    project.run(&[]).exits(1);
    project.run_with(&[], &["test_c.py"]).exits(0);
    for flags in [&["--select"][..], &[]] {
        assert_eq!(starts(&project.run(flags).exits(1)), 1);
    }
    assert_eq!(project.record_of("test_victim")["order_dependent"], false);

    project.edit("app.py", "ITEMS.append(number)", "return number * 2");
    assert_eq!(starts(&project.run(&["--select"]).exits(0)), 1);
    assert_eq!(project.run(&["--select"]).exits(0).ran, ["start"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_quick_suite_that_shares_state_is_not_reordered_past_a_fault() {
    let tests = [("fills", "app.add(2)"), ("reads", "assert app.total() == sum(app.ITEMS)")];
    let project = project(&[("a", &tests)]);
    project.run(TRACED).exits(0);
    project.edit("app.py", "return sum(ITEMS)", "return len(ITEMS)");
    assert_eq!(project.run(TRACED).exits(1).ran, ["start", "fills", "reads"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_failure_that_its_own_file_causes_is_not_cleared_by_going_first() {
    let tests = [("polluter", "app.double(1)"), ("victim", "assert app.ITEMS == []")];
    let project = project(&[("a", &[("other", "pass")]), ("b", &tests)]);
    project.run(TRACED).exits(0);
    project.edit("app.py", "return number * 2", "ITEMS.append(number)");
    project.run(TRACED).exits(1);
    let again = project.run(TRACED).exits(1).says("passed only in prio's order");
    assert_eq!(again.ran[1], "victim");
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_needs_one_of_another_file_is_green_though_an_edit_reaches_it() {
    let pairs = [
        ("app.add(2)", "assert app.total() == 2"),
        ("os.environ['MADE'] = '1'", "app.total(); assert os.environ.get('MADE')"),
    ];
    for (fills, needy) in pairs {
        let project = project(&[
            ("a", &[("first", "pass"), ("fills", fills), ("third", "pass")]),
            ("b", &[("other", "pass")]),
            ("c", &[("needy", needy)]),
        ]);
        project.run(&["--select"]).exits(0);
        harmless_edit(&project, "total()");
        project.run(&["--select"]).exits(0).says("failed only in prio's order");
        harmless_edit(&project, "total()");
        assert_eq!(project.run(&["--select"]).exits(0).ran, ["start", "fills", "needy"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn shards_that_part_two_tests_are_green_join_and_then_keep_them_together() {
    let needs_the_variable = "time.sleep(0.1); assert os.environ['MADE']";
    let project = project(&[
        ("a", &[("makes", "time.sleep(0.1); os.environ['MADE'] = '1'")]),
        ("b", &[("needy", needs_the_variable)]),
    ]);
    for needs_second_try in [true, false] {
        let runs = ["--shard=1/2", "--shard=2/2"].map(|shard| project.run(&[shard]).exits(0));
        assert_eq!(runs.iter().map(starts).sum::<usize>() > 2, needs_second_try, "{runs:#?}");
        let joined = project.prio(&["record", ".prio/reports", "--json"]).json();
        assert!(joined["passed"] == 2 && joined["cases"] == 2, "{joined}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_shard_records_the_failure_that_it_finds_in_another_shards_test() {
    let project = project(&[
        ("a", &[("makes", "os.environ['MADE'] = '1'")]),
        ("b", &[("needy", "assert os.environ['MADE']; app.add(1)")]),
        ("c", &[("victim", "assert app.ITEMS == []")]),
    ]);
    let codes = ["--shard=1/3", "--shard=2/3", "--shard=3/3"].map(|it| project.run(&[it]).code);
    assert!(codes.contains(&Some(1)), "{codes:?}");
    project.prio(&["record", ".prio/reports"]).ok();
    let failures =
        ["test_needy", "test_victim"].map(|it| project.record_of(it)["failures"].clone());
    assert_eq!(failures, [0, 1]);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_fails_once_is_flaky_and_limits_no_later_order() {
    let fails_once = "assert not os.path.exists(os.environ['LOG'] + '.once') \
                      or os.remove(os.environ['LOG'] + '.once')";
    let project =
        project(&[("a", &[("slow", "time.sleep(0.1)")]), ("b", &[("moody", fails_once)])]);
    project.run(&[]).exits(0);
    project.scratch.write("log.once", "");
    project.run(&["--technique=fastest-first"]).exits(0).says("counts as flaky");
    let moody = project.record_of("test_moody");
    assert!(moody["failures"] == 0 && moody["flaky"] == true && moody["order_dependent"] == false);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_writes_the_snapshot_that_it_lacked_stays_red() {
    let project = project(&[("a", &[("other", "pass")])]);
    project.run(TRACED).exits(0);
    project.write(
        "test_b.py",
        "import pathlib
def test_new():
    snapshot = pathlib.Path('new.snap')
    if not snapshot.exists():
        snapshot.write_text('1')
        raise AssertionError('the snapshot is written')
    assert snapshot.read_text() == '1'
",
    );
    assert_eq!(project.run(TRACED).exits(1).ran[1], "new");
    assert_eq!(project.record_of("test_new")["failures"], 1);
}

#[test]
#[ignore = "needs pytest"]
fn a_suite_whose_order_fails_twice_keeps_the_runners_own_for_a_while() {
    let project = project(&[
        ("a", &[("first", "assert not hasattr(app, 'A')")]),
        ("b", &[("sets_a", "app.half(1); app.A = 1")]),
        ("c", &[("second", "assert not hasattr(app, 'B')")]),
        ("d", &[("sets_b", "app.double(1); app.B = 1")]),
        ("e", &[("third", "assert not hasattr(app, 'C')")]),
        ("f", &[("sets_c", "app.same(1); app.C = 1")]),
    ]);
    let own_order = project.run(TRACED).exits(0).ran;
    for function in ["half(number)", "double(number)"] {
        harmless_edit(&project, function);
        project.run(TRACED).exits(0).says("failed only in prio's order");
    }
    harmless_edit(&project, "same(number)");
    assert_eq!(project.run(TRACED).exits(0).says("has failed twice").ran, own_order);
}

#[test]
#[ignore = "needs pytest"]
fn a_failure_that_no_test_owns_leaves_no_traces() {
    let project = project(&[("a", &[("leaks", "app.add(1)")])]);
    let check = "\nimport app\ndef pytest_sessionfinish(session):\n    session.exitstatus = len(app.ITEMS)\n";
    project.write("conftest.py", project.read("conftest.py") + check);
    for _ in 0..2 {
        assert_eq!(project.run(&["--select"]).exits(1).ran, ["start", "leaks"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_trial_that_passes_takes_no_script_to_its_next_step() {
    let mut project = project(&[
        ("a", &[("slow", "time.sleep(0.1)")]),
        ("b", &[("polluter", "app.double(1)")]),
        ("c", &[("victim", "app.double(0); assert app.ITEMS in ([], [0])")]),
    ]);
    project.write("test.sh", format!("{} && echo deploy >> $LOG\n", project.runner[0]));
    project.runner = vec!["sh".into(), "test.sh".into()];
    project.run(TRACED).exits(0);
    project.edit("app.py", "return number * 2", "ITEMS.append(number)");
    project.edit("test_b.py", "double(1)", "double(2)");
    let run = project.run(TRACED).exits(1).says("with `test_c.py` alone");
    assert!(!run.ran.contains(&"deploy".to_string()), "{run:#?}");
}
