//! What one run did, and how it compares with a plain one.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    /// The tests in the order in which they ran, each with its seconds.
    pub ran: Vec<(String, f64)>,
    pub failed: BTreeSet<String>,
    /// Those of pytest or of Vitest's cases that were skipped, or failed as expected.
    pub skipped: BTreeSet<String>,
    /// The files or packages that could not be loaded.
    pub uncollected: BTreeSet<String>,
    pub code: Option<i32>,
    /// Whether its time ran out.
    pub has_hung: bool,
    pub wall: f64,
}

/// One run against one fault. Times are those of a plain run without the fault.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Catch {
    /// Whether a test failed that the fault breaks. A crash of the tool is no catch.
    pub is_red: bool,
    /// How many tests the fault breaks, and how many of those ran.
    pub broken: usize,
    pub kept: usize,
    /// The test time to the end of the first of them, or of the run if there is none.
    pub seconds: f64,
    pub share: f64,
}

impl Seen {
    /// Whether the whole suite ran, whatever came of it.
    pub fn is_whole(&self) -> bool {
        // nextest ends with 100 where the others end with 1.
        let has_verdict = matches!(self.code, Some(0 | 1 | 100));
        has_verdict && !self.ran.is_empty() && self.uncollected.is_empty()
    }

    pub fn is_green(&self) -> bool {
        self.code == Some(0)
    }

    /// The tests that fail here, and not in `usual`.
    pub fn broken_since<'a>(&'a self, usual: &'a Self) -> BTreeSet<&'a String> {
        self.failed.difference(&usual.failed).collect()
    }

    /// What each test that ran here takes in `usual`.
    fn costs(&self, usual: &Self) -> Vec<f64> {
        let known: HashMap<&String, f64> = usual.ran.iter().map(|(test, it)| (test, *it)).collect();
        // Some ids hold the time of day, and so are new in every run.
        self.ran.iter().map(|(test, own)| *known.get(test).unwrap_or(own)).collect()
    }

    /// The share of `usual`'s test time that ran here.
    pub fn share_of(&self, usual: &Self) -> f64 {
        let whole: f64 = usual.ran.iter().map(|(_, seconds)| seconds).sum();
        (self.costs(usual).iter().fold(0.0, |sum, cost| sum + cost) / whole).min(1.0)
    }

    /// How this run did against the fault with which `faulty` ran plainly.
    pub fn against(&self, faulty: &Self, usual: &Self) -> Catch {
        let broken = faulty.broken_since(usual);
        let first = self
            .ran
            .iter()
            .position(|(test, _)| broken.contains(test) && self.failed.contains(test));
        Catch {
            is_red: first.is_some() && self.code != Some(0),
            broken: broken.len(),
            kept: self.ran.iter().filter(|(test, _)| broken.contains(test)).count(),
            seconds: self.costs(usual).iter().take(first.map_or(usize::MAX, |at| at + 1)).sum(),
            share: self.share_of(usual),
        }
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn percent(share: f64) -> String {
    if share.is_nan() { "-".into() } else { format!("{:.1}%", 100.0 * share) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(ran: &[&str], failed: &[&str], code: i32) -> Seen {
        let ran = ran.iter().map(|test| (test.to_string(), test.len() as f64)).collect();
        let failed = failed.iter().map(|test| test.to_string()).collect();
        Seen { ran, failed, code: Some(code), ..Seen::default() }
    }

    #[test]
    fn only_a_test_that_the_fault_breaks_is_a_catch() {
        let all = ["a", "bb", "ccc", "dddd"];
        let usual = seen(&all, &["a"], 1);
        let faulty = seen(&all, &["a", "ccc", "dddd"], 1);
        let caught = seen(&["a", "dddd"], &["a", "dddd"], 1).against(&faulty, &usual);
        assert_eq!(caught, Catch { is_red: true, broken: 2, kept: 1, seconds: 5.0, share: 0.5 });
        for missed in [seen(&["a", "bb"], &["a"], 1), seen(&[], &[], 1), seen(&[], &[], 4)] {
            assert!(!missed.against(&faulty, &usual).is_red);
        }
    }
}
