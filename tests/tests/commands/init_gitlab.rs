//! The pipeline that `prio init` writes for GitLab.

use std::env;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use prio_tests::{Finished, Sandbox};
use serde_json::Value;

use crate::init::{PYTHON, pipeline, project};
use crate::screen;

const PRIO: &str = ".prio/install/bin/prio";

fn jobs(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.write("written.yml", pipeline(sandbox, format!("--ci=gitlab {flags}").trim()));
    prio_runners::read_yaml(&sandbox.path().join("written.yml")).unwrap()
}

fn included_in(host: &str) -> Value {
    let stages = ("ci/stages.yml", "stages: [build, Unit tests, ship]");
    jobs(&project(&[PYTHON, (".gitlab-ci.yml", host), stages]), "--shards=2")
}

fn stand_in(sandbox: &Sandbox, path: &str, script: &str) {
    sandbox.write(path, format!("#!/bin/sh\n{script}"));
    fs::set_permissions(sandbox.path().join(path), Permissions::from_mode(0o755)).unwrap();
}

/// Runs a job's lines in a project whose default branch is `main`.
fn run(sandbox: &Sandbox, lines: &Value, variables: &[(&str, &str)]) -> Finished {
    let lines = Vec::from_iter(lines.as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    let path = format!("{}/bin:{}", sandbox.path().display(), env::var("PATH").unwrap());
    let mut shell = sandbox.command("bash");
    shell.args(["-eo", "pipefail", "-c", &lines.join("\n")]);
    shell.env("PATH", path).env("CI_DEFAULT_BRANCH", "main");
    Finished::of(shell.envs(variables.iter().copied()))
}

#[test]
fn only_a_protected_default_branch_takes_the_store_from_a_cache() {
    let sandbox = project(&[PYTHON]);
    let jobs = jobs(&sandbox, "");
    assert!(!jobs.to_string().contains("unprotect"));
    assert!(jobs["prio-install"]["cache"].is_null());
    assert_eq!(jobs["prio-pytest"]["cache"][1]["policy"], "push");

    let restore = &jobs[".prio-restores"]["before_script"];
    stand_in(&sandbox, "bin/curl", r#"printf %s "$*" > .prio/history.db"#);
    for (branch, is_protected, source) in [
        ("main", "true", "the cache"),
        ("main", "false", "/artifacts/main/raw/.prio/history.db"),
        ("release", "true", "/artifacts/main/raw/.prio/history.db"),
        ("", "false", "/artifacts/main/raw/.prio/history.db"),
    ] {
        sandbox.write(".prio/history.db", "the cache");
        let variables = [("CI_COMMIT_BRANCH", branch), ("CI_COMMIT_REF_PROTECTED", is_protected)];
        run(&sandbox, restore, &variables).ok();
        assert!(sandbox.read(".prio/history.db").contains(source), "{variables:?}");
    }

    stand_in(&sandbox, "bin/curl", "echo half > .prio/history.db; exit 18");
    run(&sandbox, restore, &[]).ok();
    assert!(!sandbox.path().join(".prio/history.db").exists());
}

#[test]
fn only_requests_select_and_a_merge_train_runs_every_test() {
    let sandbox = project(&[PYTHON]);
    let jobs = jobs(&sandbox, "");
    stand_in(&sandbox, "bin/pip", "");
    stand_in(&sandbox, PRIO, "echo $2");
    for (variable, flag) in [
        (("CI_COMMIT_BRANCH", "main"), "--shadow"),
        (("CI_COMMIT_BRANCH", "topic"), "--select"),
        (("CI_MERGE_REQUEST_EVENT_TYPE", "merged_result"), "--select"),
        (("CI_MERGE_REQUEST_EVENT_TYPE", "merge_train"), "--shadow"),
    ] {
        assert_eq!(run(&sandbox, &jobs["prio-pytest"]["script"], &[variable]).ok().trim(), flag);
    }
}

#[test]
fn the_join_passes_without_reports_only_if_a_shard_passed_every_test() {
    let sandbox = project(&[PYTHON]);
    let jobs = jobs(&sandbox, "--shards=2");
    let shard = [("CI_NODE_INDEX", "1"), ("CI_NODE_TOTAL", "2")];
    stand_in(&sandbox, "bin/pip", "");
    for (tests_code, join_code) in [(1, 2), (0, 0)] {
        stand_in(&sandbox, PRIO, &format!("[ $1 = run ] && exit {tests_code}; exit 2"));
        assert_eq!(run(&sandbox, &jobs["prio-pytest"]["script"], &shard).code, Some(tests_code));
        assert_eq!(run(&sandbox, &jobs["prio-pytest-join"]["script"], &[]).code, Some(join_code));
    }
}

#[test]
fn the_jobs_take_a_stage_that_the_project_has() {
    for (host, stage) in [
        ("lint: {script: [a]}", "test"),
        ("stages: [.pre, build, ship]", "build"),
        ("stages: [build, check, ship]", "check"),
        ("stages: ['a: \"b\" #']", "a: \"b\" #"),
        ("include: /ci/stages.yml", "Unit tests"),
        ("include: [{local: 'ci/*.yml'}, .gitlab-ci.yml]", "Unit tests"),
        ("spec: {inputs: {}}\n---\ninclude: ci/stages.yml\nstages: [own]", "own"),
    ] {
        assert_eq!(included_in(host)[".prio"]["stage"], stage, "{host}");
    }
}

#[test]
fn the_jobs_keep_clear_of_the_projects_names_and_defaults() {
    let jobs = included_in("prio-pytest: {script: [a]}\n.prio2: {}\nbefore_script: [a]");
    for name in jobs.as_object().unwrap().keys() {
        assert!(name.trim_start_matches('.').starts_with("prio3"), "{name}");
    }
    for name in [".prio3", "prio3-install", "prio3-pytest"] {
        let inherited = jobs[name]["inherit"]["default"].as_array().unwrap();
        assert!(inherited.contains(&"tags".into()) && !inherited.contains(&"before_script".into()));
    }
}

#[test]
fn the_jobs_start_a_requests_pipeline_only_where_the_project_does() {
    let rule = "{if: '$CI_PIPELINE_SOURCE == \"merge_request_event\"'}";
    for (host, has_rules) in [
        ("a: {script: [a]}".to_string(), false),
        (format!("a: {{rules: [{rule}]}}"), true),
        (format!("a: {{rules: [{}]}}", rule.replace("==", "!=")), false),
        ("a: {rules: [{if: $CI_MERGE_REQUEST_IID, when: never}, {when: always}]}".into(), false),
        ("a: {only: {refs: [merge_requests]}}".into(), true),
        (format!(".b: {{rules: [{rule}]}}\na: {{script: [a]}}"), false),
        (format!(".b: {{rules: [{rule}]}}\na: {{extends: [.b, a]}}"), true),
        (format!(".b: &b {{rules: [{rule}]}}\n.c: &c {{}}\na:\n  <<: *b\n  <<: *c"), true),
        (format!(".b: {{rules: [{rule}]}}\na:\n  rules:\n    - !reference [.b, rules]"), true),
        (format!("workflow: {{rules: [{rule}]}}\na: {{rules: [{rule}]}}"), false),
    ] {
        let jobs = included_in(&host);
        assert_eq!(jobs[".prio"]["rules"].is_array(), has_rules, "{host}");
        assert!(jobs["workflow"].is_null());
    }
}

#[test]
fn it_says_what_it_cannot_tell_of_the_projects_pipeline() {
    for (host, words) in [
        ("a: 1\nb: [", ".gitlab-ci.yml, line 2"),
        ("include: {project: team/ci, file: all.yml}", "has the stage `test`"),
        ("a: {only: [merge_requests]}\nb: {script: [b]}", "add `workflow: rules`"),
    ] {
        let said = screen(&project(&[PYTHON, (".gitlab-ci.yml", host)]), "init");
        assert!(said.contains(words), "{said}");
    }
}
