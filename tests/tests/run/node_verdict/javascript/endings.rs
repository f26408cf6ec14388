//! Failures that no test owns, and results that get lost.

use prio_core::Outcome;
use prio_runners::UnownedFailure::{Loading, Running};

use super::super::whole_run;
use super::{both, jest, vitest};

#[test]
#[ignore = "needs Vitest"]
fn vitests_failing_set_ups_have_no_owner() {
    let project = vitest(&[("a", 0)], "globalSetup: './all.mjs'");
    for (hooks, broken, expected) in [
        ("export function teardown() {}", &["a"][..], None),
        ("export function teardown() { process.exitCode = 1 }", &[], Some(Running)),
        ("export function teardown() { throw Error() }", &["a"], Some(Running)),
        ("export function setup() { throw Error() }", &[], Some(Running)),
    ] {
        project.write("all.mjs", hooks);
        project.break_tests(broken);
        assert_eq!(whole_run(&project, &[]).unowned_failure, expected, "{hooks}");
    }
    project.write("vitest.config.mjs", "throw Error()");
    assert_eq!(whole_run(&project, &[]).unowned_failure, Some(Loading));
}

#[test]
#[ignore = "needs Jest"]
fn jests_failing_teardown_and_threshold_have_no_owner() {
    let options = "globalTeardown: './all.js', coverageThreshold: { './a.js': { lines: 9 } }";
    let project = jest(&[("a", 0)], options);
    project.write("all.js", "module.exports = () => {}");
    assert_eq!(whole_run(&project, &["--coverage"]).unowned_failure, Some(Running));
    project.break_tests(&["a"]);
    assert_eq!(whole_run(&project, &[]).unowned_failure, None);
    project.write("all.js", "module.exports = () => { throw Error() }");
    assert_eq!(whole_run(&project, &[]).unowned_failure, Some(Running));
    project.write("jest.config.js", "throw Error()");
    assert_eq!(whole_run(&project, &[]).unowned_failure, Some(Loading));
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn a_log_that_cannot_grow_loses_results_and_fails_no_test() {
    for mut project in both(&[]) {
        // There is room for the events of two files, and for the start of a third.
        let name = "n".repeat(120);
        for number in 0..4 {
            project.write(&format!("{name}{number}.test.js"), "test('it', () => {});");
        }
        let fills = r#"const fs = require('fs'), { writeSync } = fs;
            let room = 900;
            fs.writeSync = (file, bytes, ...rest) => {
              if (/^{"(started|finished|ended|exited)/.test(bytes) && (room -= bytes.length) < 0) {
                throw Object.assign(Error(), { code: 'ENOSPC' });
              }
              return writeSync(file, bytes, ...rest);
            };"#;
        project.write("fills.cjs", fills);
        let script = r#"NODE_OPTIONS="--require ./fills.cjs $NODE_OPTIONS" "$@"; exit 1"#;
        project.runner.splice(..0, ["sh", "-c", script, "sh"].map(String::from));
        let run = whole_run(&project, &[]);
        assert!(run.has_lost_results && run.traced.is_none());
        assert_eq!(Vec::from_iter(run.cases.iter().map(|it| it.outcome)), [Outcome::Passed; 2]);
    }
}
