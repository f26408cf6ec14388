//! Which tests are still in the suite.
//!
//! A report does not say whether a missing test was deleted or filtered out. Listing a deleted test
//! is a nuisance and dropping a live one is a fault, so a test goes only after many whole runs,
//! or when its runner has shown that it is gone.

use std::collections::BTreeSet;

use prio_core::{Outcome, Run};
use serde::{Deserialize, Serialize};

/// A test that this many whole runs in a row have lacked is taken for deleted.
const MISSED_RUNS: u32 = 20;
/// After this long without a whole run, the suite itself is taken to have shrunk.
const SHRUNK_AFTER_MILLIS: i64 = 30 * 24 * 60 * 60 * 1000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Presence {
    /// The tests of all branches, as they first appeared.
    appeared: Vec<usize>,
    seen: Vec<Seen>,
    /// The tests that the runner itself skipped the last time.
    pub(crate) skipped: BTreeSet<usize>,
    whole_runs: u32,
    last_whole: Option<WholeRun>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct WholeRun {
    results: usize,
    time: i64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Seen {
    #[default]
    Never,
    OnOtherBranches,
    Deleted,
    /// When there had been this many whole runs.
    After(u32),
}

impl Presence {
    /// Learns from the next run. One that is not `counted` is another branch's.
    pub(crate) fn learn(&mut self, run: &Run, counted: bool, partial: bool) {
        if counted && !partial && self.looks_whole(run) {
            self.whole_runs += 1;
            self.last_whole =
                Some(WholeRun { results: run.results.len(), time: run.time.unwrap_or_default() });
        }
        for result in &run.results {
            if self.seen.len() <= result.test {
                self.seen.resize(result.test + 1, Seen::Never);
            }
            let seen = &mut self.seen[result.test];
            if *seen == Seen::Never {
                self.appeared.push(result.test);
                *seen = Seen::OnOtherBranches;
            }
            if counted {
                *seen = Seen::After(self.whole_runs);
            }
            if result.outcome != Outcome::Skipped {
                self.skipped.remove(&result.test);
            } else if counted && !partial {
                self.skipped.insert(result.test);
            }
        }
    }

    /// Notes that the runner has shown `test` to be gone.
    pub(crate) fn forget(&mut self, test: usize) {
        if let Some(seen @ Seen::After(_)) = self.seen.get_mut(test) {
            *seen = Seen::Deleted;
        }
    }

    /// A run with half the results of the last whole one, or fewer, was most likely filtered.
    fn looks_whole(&self, run: &Run) -> bool {
        let Some(last) = self.last_whole else { return true };
        let waited = run.time.unwrap_or_default().saturating_sub(last.time);
        run.results.len() * 2 > last.results || waited > SHRUNK_AFTER_MILLIS
    }

    /// The suite, as its tests first appeared. When only other branches have runs, it is theirs.
    pub(crate) fn current(&self) -> Vec<usize> {
        let mut current = self.appeared.clone();
        current.retain(|&test| self.is_current(test));
        if current.is_empty() { self.appeared.clone() } else { current }
    }

    fn is_current(&self, test: usize) -> bool {
        match self.seen[test] {
            Seen::After(runs) => self.whole_runs - runs < MISSED_RUNS,
            Seen::Never | Seen::OnOtherBranches | Seen::Deleted => false,
        }
    }
}
