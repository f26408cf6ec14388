//! What confirming found out about tests, and what that means for later runs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// A finding counts for this many runs, so that a suite whose tests were mended is free again.
pub const RUNS_REMEMBERED: usize = 200;
/// While prio's order has failed twice in this many runs, the suite keeps the runner's own.
pub const RECENT_RUNS: usize = 10;

/// What one run showed of one test, beyond its result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// It failed before any other test had run.
    FailsByItself,
    /// It failed with its file alone, or an edit reaches it.
    FailsWithItsFile,
    /// It failed in the runner's own order, perhaps through another file's doing.
    FailsInOwnOrder,
    /// It failed in the runner's own order, and passed in another.
    FailsAfterOthers,
    /// It failed in prio's order, and nothing has shown whether the order was the cause.
    FailsUnconfirmed,
    /// It has passed since one of those, but not where it failed, and no edit explains that.
    PassesElsewhere,
    /// It has passed since one of those, in a way that shows the failure to be gone.
    Mended,
    /// It failed and then passed, and the order was not the cause.
    Flaky,
    /// It failed in prio's order, and passed with its file whole.
    NeedsItsFile,
    /// It failed in prio's order, and passed only after all that the runner puts before it.
    NeedsItsPlace,
}

impl Finding {
    /// Whether the test ended as failed.
    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Self::FailsByItself
                | Self::FailsWithItsFile
                | Self::FailsInOwnOrder
                | Self::FailsAfterOthers
                | Self::FailsUnconfirmed
        )
    }

    /// Whether prio's order failed the test.
    pub fn blames_the_order(self) -> bool {
        matches!(self, Self::NeedsItsFile | Self::NeedsItsPlace)
    }
}

/// A finding of an earlier run.
#[derive(Debug, Clone)]
pub struct PastFinding {
    /// The test's id today.
    pub test: String,
    /// What was found.
    pub finding: Finding,
    /// The run that found it.
    pub run: PastRun,
}

impl PastFinding {
    fn shows_only_in_its_place(&self) -> bool {
        matches!(self.finding, Finding::FailsAfterOthers | Finding::PassesElsewhere)
    }
}

/// What is known of an earlier run.
#[derive(Debug, Clone, Default)]
pub struct PastRun {
    /// How many runs have come after it.
    pub age: usize,
    /// When it started, in milliseconds since the Unix epoch.
    pub time: i64,
    /// The commit that it tested, if it had no edits beyond that.
    pub clean_commit: Option<String>,
    /// How many results it has.
    pub tests: usize,
}

/// The findings of a suite that still hold.
#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// The failures that nothing has cleared since, by test.
    failures: BTreeMap<String, PastFinding>,
    /// The latest finding of each test that prio's order has failed.
    order_dependent: BTreeMap<String, Finding>,
    /// The ages of the recent runs in which it did.
    recent_order_failures: BTreeSet<usize>,
}

impl Findings {
    /// `past` is oldest first.
    pub fn new(past: Vec<PastFinding>) -> Self {
        let mut findings = Self::default();
        for found in past {
            findings.add(found);
        }
        findings
    }

    fn add(&mut self, found: PastFinding) {
        if found.finding.is_failure() {
            self.failures.insert(found.test.clone(), found);
            return;
        }
        // Such a pass clears nothing, so the failure keeps its run.
        if found.finding == Finding::PassesElsewhere {
            if let Some(failure) = self.failures.get_mut(&found.test) {
                failure.finding = found.finding;
            }
            return;
        }
        self.failures.remove(&found.test);
        if found.finding.blames_the_order() {
            if found.run.age < RECENT_RUNS {
                self.recent_order_failures.insert(found.run.age);
            }
            self.order_dependent.insert(found.test, found.finding);
        }
    }

    /// The last failure of `test`, unless that has been cleared.
    pub fn failure_of(&self, test: &str) -> Option<&PastFinding> {
        self.failures.get(test)
    }

    /// Whether any failure has not been cleared.
    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Whether prio's order has failed `test`.
    pub fn is_order_dependent(&self, test: &str) -> bool {
        self.order_dependent.contains_key(test)
    }

    /// Whether `test` has to run after just the tests that it follows under the plain command.
    pub fn needs_its_place(&self, test: &str) -> bool {
        self.order_dependent.get(test) == Some(&Finding::NeedsItsPlace)
            || self.failure_of(test).is_some_and(PastFinding::shows_only_in_its_place)
    }

    /// Whether prio's order has failed so often of late that the runner's own is the quicker.
    pub fn asks_for_own_order(&self) -> bool {
        self.recent_order_failures.len() >= 2
    }

    /// Whether any finding limits how the tests may be ordered or left out.
    pub fn limit_the_order(&self) -> bool {
        !self.order_dependent.is_empty()
            || self.failures.values().any(PastFinding::shows_only_in_its_place)
    }
}

#[cfg(test)]
mod tests {
    use super::Finding::*;
    use super::*;

    fn findings(past: &[(&str, Finding, usize)]) -> Findings {
        let mut all = Vec::new();
        for &(test, finding, age) in past {
            all.push(PastFinding {
                test: test.into(),
                finding,
                run: PastRun { age, ..PastRun::default() },
            });
        }
        Findings::new(all)
    }

    #[test]
    fn a_failure_that_another_test_may_cause_stays_open_until_it_is_cleared() {
        assert!(!findings(&[("a", FailsInOwnOrder, 1)]).needs_its_place("a"));
        assert!(findings(&[("a", FailsAfterOthers, 1)]).needs_its_place("a"));
        let open = findings(&[("a", FailsInOwnOrder, 1), ("a", PassesElsewhere, 0)]);
        assert!(open.needs_its_place("a") && open.failure_of("a").unwrap().run.age == 1);
        for later in [Mended, Flaky] {
            let cleared = findings(&[("a", FailsAfterOthers, 1), ("a", later, 0)]);
            assert!(!cleared.has_failures() && !cleared.limit_the_order());
        }
    }

    #[test]
    fn two_recent_runs_that_the_order_failed_ask_for_the_runners_own() {
        fn asks(first_age: usize, second_age: usize) -> bool {
            findings(&[("a", NeedsItsFile, first_age), ("b", NeedsItsFile, second_age)])
                .asks_for_own_order()
        }
        assert!(asks(RECENT_RUNS - 1, 0));
        assert!(!asks(RECENT_RUNS, 0));
        assert!(!asks(3, 3));
        assert!(!findings(&[("a", Flaky, 1), ("a", Flaky, 0)]).asks_for_own_order());
    }
}
