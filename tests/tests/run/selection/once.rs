//! One run reads once, decides once and writes once, and `PRIO_LOG` shows that.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use crate::project::{Project, Run};
use crate::suites::python;

fn traced() -> Project {
    let project = python();
    project.write("shop.py", "def tax():\n    return 20\n\ndef label():\n    return 'A'\n");
    for name in ["tax", "label"] {
        let test = format!(
            "import shop\nfrom probe import step\n\ndef test_it():\n    step('{name}')\n    assert shop.{name}()\n"
        );
        project.write(&format!("tests/test_{name}.py"), test);
    }
    project.commit();
    project.run(&["--select"]).exits(0);
    project
}

/// `--select` with its log, and how often it started git, by a wrapper that counts.
fn select_and_count_git(project: &Project) -> (Run, usize) {
    let path = env::var("PATH").unwrap();
    let calls = project.scratch_file("git-calls");
    project.scratch.write("git-calls", "");
    let wrapper = format!("#!/bin/sh\necho >>'{calls}'\nPATH='{path}' exec git \"$@\"\n");
    project.scratch.write("bin/git", wrapper);
    fs::set_permissions(project.scratch_file("bin/git"), fs::Permissions::from_mode(0o755))
        .unwrap();

    let mut command = project.line(Some(&["--select"]), &[]);
    command.env("PATH", format!("{}:{path}", project.scratch_file("bin"))).env("PRIO_LOG", "debug");
    let run = project.finish(&mut command).exits(0);
    (run, project.scratch.read("git-calls").lines().count())
}

#[test]
#[ignore = "needs pytest"]
fn a_selection_after_one_edit_parses_decides_and_opens_the_store_once() {
    let project = traced();
    project.edit("shop.py", "return 20", "return 21");
    let (run, git_calls) = select_and_count_git(&project);
    assert_eq!(run.ran, ["tax"]);
    assert_eq!(git_calls, 3);
    for step in [" parsed ", "judged the tests", "the store to read", "the store to write"] {
        assert_eq!(run.stderr.matches(step).count(), 1, "`{step}` in:\n{}", run.stderr);
    }
}

#[test]
#[ignore = "needs pytest"]
fn on_a_branch_or_a_detached_commit_git_is_asked_once_more() {
    let project = traced();
    for (checkout, edit) in [("-bside", "return 1 + "), ("--detach", "return 2 + ")] {
        project.git(&["checkout", "--quiet", checkout]);
        project.edit("shop.py", "tax():\n    return ", &format!("tax():\n    {edit}"));
        project.commit();
        let (run, git_calls) = select_and_count_git(&project);
        assert_eq!(run.ran, ["tax"]);
        assert_eq!(git_calls, 4);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_file_that_changes_while_the_tests_are_collected_is_decided_anew() {
    let project = traced();
    let source = project.scratch_file("rate");
    project.scratch.write("rate", "20");
    project.write("rate.txt", "20");
    let copy = format!(
        "def pytest_collection():\n    __import__('shutil').copy({source:?}, 'rate.txt')\n"
    );
    project.write(
        "tests/test_rate.py",
        "def test_it():\n    assert open('rate.txt').read() == '20'\n",
    );
    project.write("conftest.py", copy);
    project.commit();
    project.run(&["--select"]).exits(0);
    project.run(&["--select"]).exits(0);

    project.scratch.write("rate", "21");
    project.run(&["--select"]).exits(1);
}

#[test]
fn a_mistyped_log_level_is_named_and_stops_nothing() {
    let project = Project::new(&["true"]);
    let mut command = project.line(Some(&[]), &[]);
    project.finish(command.env("PRIO_LOG", "loud")).exits(0).says("PRIO_LOG is `loud`");
}
