//! Coming back to code and settings on which the tests have passed before.

use prio_tests::{Finished, binary};

use crate::project::Project;
use crate::pytest_projects::traced;

#[track_caller]
fn selects(project: &Project, args: &[&str], expected: &[&str]) {
    assert_eq!(project.run_with(&["--select"], args).exits(0).sorted(), expected);
}

#[test]
#[ignore = "needs pytest"]
fn a_branch_a_stash_or_a_flag_that_comes_back_runs_nothing_twice() {
    let project = traced(&[]);
    project.git(&["checkout", "--quiet", "-b", "other"]);
    project.edit("shop.py", "upper()", "title()");
    project.commit();
    selects(&project, &[], &["label"]);
    project.git(&["checkout", "--quiet", "main"]);
    selects(&project, &[], &[]);

    project.edit("shop.py", "return 20", "return 10 + 10");
    selects(&project, &[], &["tax"]);
    project.git(&["stash", "--quiet"]);
    assert_eq!(project.selected(), [""; 0]);
    project.git(&["stash", "pop", "--quiet"]);

    selects(&project, &["-W", "ignore"], &["label", "tax"]);
    selects(&project, &[], &[]);
    // No state vouches for code on which a test has not passed.
    project.edit("shop.py", "upper()", "lower()");
    assert_eq!(project.run(&["--select", "--no-confirm"]).exits(1).ran, ["label"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_linked_worktree_goes_by_the_traces_of_the_main_one() {
    let project = traced(&[]);
    let linked = project.scratch_file("linked");
    project.git(&["worktree", "add", "--quiet", &linked]);
    let run_there = || project.finish(project.line(Some(&["--select"]), &[]).current_dir(&linked));
    assert_eq!(run_there().exits(0).ran, [""; 0]);

    project.scratch.write("linked/shop.py", project.read("shop.py").replace("upper", "title"));
    assert_eq!(run_there().exits(0).ran, ["label"]);
    assert_eq!(Finished::of(project.command(binary()).arg("select").current_dir(&linked)).ok(), "");
    assert_eq!(project.selected(), [""; 0]);
}
