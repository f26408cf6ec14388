//! A part of a file, or a file in one of its projects, does not pass for the whole.

use prio_core::Outcome::{self, Passed, Skipped};
use prio_runners::SuiteRun;

use super::super::whole_run;
use super::{both, is_vitest, jest, reads_its_cache, vitest, vitests_major};
use crate::project::{Project, sorted};

/// The outcome of the file with this name, and whether it ran whole.
fn result_of(run: &SuiteRun, name: &str) -> (Outcome, bool) {
    let id = format!("{name}.test.js");
    let case = run.cases.iter().find(|case| case.id == id).unwrap();
    (case.outcome, !run.ran_in_part.contains(&id))
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn only_a_file_whose_skips_are_for_good_ran_whole() {
    let for_good = "test.todo('later');\ndescribe('group', () => {\n  it.skip('old', () => {});\n});\n\
                    describe.skip('gone', () => {\n  it('inner', () => {});\n});";
    let files = [
        ("for_good", for_good, (Passed, true)),
        ("chosen", "(process.env.DB ? test : test.skip)('slow', () => {});", (Passed, false)),
        ("branch", "if (!process.env.DB) {\n  test.skip('no db', () => {});\n}", (Passed, false)),
        ("focused", "test.only('this', () => {});", (Skipped, false)),
    ];
    for project in both(&[]) {
        for (name, text, _) in files {
            project.write(&format!("{name}.test.js"), format!("test('runs', () => {{}});\n{text}"));
        }
        let run = whole_run(&project, &[]);
        for (name, _, expected) in files {
            assert_eq!(result_of(&run, name), expected, "{name} under {}", project.runner[0]);
        }
    }
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn a_filter_cuts_only_the_files_of_which_it_leaves_a_test_out() {
    for project in both(&[]) {
        project.write("one.test.js", "test('quick', () => {});");
        project.write("two.test.js", "test('quick', () => {});\ntest('slow', () => {});");
        let run = whole_run(&project, &["-t", "quick"]);
        assert_eq!(result_of(&run, "one"), (Passed, true));
        assert_eq!(result_of(&run, "two"), (Skipped, false));
    }
}

#[test]
#[ignore = "needs Vitest 3"]
fn a_line_number_cuts_its_file() {
    let project = vitest(&[], "");
    project.write("two.test.js", "test('quick', () => {});\ntest('slow', () => {});");
    let run = whole_run(&project, &["two.test.js:1"]);
    assert_eq!(result_of(&run, "two"), (Skipped, false));
}

fn one_project_does_not_pass_for_another(project: &Project, flag: &str) {
    let test = "test('it', async () => {
      (await LOAD('node:fs')).appendFileSync(process.env.LOG, `${STORE}\\n`);
      expect(process.env.FULL ?? '').not.toBe(STORE);
    });";
    let load = if is_vitest(project) { "import" } else { "require" };
    project.write("a.test.js", test.replace("LOAD", load));
    project.commit();
    let in_memory = [flag, "memory"];
    assert_eq!(project.run_with(&[], &in_memory).exits(0).ran, ["memory"]);
    if is_vitest(project) {
        // It does not tell of the other projects, so the trace holds for this one.
        assert_eq!(project.run_with(&["--select"], &in_memory).exits(0).ran, [""; 0]);
    }
    assert_eq!(sorted(project.run(&["--select"]).exits(0).ran), ["disk", "memory"]);

    project.finish(project.line(None, &[]).env("FULL", "disk")).exits(1);
    if reads_its_cache(project) {
        assert_eq!(result_of(&whole_run(project, &in_memory), "a"), (Skipped, false));
    }
}

#[test]
#[ignore = "needs Vitest"]
fn a_project_of_vitests_does_not_pass_for_another() {
    // Before Vitest 4, each pool is sorted by itself.
    let projects = "[['memory', 'forks'], ['disk', 'threads']].map(([name, pool]) => \
                    ({ test: { name, pool, globals: true, setupFiles: `./${name}.js` } }))";
    let project = vitest(&[], &format!("projects: {projects}"));
    if vitests_major() < 3 {
        project.write("vitest.workspace.mjs", format!("export default {projects}"));
    }
    for name in ["memory", "disk"] {
        project.write(&format!("{name}.js"), format!("globalThis.STORE = '{name}'"));
    }
    one_project_does_not_pass_for_another(&project, "--project");
}

#[test]
#[ignore = "needs Jest"]
fn a_project_of_jests_does_not_pass_for_another() {
    let projects = "projects: ['memory', 'disk'].map((name) => \
        ({ displayName: name, transform: {}, cacheDirectory: 'target', globals: { STORE: name } }))";
    one_project_does_not_pass_for_another(&jest(&[], projects), "--selectProjects");
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn the_runners_own_shards_stay_the_same_whatever_the_history() {
    for project in both(&[("a", 0), ("b", 0), ("c", 0)]) {
        project.break_tests(&["b"]);
        project.run(&[]).exits(1);
        project.break_tests(&[]);
        let plain = project.plain(&["--shard=1/2"]).exits(0).sorted();
        assert_eq!(project.run_with(&[], &["--shard=1/2"]).exits(0).sorted(), plain);
    }
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn updating_snapshots_in_a_shard_keeps_those_of_the_other_shards() {
    for project in both(&[]) {
        for name in ["a", "b"] {
            let test = "test('it', () => expect(1).toMatchSnapshot());";
            project.write(&format!("{name}.test.js"), test);
        }
        project.plain(&["-u"]).exits(0);
        project.commit();
        project.run_with(&["--shard", "1/2"], &["-u"]).exits(0).says("other shards have 1");
        let status = project.finish(project.command("git").args(["status", "--short"]));
        assert_eq!(status.stdout, "");
    }
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn with_no_test_left_the_reports_are_written_and_no_threshold_fails() {
    let options =
        "reporters: ['default', 'jest-junit'], coverageThreshold: { './a.js': { lines: 9 } }";
    let project = jest(&[("a", 0)], options);
    let flags = ["--coverage", "--json", "--outputFile=all.json"];
    assert_eq!(project.run_with(&["--shard", "2/2"], &flags).exits(0).ran, [""; 0]);
    assert!(project.read("all.json").contains(r#""numTotalTests":0"#));
    assert!(project.read("junit.xml").contains(r#"tests="0""#));
    // A command that finds no tests of its own is still a mistake.
    project.run_with(&[], &["no such file"]).exits(1);

    let project = vitest(&[("a", 0)], "");
    let flags = ["--reporter=junit", "--outputFile=junit.xml"];
    assert_eq!(project.run_with(&["--shard", "2/2"], &flags).exits(0).ran, [""; 0]);
    assert!(project.read("junit.xml").contains(r#"tests="0""#));
}
