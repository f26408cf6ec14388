//! Go, CTest and nextest give the verdict and the reports of the plain command.

mod ctest;
mod go_test;
mod nextest;

use crate::project::Project;

/// Records the first of two tests, given by JUnit's class and name, as slow, so that it runs last.
fn slow_down(project: &Project, tests: [(&str, &str); 2]) {
    let mut cases = String::new();
    for ((class, name), seconds) in tests.into_iter().zip([900, 1]) {
        cases += &format!("<testcase classname='{class}' name='{name}' time='{seconds}'/>");
    }
    project.record_cases(&cases);
}

/// Checks that the trials of `--diagnose` leave these files of a red run as they were.
fn assert_trials_leave(project: &Project, args: &[&str], paths: &[&str]) {
    let before = Vec::from_iter(paths.iter().map(|path| bytes_of(project, path)));
    let found = project.run_with(&["--diagnose"], args);
    assert!(found.stdout.contains("fails alone"), "{found:?}");
    for (path, before) in paths.iter().zip(before) {
        assert!(bytes_of(project, path) == before, "{path} has changed");
    }
}

fn bytes_of(project: &Project, path: &str) -> Vec<u8> {
    std::fs::read(project.path().join(path)).unwrap()
}
