//! `-json` makes the tests verbose. This gives their output as it would have been without that.

use std::collections::{BTreeMap, HashMap};
use std::mem;

const PROGRESS: [&str; 4] = ["=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME "];
/// What starts each line of a test's log, and each level of subtests.
const INDENT: &str = "    ";

pub(super) struct OutputLine {
    /// The test that Go puts it down to.
    pub(super) test: Option<String>,
    pub(super) text: String,
}

/// What the tests printed themselves, and the log of each that failed below its line.
pub(super) fn text_of(lines: Vec<OutputLine>) -> String {
    let mut output = QuietOutput::default();
    for line in lines {
        if PROGRESS.iter().any(|start| line.text.starts_with(start)) {
            continue;
        }
        match line.test {
            Some(test) => output.add_of_test(test, &line.text),
            None => {
                output.print_failures();
                output.text += &line.text;
            }
        }
    }
    output.print_failures();
    // The log of a test that never ended may say why.
    let unended: String = output.logs.into_values().collect();
    unended + &output.text
}

#[derive(Default)]
struct QuietOutput {
    text: String,
    /// The log of each test that has not ended.
    logs: BTreeMap<String, String>,
    /// Those not yet printed. Go tells of a subtest's end before its test's, or after it, by version
    /// and by parallelism.
    failures: Vec<Failure>,
}

struct Failure {
    test: String,
    report: String,
}

impl QuietOutput {
    fn add_of_test(&mut self, test: String, line: &str) {
        let unindented = line.trim_start();
        if unindented.starts_with("--- PASS") || unindented.starts_with("--- SKIP") {
            self.logs.remove(&test);
        } else if unindented.starts_with("--- FAIL") {
            self.add_failure(test, unindented);
        } else if line.starts_with(INDENT) {
            *self.logs.entry(test).or_default() += line;
        } else {
            // A subtest's report waits for that of its test.
            if self.failures.iter().any(|failure| !failure.test.contains('/')) {
                self.print_failures();
            }
            self.text += line;
        }
    }

    fn add_failure(&mut self, test: String, heading: &str) {
        let log = self.logs.remove(&test).unwrap_or_default();
        let indent = INDENT.repeat(test.matches('/').count());
        let mut report = String::new();
        for line in format!("{heading}{log}").split_inclusive('\n') {
            report += &indent;
            report += line;
        }
        self.failures.push(Failure { test, report });
    }

    /// Prints each test's report before those of its subtests.
    fn print_failures(&mut self) {
        let failures = mem::take(&mut self.failures);
        let mut first_seen = HashMap::new();
        let mut placed = Vec::new();
        for (number, failure) in failures.iter().enumerate() {
            // A place in the tree, such as [0, 2] for a subtest of the first test.
            let mut place = Vec::new();
            for name in lineage(&failure.test) {
                place.push(*first_seen.entry(name).or_insert(number));
            }
            placed.push((place, &failure.report));
        }
        placed.sort_by(|(one, _), (other, _)| one.cmp(other));
        for (_, report) in placed {
            self.text += report;
        }
    }
}

/// `A`, `A/b` and `A/b/c` for `A/b/c`.
fn lineage(test: &str) -> impl Iterator<Item = &str> {
    test.match_indices('/').map(|(end, _)| &test[..end]).chain([test])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_failed_tests_show_their_logs_and_subtests_follow_their_test() {
        // Each line has its test, if any, before the bar.
        for (lines, expected) in [
            ("A|=== RUN A; A|    log; A|printed; A|--- PASS: A; |ok", "printed\nok\n"),
            ("A|    log; A|--- FAIL: A; |FAIL", "--- FAIL: A\n    log\nFAIL\n"),
            (
                "A/x|    log; A/x|--- FAIL: A/x; B|printed; A|--- FAIL: A",
                "printed\n--- FAIL: A\n    --- FAIL: A/x\n        log\n",
            ),
            ("A|    last words; |panic", "    last words\npanic\n"),
        ] {
            let mut output = Vec::new();
            for line in lines.split("; ") {
                let (test, text) = line.split_once('|').unwrap();
                let test = if test.is_empty() { None } else { Some(test.into()) };
                output.push(OutputLine { test, text: format!("{text}\n") });
            }
            assert_eq!(text_of(output), expected);
        }
    }
}
