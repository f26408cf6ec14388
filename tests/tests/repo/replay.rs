//! A replay of the store orders each run as prio would have ordered it then.

use crate::project::{Project, junit};

const TESTS: [&str; 4] = ["test_total", "test_empty", "test_label", "test_answer"];

/// Records a run of tests that take a second each.
fn record(project: &Project, failing: &str) {
    project.write("out/junit.xml", junit(&TESTS.map(|test| (test, test != failing)), None));
    project.record(&["out/junit.xml"]);
}

/// How many tests `risk` runs in the replay until the failure, in the mean, and what is said.
fn tests_until_red(project: &Project) -> (f64, String) {
    let finished = project.prio(&["replay", "--technique", "risk", "--json"]);
    let stderr = finished.stderr.clone();
    (finished.json()["scores"][0]["seconds_to_first_failure"].as_f64().unwrap().round(), stderr)
}

#[test]
fn a_commits_change_counts_on_the_default_branch_and_on_a_merged_one() {
    for branch in ["main", "fix"] {
        let project = Project::committed();
        record(&project, "");
        let tested = project.git(&["rev-parse", "HEAD"]);
        project.git(&["checkout", "-B", branch]);
        project.edit("tests/test_cart.py", "== 42", "== 43").commit();
        project.edit("README.md", "Shop", "Store").commit();
        assert_eq!(project.order(&["--since", &tested])[0], "test_answer");
        record(&project, "test_answer");
        project.git(&["checkout", "-B", "main"]);
        assert_eq!(tests_until_red(&project), (1.0, String::new()), "{branch}");
    }
}

#[test]
fn the_severities_of_the_config_count() {
    let project = Project::committed();
    record(&project, "");
    project.commit();
    let plain = 1.0 + project.order(&[]).iter().position(|it| it == "test_answer").unwrap() as f64;
    record(&project, "test_answer");
    assert!(plain > 1.0);
    assert_eq!(tests_until_red(&project).0, plain);
    project.write("prio.toml", "[severity]\n'*answer' = 5\n");
    assert_eq!(tests_until_red(&project).0, 1.0);
}

#[test]
fn a_run_whose_change_is_lost_is_still_replayed_with_a_note() {
    let project = Project::committed();
    record(&project, "");
    project.edit("tests/test_cart.py", "== 42", "== 43");
    record(&project, "test_answer");
    let (tests, said) = tests_until_red(&project);
    assert!(
        tests > 1.0 && said.contains("1 of 2 runs are replayed without their change"),
        "{said}"
    );
}
