//! Where the change begins, and what happens when git cannot tell.

use std::fs;

use prio_tests::{Finished, binary};

use crate::project::{COUNT, Project, junit};

const PATH: &str = "shop/cart.py";

fn on_a_branch() -> Project {
    let project = Project::measured();
    project.git(&["checkout", "-b", "work"]);
    project.edit(PATH, "upper", "lower").commit();
    project
}

/// What prio prints in a pull request from `branch`.
fn in_ci(project: &Project, branch: &str, args: &[&str]) -> String {
    Finished::of(project.command(binary()).env("GITHUB_HEAD_REF", branch).args(args)).ok()
}

#[test]
fn a_selection_counts_every_edit_here_and_nothing_that_the_default_branch_gained() {
    let project = on_a_branch();
    project.git(&["checkout", "main"]);
    project.write("later.txt", "").commit();
    project.git(&["checkout", "work"]);
    project.edit(PATH, "return 0", "return 1");
    assert_eq!(project.select(&[]).0, ["test_empty", "test_label", "test_total"]);
}

#[test]
fn since_moves_the_start_of_the_change() {
    let project = Project::measured();
    project.edit(PATH, "n + 40", "n + 41").commit();
    project.measure();
    assert_eq!(project.select(&[]).0, [""; 0]);
    assert_eq!(project.select(&["--since", "HEAD~1"]).0, ["test_answer"]);
    assert_eq!(project.order(&["--since", "HEAD~1"])[0], "test_answer");
    for wrong in ["--since=nowhere", "--since=--output=x"] {
        assert!(project.prio(&["order", wrong]).refused().contains("revision"));
    }
}

#[test]
fn an_untracked_or_deleted_file_is_a_change_and_an_ignored_one_is_not() {
    let project = Project::measured();
    project.write("out/log", "").write("shop/__pycache__/cart.pyc", "").write(".coverage", "");
    assert_eq!(project.select(&[]).0, [""; 0]);
    project.write("données 1.csv", "");
    assert!(project.selects_everything().contains("données 1.csv"));
    fs::remove_file(project.path().join("données 1.csv")).unwrap();
    fs::remove_file(project.path().join(PATH)).unwrap();
    assert!(project.selects_everything().contains(PATH));
}

#[test]
fn the_plan_is_the_same_from_any_folder() {
    let project = on_a_branch();
    let mut below = project.command(binary());
    let below =
        Finished::of(below.current_dir(project.path().join("tests")).args(["order", "--json"]));
    assert_eq!(below.ok(), project.prio(&["order", "--json"]).ok());
}

#[test]
fn without_git_every_test_is_kept_and_coverage_still_orders() {
    let project = Project::without_git();
    project.measure();
    assert!(project.edit(PATH, "n + 40", "n").selects_everything().contains("commit that it was"));
    assert_eq!(project.order(&[])[0], "test_answer");
}

#[test]
fn in_a_shallow_clone_coverage_selects_only_if_its_commit_is_there() {
    let project = on_a_branch();
    let url = format!("file://{}", project.path().display());
    for (folder, flag, kept) in
        [("out/one", "--single-branch", COUNT), ("out/all", "--no-single-branch", 1)]
    {
        project.git(&["clone", "--depth=1", flag, &url, folder]);
        let [ordered, selected] = ["order", "select"].map(|name| {
            let mut command = project.command(binary());
            command.current_dir(project.path().join(folder));
            Finished::of(command.args([name, "--store", "../../.prio/history.db"]))
        });
        assert!(ordered.stderr.contains("fetch-depth: 0"));
        assert_eq!(selected.stderr.contains("lacks the commit"), kept == COUNT);
        assert_eq!(selected.ok().lines().count(), kept);
    }
}

#[test]
fn a_detached_checkout_takes_its_branch_from_ci() {
    let project = on_a_branch();
    project.git(&["checkout", "--detach"]);
    assert_eq!(project.select(&[]).0, ["test_label"]);
    project.write("out/red.xml", junit(&[("test_answer", false)], None));
    in_ci(&project, "work", &["record", "out/red.xml"]);
    assert!(in_ci(&project, "work", &["select"]).contains("test_answer"));
    assert!(!in_ci(&project, "other", &["select"]).contains("test_answer"));
}

#[test]
fn without_coverage_names_tell_which_tests_go_first() {
    let project = Project::committed();
    let rows = ["test_user.py::test_a", "test_cart.py::test_b", "test_cart.py::test_labels"];
    let rows: String = rows.map(|id| format!("1,tests/{id},1,pass\n")).concat();
    project.write("out/history.csv", format!("build,test,duration,outcome\n{rows}"));
    project.record(&["out/history.csv"]);
    assert_eq!(
        project.edit(PATH, "upper", "lower").order(&[]),
        ["test_labels", "test_b", "test_a"]
    );
}
