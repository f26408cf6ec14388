//! The scripts of the GitHub action.

use std::env;

use prio_tests::{Finished, Sandbox, binary, root};

use crate::project::{Project, Run};
use crate::pytest_projects::traced;

/// Runs `action/prepare`, where `changes` replace the variables of a push to `main`. Its outputs go
/// to the file `output`.
fn prepare(sandbox: &Sandbox, changes: &[(&str, &str)]) -> Finished {
    let mut script = sandbox.command(root().join("action/prepare"));
    script.envs([("STEP", "run"), ("COMMAND", "pytest"), ("SHARD", ""), ("PACKAGE", "prio.whl")]);
    script.envs([("GITHUB_REF", "refs/heads/main"), ("GITHUB_EVENT_NAME", "push")]);
    script.envs([("DEFAULT_BRANCH", "main"), ("RUNNER_TEMP", ".")]);
    script.envs([("GITHUB_OUTPUT", "output"), ("GITHUB_PATH", "path")]);
    Finished::of(script.envs(changes.iter().copied()))
}

/// Runs `action/run` for a GitHub event, with `more` after the test command.
fn run(project: &Project, event: &str, more: &str) -> Run {
    let path = format!("{}:{}", project.scratch.path().display(), env::var("PATH").unwrap());
    let usual = project.line(None, &[]);
    let mut script = project.command(root().join("action/run"));
    script.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    script.envs([("PATH", path.as_str()), ("GITHUB_EVENT_NAME", event), ("SHARD", "")]);
    script.envs([("FLAGS", ""), ("PULL_REQUEST_FLAGS", "--select")]);
    project.finish(script.env("COMMAND", format!("{} {more}", project.runner[0])))
}

#[test]
fn only_a_whole_run_of_the_default_branch_saves_the_store() {
    for (changes, saves, source) in [
        (&[][..], true, "cache"),
        (&[("STEP", "join"), ("COMMAND", "")], true, "artifact"),
        (&[("SHARD", "1/2")], false, "artifact"),
        (
            &[("GITHUB_REF", "refs/pull/1/merge"), ("GITHUB_EVENT_NAME", "pull_request")],
            false,
            "cache",
        ),
        (&[("GITHUB_EVENT_NAME", "pull_request_target")], false, "cache"),
        (&[("GITHUB_REF", "refs/tags/main")], false, "cache"),
    ] {
        let sandbox = Sandbox::new();
        prepare(&sandbox, changes).ok();
        let outputs = sandbox.read("output");
        assert_eq!(outputs.contains("saves=true"), saves, "{changes:?}");
        assert!(outputs.contains(&format!("store-from={source}")), "{changes:?}");
    }
    for wrong in [("COMMAND", ""), ("STEP", "jion"), ("STEP", "share"), ("SHARD", "2")] {
        let finished = prepare(&Sandbox::new(), &[wrong]);
        assert!(finished.code != Some(0) && finished.stdout.starts_with("::error::"), "{wrong:?}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_pull_request_gets_its_own_flags_and_no_command_can_hide_a_failure() {
    let project = traced(&[]);
    std::os::unix::fs::symlink(binary(), project.scratch.path().join("prio")).unwrap();
    assert_eq!(run(&project, "pull_request", "").exits(0).ran, [""; 0]);
    assert_eq!(run(&project, "push", "-k 'tax or none'").exits(0).ran, ["tax"]);
    project.break_tests(&["tax"]);
    run(&project, "push", "").exits(1);
    assert_ne!(run(&project, "push", "; true").code, Some(0));
}
