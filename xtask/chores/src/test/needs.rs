//! What each test needs, which it says itself, as in `#[ignore = "needs Vitest 3 and Jest"]`.

use anyhow::{Result, ensure};
use xtask::workspace;

/// The names of the tests that need any of `missing`, among the cargo targets in `targets`.
pub fn tests_that_need(missing: &[&str], targets: &[&str]) -> Result<Vec<String>> {
    if missing.is_empty() {
        return Ok(Vec::new());
    }
    // A listing has no reasons. Asked for its benchmarks, the harness runs no test and gives them all.
    let mut cargo = workspace::cargo();
    cargo.args(["test", "--workspace"]).args(targets).args(["--", "--bench", "--color=never"]);
    let output = workspace::stdout(&mut cargo)?;
    ensure!(output.contains(REASON), "cargo does not say what the ignored tests need");
    Ok(find_in(&output, missing))
}

/// nextest's expression for every test but these.
pub fn all_but(tests: &[String]) -> String {
    let mut expression = String::from("all()");
    for test in tests {
        expression += &format!(" - test(={test})");
    }
    expression
}

const REASON: &str = " ... ignored, needs ";

fn find_in(output: &str, missing: &[&str]) -> Vec<String> {
    let mut tests = Vec::new();
    for line in output.lines() {
        let Some((start, needs)) = line.split_once(REASON) else { continue };
        if needs.split(" and ").any(|need| is_among(need, missing)) {
            tests.push(start.trim_start_matches("test ").to_string());
        }
    }
    tests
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
        assert_eq!(find_in(OUTPUT, &["Jest"]), ["node::both"]);
        assert_eq!(find_in(OUTPUT, &["Go"]), [""; 0]);
    }

    #[test]
    fn a_missing_program_lacks_every_version_and_a_missing_version_no_other() {
        assert_eq!(find_in(OUTPUT, &["Vitest"]), ["node::both", "node::lines"]);
        assert_eq!(find_in(OUTPUT, &["Vitest 3"]), ["node::lines"]);
    }
}
