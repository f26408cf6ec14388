//! What is particular to pytest.

use prio_tests::installed;

use crate::project::Project;
use crate::pytest_projects::{record_seconds, traced, with_tests};
use crate::suites::{python, python_module};

#[test]
#[ignore = "needs pytest"]
fn it_is_found_behind_python_uv_and_env() {
    let mut project = with_tests(&[("a", 0), ("b", 0)]);
    project.break_tests(&["b"]);
    project.run(&[]).exits(1);
    let python = installed("python/bin/python").display().to_string();
    let uv = installed("python/bin/uv").display().to_string();
    let pytest = project.runner[0].clone();
    for launcher in [
        &[python.as_str(), "-m", "pytest"][..],
        &[&uv, "run", "--offline", "--no-project", "--no-cache", "--python", &python, "pytest"],
        &["env", "PYTHONPATH=src", "PYTEST_ADDOPTS=-q", &pytest],
    ] {
        project.runner = launcher.iter().map(|word| word.to_string()).collect();
        assert_eq!(project.run(&["--no-confirm"]).exits(1).ran, ["b", "a"], "{launcher:?}");
    }
    project.runner = vec!["sh".into(), "-c".into(), pytest];
    assert_eq!(project.run(&["--runner", "pytest", "--no-confirm"]).ran, ["b", "a"]);
    project.runner = vec![python, "-I".into(), "-m".into(), "pytest".into()];
    assert_eq!(project.run(&[]).exits(1).says("-I").ran, ["a", "b"]);
}

#[test]
#[ignore = "needs pytest"]
fn stdout_is_what_plain_pytest_prints() {
    let project = with_tests(&[("a", 0), ("b", 0)]);
    project.break_tests(&["b"]);
    assert_eq!(timeless(&project.run(&[]).stdout), timeless(&project.plain(&[]).stdout));
}

/// pytest's output without the duration at its end.
fn timeless(output: &str) -> &str {
    output.trim_end().rsplit_once(" in ").unwrap().0
}

#[test]
#[ignore = "needs pytest"]
fn a_pytest_that_a_test_starts_knows_nothing_of_prio() {
    let project = python();
    project.write("inner/check_it.py", "def test_inner(request):\n    assert not request.config.pluginmanager.has_plugin('prio-results')\n");
    project.write(
        "test_outer.py",
        "import os, subprocess, sys, pytest

def test_outer():
    assert not [name for name in os.environ if name.startswith('PRIO')]
    assert os.environ['PYTHONPATH'] == 'mine' and 'PYTEST_ADDOPTS' not in os.environ
    assert not [folder for folder in sys.path if 'prio-' in folder and folder.endswith('python')]
    subprocess.run([sys.executable, '-m', 'pytest', 'inner/check_it.py'], check=True)
    assert pytest.main(['inner/check_it.py']) == 0
",
    );
    for workers in ["0", "1"] {
        let mut command = project.line(Some(&[]), &["-n", workers]);
        command.env("PYTHONPATH", "mine").env("PRIO_STORE", ".prio/history.db");
        project.finish(&mut command).exits(0).says("recorded 1 test ");
    }
}

/// Three modules of four tests, whose durations rank them across the modules.
fn with_module_fixtures(seconds: f64) -> Project {
    let project = python();
    for module in ["x", "y", "z"] {
        let names: Vec<String> = (0..4).map(|test| format!("{module}{test}")).collect();
        let suite: Vec<_> = names.iter().map(String::as_str).zip([0, 15, 30, 45]).collect();
        let fixture = format!(
            "\n@pytest.fixture(scope='module', autouse=True)\ndef shared():\n    step('setup', {seconds})\n"
        );
        project.write(&format!("tests/test_{module}.py"), python_module(&suite) + &fixture);
    }
    project.commit();
    project.run(&[]).exits(0);
    project
}

#[test]
#[ignore = "needs pytest"]
fn a_slow_fixture_is_set_up_again_only_for_the_last_failures() {
    let project = with_module_fixtures(0.2);
    project.break_tests(&["y3", "z3"]);
    assert_eq!(project.run(&["--no-confirm"]).exits(1).count("setup"), 3);
    let run = project.run(&["--no-confirm"]);
    let first = &run.ran[..4];
    assert!(first.contains(&"y3".into()) && first.contains(&"z3".into()), "{run:?}");
    assert!(run.count("setup") <= 5, "{run:?}");
}

#[test]
#[ignore = "needs pytest"]
fn a_budget_pays_for_whole_fixtures() {
    let project = with_module_fixtures(0.6);
    let ran = project.run(&["--budget", "1s"]).exits(0).ran;
    assert_eq!(ran.iter().filter(|name| *name == "setup").count(), 1, "{ran:?}");
}

#[test]
#[ignore = "needs pytest"]
fn a_module_that_a_test_imports_is_reached_by_its_later_users_too() {
    let project = with_tests(&[("a", 0), ("b", 0)]);
    project.write("late.py", "def make():\n    return 1\n\nVALUE = make()\n");
    project.edit("tests/test_it.py", "step('a', 0)", "step('a'); import late");
    project.edit(
        "tests/test_it.py",
        "step('b', 0)",
        "step('b'); import late; assert late.VALUE == 1",
    );
    project.commit();
    project.run(&["--coverage"]).exits(0);
    project.edit("late.py", "return 1", "return 2");
    assert_eq!(project.run(&["--select"]).exits(1).sorted(), ["a", "b"]);
}

#[test]
#[ignore = "needs pytest"]
fn traces_are_gathered_from_the_workers_of_xdist() {
    let project = traced(&["-n2"]);
    project.edit("shop.py", "// 100", "// 10");
    assert_eq!(project.run_with(&["--select", "--no-confirm"], &["-n2"]).exits(1).ran, ["tax"]);
}

#[test]
#[ignore = "needs pytest"]
fn shards_bring_their_traces_to_the_store_as_in_the_ci_recipes() {
    let project = traced(&[]);
    std::fs::remove_dir_all(project.path().join(".prio")).unwrap();
    assert_eq!(pipeline(&project, "--coverage").len(), 2);
    project.edit("shop.py", "name.upper()", "name.title()");
    assert_eq!(pipeline(&project, "--select"), ["label"]);
}

/// What two shards log, after which they are joined.
fn pipeline(project: &Project, mode: &str) -> Vec<String> {
    let ran = project.shards(2, &[mode], &[]);
    project.prio(&["record", ".prio/reports"]).ok();
    project.prio(&["prune", "--keep", "500"]).ok();
    ran.concat()
}

#[test]
#[ignore = "needs pytest"]
fn coverage_gives_way_to_pytest_cov() {
    let project = traced(&[]);
    let run = project.run_with(&["--coverage"], &["--cov=shop"]).exits(0).says("without --cov");
    assert!(run.stdout.contains("shop.py"), "{}", run.stdout);
}

#[test]
#[ignore = "needs pytest"]
fn the_contexts_of_pytest_cov_can_be_recorded_in_place_of_prios_own() {
    let project = traced(&[]);
    std::fs::remove_dir_all(project.path().join(".prio")).unwrap();
    project.plain(&["--cov=.", "--cov-context=test"]).exits(0);
    assert_eq!(project.prio(&["record", ".coverage", "--json"]).json()["covered_tests"], 2);
    project.edit("shop.py", "// 100", "// 10");
    assert_eq!(project.run(&["--select"]).exits(1).ran, ["tax"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_crashed_worker_fails_its_test_and_the_rest_run() {
    let project = with_tests(&[("a", 0), ("b", 0), ("c", 0), ("d", 0), ("e", 0)]);
    project.edit("tests/test_it.py", "step('b', 0)", "step('b'); __import__('os')._exit(9)");
    let mut ran = project.run_with(&[], &["-n2"]).exits(1).sorted();
    ran.dedup();
    assert_eq!(ran, ["a", "b", "c", "d", "e"]);
    assert_eq!(project.record_of("test_b")["failures"], 1);
}

#[test]
#[ignore = "needs pytest"]
fn a_collection_error_stays_red_even_in_an_empty_shard() {
    let project = with_tests(&[("a", 0)]);
    project.write("tests/test_broken.py", "import missing\n");
    project.run(&["--shard", "2/2"]).exits(2);
    project.run_with(&["--shard", "2/2"], &["-n1"]).exits(1);
}

#[test]
#[ignore = "needs pytest"]
fn stepwise_keeps_its_own_order() {
    let project = with_tests(&[("a", 0), ("b", 0)]);
    record_seconds(&project, &[("a", 9.0), ("b", 1.0)]);
    assert_eq!(project.run_with(&[], &["--sw"]).says("--stepwise").ran, ["a", "b"]);
}

#[test]
#[ignore = "needs pytest"]
fn ids_that_change_on_every_run_still_run() {
    let project = with_tests(&[("a", 0)]);
    let timed = "@pytest.mark.parametrize('now', [__import__('time').time()])\ndef test_a(now)";
    project.edit("tests/test_it.py", "def test_a()", timed);
    for flags in [&[][..], &["--select"], &["--budget", "100%"]] {
        assert_eq!(project.run(flags).exits(0).ran, ["a"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn shadow_runs_everything_and_tells_github_what_a_budget_would_have_missed() {
    let project = with_tests(&[("slow", 0), ("quick", 0)]);
    record_seconds(&project, &[("slow", 60.0), ("quick", 1.0)]);
    project.break_tests(&["slow"]);
    let mut command = project.line(Some(&["--shadow", "--budget", "10s", "--no-confirm"]), &[]);
    let run = project.finish(command.env("GITHUB_STEP_SUMMARY", project.scratch_file("summary")));
    assert_eq!(run.ran, ["quick", "slow"]);
    assert_eq!(
        run.exits(1).stderr.lines().last().unwrap(),
        "prio: ran 2 tests; would have left out 1 over the budget (60 s); would have missed 1 of \
         1 failure: `tests/test_it.py::test_slow`; recorded in .prio/history.db"
    );
    let summary = project.scratch.read("summary");
    assert!(summary.contains("| <code>tests/test&#95;it.py::test&#95;slow</code> | does not fit"));
}

#[test]
#[ignore = "needs pytest"]
fn catch_keeps_every_test_until_there_are_failures_enough() {
    let project = with_tests(&[("a", 0), ("b", 0)]);
    assert_eq!(
        project.run(&["--catch", "95%"]).exits(0).says("20").says("left out none").ran.len(),
        2
    );
}

#[test]
#[ignore = "needs pytest"]
fn ctrl_c_reaches_pytest_once_so_that_it_can_clean_up() {
    let project = with_tests(&[("hangs", 100_000)]);
    let fixture = "import pytest\nfrom probe import step\n\n@pytest.fixture(autouse=True)\n\
                   def tidy():\n    yield\n    step('tidying', 1)\n    step('tidy')\n";
    project.write("conftest.py", fixture);
    let mut prio = project.start_until(&[], "hangs");
    project.signal("INT", -i64::from(prio.id()));
    assert_eq!(prio.wait().unwrap().code(), Some(2));
    assert_eq!(project.log(), ["hangs", "tidying", "tidy"]);

    // The npm package's launcher passes on what the whole group has got already.
    let mut prio = project.start_until(&[], "hangs");
    let id = prio.id();
    let twice = format!("kill -s INT -- -{id}; kill -s INT {id}");
    project.finish(project.command("sh").args(["-c", &twice]));
    assert_eq!(prio.wait().unwrap().code(), Some(2));
    assert_eq!(project.log(), ["hangs", "tidying", "tidy"]);
}
