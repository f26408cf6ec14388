//! Traces from one run to the next.

use rusqlite::Connection;

use crate::pytest_projects::traced;
use crate::suites::python;

#[test]
#[ignore = "needs pytest"]
fn a_test_runs_until_it_has_passed_on_the_new_code_and_then_no_more() {
    let project = traced(&[]);
    project.edit("shop.py", "return 20", "return 10 + 10");
    project.edit("shop.py", "name.upper()", "name.title()");
    let chain = "`rate` changed in `shop.py`, and reaches `tax` through `RATE`";
    assert!(project.prio(&["select", "--explain"]).ok().contains(chain));

    assert_eq!(project.run_with(&["--select"], &["-k", "label"]).exits(0).ran, ["label"]);
    assert_eq!(project.run(&["--select"]).exits(0).ran, ["tax"]);
    assert_eq!(project.run(&["--select"]).exits(0).ran, [""; 0]);
    assert_eq!(project.run(&["--select", "--since", "HEAD"]).exits(0).sorted(), ["label", "tax"]);
    // The older trace still knows what ran at import.
    project.edit("shop.py", "10 + 10", "21");
    assert_eq!(project.run(&["--select"]).exits(1).ran, ["tax"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_file_that_changes_during_the_run_vouches_for_nothing() {
    let project = python();
    project.write("app.py", "def one():\n    return 1\n").write(
        "test_it.py",
        "import app, os\ndef test_one(): assert app.one()\n\
         def test_saves(): os.system('sed -i s/1/0/ app.py')\n",
    );
    project
        .run(&["--select", "--technique=original"])
        .exits(0)
        .says("`app.py` changed during the run");
    project.run(&["--select"]).exits(1);
}

#[test]
#[ignore = "needs pytest"]
fn damaged_traces_keep_every_test_and_are_replaced() {
    let project = traced(&[]);
    let store = Connection::open(project.path().join(".prio/history.db")).unwrap();
    store.execute("UPDATE traces SET packed = substr(packed, 1, length(packed) / 2)", []).unwrap();
    assert_eq!(project.run(&["--select"]).exits(0).says("damaged").ran.len(), 2);
    assert_eq!(project.selected(), [""; 0]);
}

#[test]
#[ignore = "needs pytest"]
fn a_run_that_is_cut_short_or_not_traced_vouches_for_nothing() {
    let project = traced(&[]);
    project.edit("shop.py", "return 20", "return 10 + 10");
    project.edit("shop.py", "name.upper()", "name.title()");
    project.run(&["--select", "--no-trace"]).exits(0);
    project.break_tests(&["label dies"]);
    project.run(&["--select", "--technique=original"]).exits(1).says("left no traces");
    assert_eq!(project.selected().len(), 2);
}

#[test]
#[ignore = "needs pytest"]
fn what_the_change_reaches_goes_first_and_the_rest_keeps_the_runners_order() {
    let project = python();
    project.write("app.py", "def one():\n    return 1\n").write(
        "test_it.py",
        "import app\nfrom probe import step\ndef test_slow(): step('slow', 0.2)\n\
         def test_quick(): step('quick')\ndef test_one(): step('one', 0.3); app.one()\n",
    );
    project.commit();
    project.run(&["--select"]).exits(0);
    project.edit("app.py", "1", "2");
    assert_eq!(project.run(&[]).exits(0).ran, ["one", "slow", "quick"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_coverage_threshold_that_a_selection_misses_is_judged_on_every_test() {
    let project = traced(&[]);
    project.edit("shop.py", "name.upper()", "name.title()");
    let run = project.run_with(&["--select"], &["--cov=shop", "--cov-fail-under=100"]);
    assert_eq!(run.exits(0).says("coverage threshold").ran, ["label", "tax", "label"]);
    assert_eq!(project.selected(), [""; 0]);
}

#[test]
#[ignore = "needs pytest"]
fn past_commits_are_assessed_from_one_traced_run() {
    let project = traced(&[]);
    for (path, from, to) in [("shop.py", "upper()", "title()"), ("prices.json", "{}", "[]")] {
        project.edit(path, from, to);
        project.commit();
    }
    project.write("README.md", "Shop");
    project.commit();
    project.run(&["--select"]).exits(0);
    let json = project.prio(&["assess", "selection", "--json"]).json();
    let commits = json["commits"].as_array().unwrap();
    assert_eq!(Vec::from_iter(commits.iter().map(|it| it["tests"].as_u64().unwrap())), [0, 2, 1]);
    // With every test selected, all that is left is prio's own time.
    let own = json["own_seconds"].as_f64().unwrap() + 0.2 * commits[1]["seconds"].as_f64().unwrap();
    assert!((commits[1]["savings"].as_f64().unwrap() + own).abs() < 1e-9, "{json}");
    let dearest = &json["causes"][0];
    assert_eq!(dearest["cause"], "no trace shows who needs `prices.json`");
    assert_eq!(dearest["seconds"], commits[1]["seconds"]);
    assert!(dearest["remedy"].as_str().unwrap().contains("[depends]"));
    assert!(project.prio(&["assess", "selection"]).ok().contains("Over 3 commits, selection"));
    assert!(project.prio(&["assess", "reduction"]).refused().contains("name a subject"));
}

#[test]
#[ignore = "needs pytest"]
fn a_failure_that_the_edit_explains_is_not_put_down_to_the_order() {
    let project = traced(&[]);
    project.edit("shop.py", "name.upper()", "name");
    assert!(!project.run(&["--select"]).exits(1).stderr.contains("--diagnose"));
    // The test that runs the function has lost its trace by failing.
    project.edit("shop.py", "return name", "return name.upper()");
    assert!(!project.run(&["--select"]).exits(0).stderr.contains("run by no traced test"));
}

#[test]
#[ignore = "needs pytest"]
fn shards_in_shadow_count_each_test_as_run_by_one_of_them() {
    let project = traced(&[]);
    for shard in ["1/2", "2/2"] {
        let run = project.run(&["--shadow", "--shard", shard]).exits(0);
        let elsewhere = 2 - run.ran.len();
        run.says(&format!("other shards have {elsewhere};"));
    }
}

#[test]
#[ignore = "needs pytest"]
fn an_assessment_counts_a_locked_package_that_tests_load_and_the_cost_of_tracing_once_measured() {
    let project = traced(&[]);
    let uv_lock = "[[package]]\nname = \"pluggy\"\nversion = \"1\"\n";
    for (path, text) in [
        ("requirements.txt", "ruff==1\n"),
        ("requirements.txt", "ruff==1\nPluggy==1\n"),
        ("requirements.txt", "ruff==2\nPluggy==1  # For pytest.\n"),
        ("docs/requirements.txt", "pluggy==2\n"),
        ("uv.lock", uv_lock),
    ] {
        project.write(path, text);
        project.commit();
    }
    project.run(&["--select"]).exits(0);
    let json = project.prio(&["assess", "selection", "--json"]).json();
    let commits = json["commits"].as_array().unwrap();
    let kept = Vec::from_iter(commits.iter().rev().map(|it| it["tests"].as_u64().unwrap()));
    assert_eq!(kept, [0, 2, 0, 0, 2]);

    assert!(json["cost_of_tracing"].is_null());
    project.edit("shop.py", "def rate():", "import os\nos.getcwd()\ndef rate():");
    project.run(&["--select"]).exits(0);
    project.run(&["--no-trace"]).exits(0);
    assert!(project.prio(&["assess", "selection"]).ok().contains("as measured:"));
}
