//! What confirming a red run needs of the runners.

use prio_suite::{Listing, Schedule};

use super::super::{steer, trial, trials_leave_all_files_alone, whole_run};
use super::{both, jest, reads_its_cache, vitest};

const TWO: &[(&str, u64)] = &[("a", 0), ("b", 0)];

#[test]
#[ignore = "needs Vitest"]
fn a_trial_leaves_vitests_reports_and_cache_alone() {
    let options = "reporters: ['default', './own.mjs', ['junit', { outputFile: 'junit.xml' }]],
        coverage: { provider: 'custom', customProviderModule: './provider.mjs' }";
    let project = vitest(TWO, options);
    let note = "import fs from 'node:fs';
        const note = (file) => fs.appendFileSync(file, '.');\n";
    let reporter = "export default class { onInit() { note('own.txt') } }";
    let provider = "let options;
        export default { getProvider: () => ({
          name: 'own', initialize(vitest) { options = vitest.config.coverage },
          resolveOptions: () => options, clean() { note('coverage.txt') },
          onAfterSuiteRun() {}, generateCoverage() {}, reportCoverage() {},
        }) }";
    project.write("own.mjs", [note, reporter].concat());
    project.write("provider.mjs", [note, provider].concat());
    let reports = ["junit.xml", "own.txt", "coverage.txt", "results.json"];
    trials_leave_all_files_alone(&project, &["--coverage"], &reports);
    let flags = ["--reporter", "json", "--reporter=blob", "--outputFile.json=flags.json"];
    trials_leave_all_files_alone(&project, &flags, &["flags.json", "blob"]);
}

#[test]
#[ignore = "needs Jest"]
fn a_trial_leaves_jests_reports_and_cache_alone() {
    let options = "reporters: ['default', 'jest-junit'], testResultsProcessor: './own.js',
        coverageProvider: 'v8',
        cacheDirectory: 'target/node_modules'";
    let project = jest(TWO, options);
    let processor = "module.exports = (it) => (require('fs').appendFileSync('own.txt', '.'), it)";
    project.write("own.js", processor);
    let flags = ["--coverage", "--coverageReporters=lcovonly", "--json", "--outputFile=all.out"];
    let reports = ["junit.xml", "own.txt", "lcov.info", "all.out", "perf-cache"];
    trials_leave_all_files_alone(&project, &flags, &reports);
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn the_runners_cached_order_is_listed_and_can_be_run_again() {
    for project in both(&[("a", 0), ("longer", 0), ("the longest", 0)]) {
        project.break_tests(&["a"]);
        project.plain(&[]).exits(1);
        project.break_tests(&["longer"]);
        let (listing, _) = whole_run(&project, &[]).listed.unwrap();
        let own_order = project.log();
        assert_eq!(own_order[0], if reads_its_cache(&project) { "a" } else { "the longest" });
        assert_eq!(listing.tests[2].id.text, "tests/a.test.js");

        // By now the runner would start with another file.
        let again = Schedule { batches: vec![listing.cached_order.unwrap()] };
        steer(&project, &[], false, &mut |_: &Listing| Some(again.clone()));
        assert_eq!(project.log(), own_order);
    }
}

#[test]
#[ignore = "needs Jest"]
fn a_run_in_a_debugger_is_interactive() {
    let mut project = jest(&[("a", 0)], "");
    assert!(!whole_run(&project, &[]).is_interactive);
    project.runner.splice(..0, ["node".into(), "--inspect=127.0.0.1:0".into()]);
    assert!(whole_run(&project, &[]).is_interactive);
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn watch_mode_is_interactive_and_a_trial_does_not_watch() {
    let quits = "export default class { onWatcherStart() { process.exit() } }";
    let mut project = vitest(&[("a", 0)], "reporters: ['dot', './quits.mjs']");
    project.write("quits.mjs", quits);
    project.runner[1] = "watch".into();
    assert!(whole_run(&project, &[]).is_interactive);
    assert_eq!(trial(&project, &[], "a").cases().count(), 1);

    let project = jest(&[("a", 0)], "globalTeardown: './quits.js'");
    project.write("quits.js", "module.exports = () => process.exit()");
    assert!(whole_run(&project, &["--watchAll"]).is_interactive);
    project.write("quits.js", "module.exports = () => {}");
    assert_eq!(trial(&project, &["--watchAll"], "a").cases().count(), 1);
}
