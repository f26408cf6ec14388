//! What a tool made of a fault.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::fault::{Fault, Place};
use crate::trial::Seen;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// A test failed that the fault breaks.
    Caught,
    Green,
    /// Not green, but by a crash, a hang or another test.
    Stray,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// The broken tests that did not run.
    pub left_out: BTreeSet<String>,
    /// Of the test time without the fault.
    pub share: f64,
}

impl Outcome {
    /// No test is `broken` if the plain command is red by itself, as on an unhandled error.
    pub fn of(run: &Seen, broken: &BTreeSet<String>, usual: &Seen) -> Self {
        let has_cause = broken.is_empty() || !run.failed.is_disjoint(broken);
        let verdict = if run.is_green() {
            Verdict::Green
        } else if has_cause && !run.has_hung {
            Verdict::Caught
        } else {
            Verdict::Stray
        };
        let mut left_out = broken.clone();
        for (test, _) in &run.ran {
            left_out.remove(test);
        }
        Self { verdict, left_out, share: run.share_of(usual) }
    }

    pub fn is_miss(&self) -> bool {
        self.verdict != Verdict::Caught || !self.left_out.is_empty()
    }
}

/// A fault that counts.
pub struct Judged {
    pub place: Place,
    pub fault: Fault,
    pub broken: BTreeSet<String>,
    /// Of each tool.
    pub outcomes: Vec<Outcome>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(ran: &str, failed: &str, code: i32) -> Seen {
        let ran = ran.chars().map(|test| (test.into(), 1.0)).collect();
        let failed = failed.chars().map(String::from).collect();
        Seen { ran, failed, code: Some(code), ..Seen::default() }
    }

    fn outcome(run: &Seen) -> Outcome {
        Outcome::of(run, &["c".into(), "d".into()].into(), &seen("abcd", "", 0))
    }

    #[test]
    fn a_red_run_that_leaves_a_broken_test_out_is_a_miss_too() {
        let partly = outcome(&seen("ac", "c", 1));
        let left_out = ["d".into()].into();
        assert_eq!(partly, Outcome { verdict: Verdict::Caught, left_out, share: 0.5 });
        assert!(partly.is_miss());
        assert!(!outcome(&seen("cd", "c", 1)).is_miss());
    }

    #[test]
    fn only_a_broken_test_that_fails_is_a_catch() {
        assert_eq!(outcome(&seen("cd", "", 0)).verdict, Verdict::Green);
        assert_eq!(outcome(&seen("acd", "a", 1)).verdict, Verdict::Stray);
        assert_eq!(outcome(&seen("", "", 2)).verdict, Verdict::Stray);
    }
}
