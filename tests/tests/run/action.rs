//! The scripts of the GitHub action.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use prio_tests::{Finished, Sandbox, binary, root};

use crate::project::{Project, Run};
use crate::pytest_projects::traced;

/// The variables of a push to `main`.
const PUSH: [(&str, &str); 15] = [
    ("PRIO_ACTION_STEP", "run"),
    ("PRIO_ACTION_COMMAND", "pytest"),
    ("PRIO_ACTION_FLAGS", ""),
    ("PRIO_ACTION_PULL_REQUEST_FLAGS", "--select"),
    ("PRIO_ACTION_SHARD", ""),
    ("PRIO_ACTION_REMOTE", ""),
    ("PRIO_ACTION_PACKAGE", "prio.whl"),
    ("PRIO_ACTION_DEFAULT_BRANCH", "main"),
    ("GITHUB_REF", "refs/heads/main"),
    ("GITHUB_EVENT_NAME", "push"),
    ("GITHUB_OUTPUT", "output"),
    ("GITHUB_PATH", "path"),
    ("GITHUB_STEP_SUMMARY", "summary"),
    ("GITHUB_RUN_ATTEMPT", "1"),
    ("RUNNER_TEMP", "."),
];

/// A folder in which `prio` is this shell script.
fn with_prio(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("prio", format!("#!/bin/sh\n{script}"));
    fs::set_permissions(sandbox.path().join("prio"), Permissions::from_mode(0o755)).unwrap();
    sandbox
}

fn command(sandbox: &Sandbox, script: &str) -> Command {
    let mut command = sandbox.command(root().join("action").join(script));
    let path = format!("{}:{}", sandbox.path().display(), env::var("PATH").unwrap());
    command.envs(PUSH).env("PATH", path);
    command
}

/// Runs one of the scripts, where `changes` replace the variables of a push.
fn script(sandbox: &Sandbox, name: &str, changes: &[(&str, &str)]) -> Finished {
    Finished::of(command(sandbox, name).envs(changes.iter().copied()))
}

/// Runs `action/run` for a GitHub event, with `more` after the test command.
fn run(project: &Project, event: &str, more: &str) -> Run {
    let path = format!("{}:{}", project.scratch.path().display(), env::var("PATH").unwrap());
    let usual = project.line(None, &[]);
    let mut script = project.command(root().join("action/run"));
    script.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    script.envs(PUSH.into_iter().filter(|(name, _)| name.starts_with("PRIO_")));
    script.envs([("PATH", path.as_str()), ("GITHUB_EVENT_NAME", event)]);
    project.finish(script.env("PRIO_ACTION_COMMAND", format!("{} {more}", project.runner[0])))
}

#[test]
fn only_a_whole_run_of_the_default_branch_saves_the_store() {
    let queue = "refs/heads/gh-readonly-queue/main/pr-1";
    for (changes, saves, source) in [
        (&[][..], true, "cache"),
        (&[("PRIO_ACTION_STEP", "join"), ("PRIO_ACTION_COMMAND", "")], true, "artifact"),
        (&[("PRIO_ACTION_SHARD", "1/2")], false, "artifact"),
        (
            &[("GITHUB_REF", "refs/pull/1/merge"), ("GITHUB_EVENT_NAME", "pull_request")],
            false,
            "cache",
        ),
        (&[("GITHUB_REF", queue), ("GITHUB_EVENT_NAME", "merge_group")], false, "cache"),
        (&[("GITHUB_EVENT_NAME", "pull_request_target")], false, "cache"),
        (&[("GITHUB_REF", "refs/tags/main")], false, "cache"),
    ] {
        let sandbox = Sandbox::new();
        script(&sandbox, "prepare", changes).ok();
        let outputs = sandbox.read("output");
        assert_eq!(outputs.contains("saves=true"), saves, "{changes:?}");
        assert_eq!(outputs.contains("summarizes=true"), saves, "{changes:?}");
        assert!(outputs.contains(&format!("store-from={source}")), "{changes:?}");
    }
    for (input, wrong) in [("COMMAND", ""), ("STEP", "jion"), ("STEP", "share"), ("SHARD", "2")] {
        let name = format!("PRIO_ACTION_{input}");
        let finished = script(&Sandbox::new(), "prepare", &[(&name, wrong)]);
        assert!(finished.code != Some(0) && finished.stdout.starts_with("::error::"), "{wrong:?}");
    }
}

#[test]
fn with_a_remote_the_store_is_neither_restored_nor_saved() {
    for (config, changes, has_remote) in [
        ("", &[("PRIO_ACTION_REMOTE", "s3://b")][..], true),
        ("", &[("PRIO_REMOTE", "s3://b")], true),
        ("ignore = []\nremote = \"s3://b\"", &[], true),
        ("\u{feff}'remote'='/mnt'\r\n", &[], true),
        ("# remote = \"s3://b\"\n[depends]\nremote = [\"a\"]", &[("PRIO_REMOTE", "")], false),
    ] {
        let sandbox = Sandbox::new();
        script(sandbox.write("prio.toml", config), "prepare", changes).ok();
        let outputs = sandbox.read("output");
        assert_eq!(outputs.contains("store-from=nowhere"), has_remote, "{config}");
        assert_eq!(outputs.contains("saves=true"), !has_remote, "{config}");
        assert!(outputs.contains("summarizes=true"));
    }
}

#[test]
fn the_tests_get_the_jobs_variables_and_none_of_the_actions() {
    let action = prio_runners::read_yaml(&root().join("action.yml")).unwrap();
    let steps = action["runs"]["steps"].as_array().unwrap();
    let step = steps.iter().find(|step| step["id"] == "run").unwrap();
    for name in step["env"].as_object().unwrap().keys() {
        assert!(name.starts_with("PRIO_ACTION_"), "{name}");
    }

    let sandbox = with_prio("env");
    let own = ["FLAGS", "SHARD", "COMMAND", "PRIO_REMOTE", "flags", "words", "text"];
    let seen = script(&sandbox, "run", &own.map(|name| (name, "own"))).ok();
    let kept = BTreeSet::from_iter(seen.lines().filter_map(|line| line.strip_suffix("=own")));
    assert_eq!(kept, BTreeSet::from(own));
    assert!(!seen.contains("PRIO_ACTION_"));
    let seen = script(&sandbox, "run", &[("PRIO_ACTION_REMOTE", "s3://b")]).ok();
    assert!(seen.contains("PRIO_REMOTE=s3://b\n"));
}

#[test]
fn a_command_is_one_program_however_many_lines_it_takes() {
    let sandbox = with_prio("shift 2; printf '<%s>' \"$@\"");
    for (command, words) in [
        ("\na b\n\n", "<a><b>"),
        ("a \\\n  b # c\n", "<a><b>"),
        ("sh -c 'a\nb; c'", "<sh><-c><a\nb; c>"),
    ] {
        assert_eq!(script(&sandbox, "run", &[("PRIO_ACTION_COMMAND", command)]).ok(), words);
    }
    for command in ["a\nb\n", "a # c\nb", "a\r\nb", "a \\\n b\nc", "a; b", "a && b", "a | b"] {
        let finished = script(&sandbox, "run", &[("PRIO_ACTION_COMMAND", command)]);
        assert!(finished.code == Some(2) && finished.stdout.starts_with("::error::"), "{command}");
    }
}

/// Hands on one attempt of a shard, and gives `join` the files of its artifact.
fn hand_on(join: &Sandbox, shard: &str, attempt: &str, report: Option<&str>, outcome: &str) {
    let job = Sandbox::new();
    job.write(".prio/.gitignore", "*");
    if let Some(report) = report {
        job.write(&format!(".prio/reports/shard-{shard}.json"), report);
    }
    let variables = [
        ("PRIO_ACTION_SHARD_NAME", shard),
        ("PRIO_ACTION_OUTCOME", outcome),
        ("GITHUB_RUN_ATTEMPT", attempt),
    ];
    script(&job, "hand-on", &variables).ok();
    for file in fs::read_dir(job.path().join(".prio/attempts")).unwrap() {
        let path = format!(".prio/attempts/{}", file.unwrap().file_name().display());
        join.write(&path, job.read(&path));
    }
}

#[test]
fn the_join_takes_the_newest_attempt_of_each_shard() {
    let join = with_prio("cat $2/*");
    hand_on(&join, "1-of-2", "1", Some("<first>"), "success");
    hand_on(&join, "2-of-2", "9", Some("<red>"), "failure");
    hand_on(&join, "2-of-2", "10", Some("<green>"), "success");
    assert_eq!(script(&join, "join", &[("GITHUB_RUN_ATTEMPT", "10")]).ok(), "<first><green>");
}

#[test]
fn the_join_passes_without_reports_only_if_a_shard_passed_every_test() {
    for (outcome, code) in [("failure", 2), ("success", 0)] {
        let join = with_prio("exit 2");
        hand_on(&join, "1-of-2", "1", None, outcome);
        assert_eq!(script(&join, "join", &[]).code, Some(code));
    }
}

#[test]
fn a_report_that_fails_leaves_the_summary_and_the_job_alone() {
    for (prio, summary) in [("echo $*", "\nreport --markdown\n"), ("echo half; exit 1", "")] {
        let sandbox = with_prio(prio);
        script(sandbox.write("summary", ""), "summarize", &[]).ok();
        assert_eq!(sandbox.read("summary"), summary);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_pull_request_gets_its_own_flags_and_a_merge_queue_runs_every_test() {
    let project = traced(&[]);
    std::os::unix::fs::symlink(binary(), project.scratch.path().join("prio")).unwrap();
    assert_eq!(run(&project, "pull_request", "").exits(0).ran, [""; 0]);
    assert_eq!(run(&project, "merge_group", "-k 'tax or none'").exits(0).ran, ["tax"]);
    project.break_tests(&["tax"]);
    run(&project, "push", "").exits(1);
}
