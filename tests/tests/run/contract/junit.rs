//! Each runs the plain command with a JUnit report, and gives that report's path.

use crate::project::Project;

pub(super) fn pytest(project: &Project) -> String {
    let report = project.scratch_file("junit.xml");
    project.plain(&["--junitxml", &report]);
    report
}

pub(super) fn nextest(project: &Project) -> String {
    project.scratch.write("nextest.toml", "[profile.default.junit]\npath = 'junit.xml'\n");
    project.plain(&["--config-file", &project.scratch_file("nextest.toml")]);
    "target/nextest/default/junit.xml".into()
}

pub(super) fn vitest(project: &Project) -> String {
    let report = project.scratch_file("junit.xml");
    project.plain(&["--reporter=junit", "--outputFile", &report]);
    report
}

pub(super) fn jest(project: &Project) -> String {
    let report = project.scratch_file("junit.xml");
    let mut jest = project.line(None, &["--reporters=jest-junit"]);
    jest.env("JEST_JUNIT_OUTPUT_FILE", &report).env("JEST_JUNIT_ADD_FILE_ATTRIBUTE", "true");
    project.finish(&mut jest);
    report
}

pub(super) fn playwright(project: &Project) -> String {
    let report = project.scratch_file("junit.xml");
    let mut playwright = project.line(None, &["--reporter=junit"]);
    project.finish(playwright.env("PLAYWRIGHT_JUNIT_OUTPUT_FILE", &report));
    report
}

pub(super) fn mocha(project: &Project) -> String {
    let report = project.scratch_file("junit.xml");
    project.plain(&["--reporter=xunit", "--reporter-option", &format!("output={report}")]);
    report
}

pub(super) fn ctest(project: &Project) -> String {
    let report = project.scratch_file("junit.xml");
    project.plain(&["--output-junit", &report]);
    report
}

pub(super) fn maven(project: &Project) -> String {
    project.plain(&[]);
    "target/surefire-reports".into()
}

pub(super) fn gradle(project: &Project) -> String {
    project.plain(&[]);
    "build/test-results".into()
}

/// Go writes no JUnit. Its converters take the package for the class.
pub(super) fn go_test(project: &Project) -> String {
    let mut cases = String::new();
    for line in project.plain(&["-json"]).stdout.lines() {
        let event: serde_json::Value = serde_json::from_str(line).unwrap();
        let Some(name) = event.get("Test") else { continue };
        let inner = match event["Action"].as_str() {
            Some("pass") => "",
            Some("fail") => "<failure/>",
            _ => continue,
        };
        let class = &event["Package"];
        cases += &format!("<testcase classname={class} name={name} time='0'>{inner}</testcase>");
    }
    project.scratch.write("junit.xml", format!("<testsuite>{cases}</testsuite>"));
    project.scratch_file("junit.xml")
}
