//! What is particular to Mocha, whose files share one process.

use crate::project::{Project, Run, sorted};
use crate::suites::mocha;

/// `say` logs a name, and fails if that is broken. `step` is a test that does so.
const HEADER: &str = "const fs = require('node:fs');
const say = (name) => {
  fs.appendFileSync(process.env.LOG, name + '\\n');
  if (fs.readFileSync(process.env.BROKEN, 'utf8').split('\\n').includes(name)) throw new Error('broken');
};
const step = (name) => it(name, () => say(name));\n";
const A: &str = "describe('a', () => { step('a') });";
const B: &str = "describe('b', () => { step('b') });";

/// The files `a.js` and `b.js`.
fn project_of(a: &str, b: &str) -> Project {
    let project = mocha(&[]);
    project.write("tests/a.js", format!("{HEADER}{a}")).write("tests/b.js", format!("{HEADER}{b}"));
    project.commit();
    project
}

/// Runs prio, which must end as the plain command does and run the same tests.
#[track_caller]
fn like_plain(project: &Project, args: &[&str]) -> Run {
    let plain = project.plain(args);
    let run = project.run_with(&["--no-confirm"], args).exits(plain.code.unwrap());
    assert_eq!(run.sorted(), plain.sorted(), "{run:#?}");
    run
}

/// Records a failure of `b`, which then goes first.
fn fail_b_once(project: &Project) {
    project.break_tests(&["b"]);
    project.run(&["--no-confirm"]).exits(1);
    project.break_tests(&[]);
}

#[test]
#[ignore = "needs Mocha"]
fn a_shard_has_the_root_hooks_of_every_file_and_the_tests_of_file_options() {
    let project = project_of(&format!("before(() => say('hook')); {A}"), B);
    project.write("setup.js", format!("{HEADER}describe('setup', () => {{ step('setup') }});"));
    project.write(".mocharc.yml", "file: setup.js\nfail-zero: true\n");
    let mut shards = project.shards(3, &[], &[]);
    shards.sort();
    assert_eq!(shards, [&[][..], &["hook", "setup", "a"], &["hook", "setup", "b"]]);
    like_plain(&project, &["--grep=nothing"]).exits(1);
}

#[test]
#[ignore = "needs Mocha"]
fn files_move_unless_the_user_sorts_them() {
    let mut project = project_of(A, B);
    project.write("package.json", r#"{"scripts": {"test": "mocha tests"}}"#);
    project.runner = vec!["npm".into(), "test".into(), "--".into()];
    fail_b_once(&project);
    assert_eq!(project.run_with(&["--no-confirm"], &["--sort"]).exits(0).ran, ["a", "b"]);
    assert_eq!(project.run(&["--no-confirm"]).exits(0).ran, ["b", "a"]);
}

#[test]
#[ignore = "needs Mocha"]
fn only_holds_across_shards() {
    let project = project_of(A, "describe.only('b', () => { step('b') }); step('other');");
    assert_eq!(project.shards(2, &[], &[]).concat(), project.plain(&[]).ran);
}

#[test]
#[ignore = "needs Mocha"]
fn a_file_that_ran_in_part_does_not_pass() {
    let project = project_of(A, &format!("step('top'); {B}"));
    fail_b_once(&project);
    like_plain(&project, &["--grep=top"]).exits(0);
    project.edit("tests/a.js", "describe(", "step('stop'); describe(");
    project.break_tests(&["stop"]);
    let bailed = project.run_with(&["--no-confirm", "--technique=original"], &["--bail"]);
    assert_eq!(bailed.exits(1).ran, ["stop"]);
    let b = project.record_of("b.js");
    assert!(b["runs"] == 1 && b["failures"] == 1, "{b}");
}

#[test]
#[ignore = "needs Mocha"]
fn a_file_with_tests_and_suites_at_its_top_is_one_test_and_owns_no_other_crash() {
    let crash = "describe('a', () => { it('a', () => { try { say('a') } catch { process.kill(process.pid, 9) } }) });";
    let project = project_of(crash, &format!("step('top'); {B}"));
    assert_eq!(like_plain(&project, &[]).says("recorded 2 tests").ran[0], "top");
    project.break_tests(&["a"]);
    let run = project.run(&["--no-confirm", "--technique=original"]);
    assert_eq!(run.ran, ["top", "a"]);
    assert_eq!(project.record_of("a.js")["failures"], 1);
    let b = project.record_of("b.js");
    assert!(b["runs"] == 1 && b["failures"] == 0, "{b}");
}

#[test]
#[ignore = "needs Mocha"]
fn a_files_hooks_and_uncaught_errors_fail_it_and_root_hooks_fail_none() {
    let a = "after(() => say('root'));
      describe('a', () => { before(() => say('before')); after(() => say('after')); step('a') });";
    let b = "it('b', (done) => { setTimeout(() => { say('timer'); done() }) });";
    let project = project_of(a, b);
    for broken in ["before", "after", "timer", "root"] {
        project.break_tests(&[broken]);
        like_plain(&project, &[]).exits(1);
    }
    assert_eq!(project.record_of("a.js")["failures"], 2);
    assert_eq!(project.record_of("b.js")["failures"], 1);
}

#[test]
#[ignore = "needs Mocha"]
fn a_pass_on_a_retry_is_no_failure() {
    let b =
        "let tries = 0; it('b', () => { say('b'); if (++tries < 3) throw new Error('again') });";
    let project = project_of(A, b);
    assert_eq!(like_plain(&project, &["--retries=2"]).exits(0).count("b"), 3);
    assert_eq!(project.record_of("b.js")["runs"], 1);
    assert_eq!(project.record_of("b.js")["failures"], 0);
}

#[test]
#[ignore = "needs Mocha"]
fn es_modules_and_delayed_suites_are_planned() {
    let project = project_of(A, B);
    let module = HEADER.replace("const fs = require('node:fs')", "import fs from 'node:fs'");
    let delayed =
        "await null; setTimeout(() => { describe('c', () => { step('c') }); run() }, 500);";
    project.write("tests/c.mjs", module + delayed);
    let shards = project.shards(3, &[], &["--delay"]);
    assert_eq!(sorted(shards.iter().map(|ran| ran.join(" ")).collect()), ["a", "b", "c"]);
}

#[test]
#[ignore = "needs Mocha"]
fn a_file_that_does_not_load_fails_the_run_at_once() {
    let project = project_of("say('loads'); describe('a', () => { step('a') });", "describe(");
    let plain = project.plain(&[]);
    assert_eq!(project.run(&[]).exits(plain.failing_code()).ran, plain.ran);
}

#[test]
#[ignore = "needs Mocha"]
fn modes_that_prio_cannot_steer_run_unchanged_with_a_warning() {
    let project = project_of(A, B);
    project.break_tests(&["b"]);
    like_plain(&project, &["--dry-run"]).exits(0).says("Mocha's --dry-run");
    like_plain(&project, &["--node-option=no-warnings"]).exits(1).says("NODE_OPTIONS");
}

#[test]
#[ignore = "needs Mocha"]
fn a_trial_writes_no_report_and_ends_its_script() {
    let mut project = project_of(A, B);
    let command = project.runner.join(" ");
    let script = format!("{command} -R xunit -O output=target/junit.xml && echo next >> $LOG\n");
    project.write("test.sh", script);
    project.commit();
    project.runner = vec!["sh".into(), "test.sh".into()];
    fail_b_once(&project);
    // `b` passes though nothing has changed, so a trial runs it where it failed.
    let run = project.run(&[]).exits(0);
    assert_eq!(run.ran, ["b", "a", "next", "a", "b"], "{run:#?}");
    let report = project.read("target/junit.xml");
    assert!(report.find("name=\"b\"").unwrap() < report.find("name=\"a\"").unwrap(), "{report}");
}

#[test]
#[ignore = "needs Mocha"]
fn parallel_files_are_sharded_and_own_their_failures() {
    let parallel = ["--parallel", "--jobs=2"];
    let project = project_of(A, B);
    project.write("tests/c.js", format!("{HEADER}step('c');"));
    project.commit();
    let shards = project.shards(4, &[], &parallel);
    assert_eq!(sorted(shards.iter().map(|ran| ran.join(" ")).collect()), ["", "a", "b", "c"]);

    project.break_tests(&["b"]);
    project.write("tests/c.js", "it('dies', () => process.kill(process.pid, 9));");
    like_plain(&project, &parallel).failing_code();
    for (file, failures) in [("a.js", 0), ("b.js", 1), ("c.js", 1)] {
        assert_eq!(project.record_of(file)["failures"], failures, "{file}");
    }
}

#[test]
#[ignore = "needs Mocha"]
fn a_failure_that_a_script_hides_is_still_seen() {
    let mut project = project_of(A, B);
    let command = project.runner.join(" ");
    project.runner = vec!["sh".into(), "-c".into(), format!("{command}; true")];
    project.break_tests(&["b"]);
    like_plain(&project, &[]).exits(0);
    assert_eq!(project.record_of("b.js")["failures"], 1);
}
