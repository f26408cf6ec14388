//! Watches for a test that both passes and fails on one clean commit.

use std::collections::VecDeque;

use bitvec::vec::BitVec;
use serde::{Deserialize, Serialize};

use crate::{Run, TestResult};

const WATCHED_COMMITS: usize = 32;

/// The clean commits that were tested last, the latest at the back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Commits(VecDeque<CommitOutcomes>);

impl Commits {
    /// The outcomes so far on the commit of `run`, if it tested a clean one.
    pub(super) fn watch(&mut self, run: &Run) -> Option<&mut CommitOutcomes> {
        if run.dirty {
            return None;
        }
        let commit = run.commit.as_ref()?;
        let outcomes = match self.0.iter().position(|seen| seen.commit == *commit) {
            Some(position) => self.0.remove(position)?,
            None => CommitOutcomes { commit: commit.clone(), ..CommitOutcomes::default() },
        };
        if self.0.len() == WATCHED_COMMITS {
            self.0.pop_front();
        }
        self.0.push_back(outcomes);
        self.0.back_mut()
    }
}

/// Which tests passed and which failed on one commit, a bit for each.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct CommitOutcomes {
    commit: String,
    passed: BitVec<u8>,
    failed: BitVec<u8>,
}

impl CommitOutcomes {
    /// Notes `result`, and says whether the test has ended the other way on this commit.
    pub(super) fn contradicts(&mut self, result: &TestResult) -> bool {
        let (same, other) = if result.failed() {
            (&mut self.failed, &self.passed)
        } else {
            (&mut self.passed, &self.failed)
        };
        same.resize(same.len().max(result.test + 1), false);
        same.set(result.test, true);
        other.get(result.test).is_some_and(|has_ended_so| *has_ended_so)
    }
}
