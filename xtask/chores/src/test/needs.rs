//! What each test needs, which it says itself, as in `#[ignore = "needs Vitest 3 and Jest"]`.

use anyhow::{Result, ensure};
use xtask::workspace;

const REASON: &str = " ... ignored, needs ";

/// Each test that needs something, with its words for that.
pub struct Needs(Vec<(String, String)>);

impl Needs {
    /// Those among the cargo targets in `targets`.
    pub fn list(targets: &[&str]) -> Result<Self> {
        // A listing has no reasons. Asked for its benchmarks, the harness runs no test and gives them all.
        let mut cargo = workspace::cargo();
        cargo.args(["test", "--workspace"]).args(targets).args(["--", "--bench", "--color=never"]);
        let needs = Self::parse(&workspace::stdout(&mut cargo)?);
        ensure!(!needs.0.is_empty(), "cargo does not say what the ignored tests need");
        Ok(needs)
    }

    fn parse(output: &str) -> Self {
        let mut tests = Vec::new();
        for line in output.lines() {
            if let Some((start, needs)) = line.split_once(REASON) {
                tests.push((start.trim_start_matches("test ").into(), needs.into()));
            }
        }
        Self(tests)
    }

    pub fn all_tests(&self) -> Vec<String> {
        self.0.iter().map(|(test, _)| test.clone()).collect()
    }

    pub fn tests_that_need(&self, missing: &[&str]) -> Vec<String> {
        let mut tests = Vec::new();
        for (test, needs) in &self.0 {
            if needs.split(" and ").any(|need| is_among(need, missing)) {
                tests.push(test.clone());
            }
        }
        tests
    }
}

/// nextest's expression for every test but these.
pub fn all_but(tests: &[String]) -> String {
    let mut expression = String::from("all()");
    for test in tests {
        expression += &format!(" - test(={test})");
    }
    expression
}

/// Where a program is missing, so is each version of it.
fn is_among(need: &str, missing: &[&str]) -> bool {
    let (program, _version) = need.split_once(' ').unwrap_or((need, ""));
    missing.contains(&need) || missing.contains(&program)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str = "running 3 tests
test plain ... ignored
test node::both ... ignored, needs Vitest and Jest
test node::lines ... ignored, needs Vitest 3
";

    #[test]
    fn a_test_is_left_out_if_any_of_its_needs_is_missing() {
        assert_eq!(Needs::parse(OUTPUT).tests_that_need(&["Jest"]), ["node::both"]);
        assert_eq!(Needs::parse(OUTPUT).tests_that_need(&["Go"]), [""; 0]);
    }

    #[test]
    fn a_missing_program_lacks_every_version_and_a_missing_version_no_other() {
        assert_eq!(
            Needs::parse(OUTPUT).tests_that_need(&["Vitest"]),
            ["node::both", "node::lines"]
        );
        assert_eq!(Needs::parse(OUTPUT).tests_that_need(&["Vitest 3"]), ["node::lines"]);
    }
}
