//! What is particular to Vitest and Jest.

use crate::suites::{jest, vitest};

#[test]
#[ignore = "needs Vitest"]
fn vitest_keeps_the_reporters_of_its_config_and_a_file_that_fails_to_load_is_recorded() {
    let project = vitest(&[("a", 0)]);
    let config = "export default { test: { reporters: ['verbose', './mine.js', \
                  ['junit', { outputFile: 'mine.xml' }], { onInit: () => console.log('inline') }] } }";
    project.write("vitest.config.mjs", config).write("tests/bad.test.js", "import 'missing';");
    project.write("mine.js", "export default class { onInit() { console.log('from a file') } }");
    let run = project.run(&[]).exits(1);
    for text in ["tests/a.test.js > a", "inline", "from a file"] {
        assert_eq!(run.stdout.matches(text).count(), 1, "{text} in {}", run.stdout);
    }
    assert!(project.read("mine.xml").contains("a.test.js"));
    assert_eq!(project.record_of("tests/bad.test.js")["failures"], 1);
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_prints_its_usual_summary_through_an_npm_script() {
    let mut project = vitest(&[("a", 0)]);
    project.write("package.json", r#"{"scripts": {"test": "vitest run"}}"#);
    project.runner = vec!["npm".into(), "test".into()];
    let run = project.run(&["--runner", "vitest"]).exits(0).says("recorded 1 test");
    assert!(run.stdout.contains("Test Files  1 passed (1)"), "{}", run.stdout);
}

#[test]
#[ignore = "needs Jest"]
fn jest_keeps_the_reporters_and_sequencer_of_its_config_and_a_file_that_fails_to_load_is_recorded()
{
    let project = jest(&[("a", 0), ("b", 0)]);
    let config = r#"{"jest": {"transform": {}, "testSequencer": "./backwards.js",
        "reporters": ["default", ["jest-junit", {"outputName": "mine.xml"}]]}}"#;
    project.write("package.json", config).write("tests/bad.test.js", "require('missing');").write(
        "backwards.js",
        "module.exports = class { cacheResults() {} sort(tests) { \
         return tests.sort((a, b) => b.path.localeCompare(a.path)) } }",
    );
    assert_eq!(project.run(&[]).exits(1).says("testSequencer").ran, ["b", "a"]);
    assert!(project.read("mine.xml").contains("<testcase"));
    assert_eq!(project.record_of("tests/bad.test.js")["failures"], 1);
}

#[test]
#[ignore = "needs Jest"]
fn a_jest_report_with_no_files_names_the_option_to_set() {
    let project = jest(&[("a", 0)]);
    project.plain(&["--reporters=jest-junit"]).exits(0);
    project.prio(&["record", "junit.xml"]).ok();
    project.run(&[]).exits(0).says("JEST_JUNIT_ADD_FILE_ATTRIBUTE");
}
