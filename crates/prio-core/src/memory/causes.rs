//! Why this suite's tests fail.
//!
//! A test's chance of failing is a sum over some causes: how far each applies to the test, times the
//! rate that the suite has shown for it. Each failure is credited to the causes in proportion to
//! their parts in that sum. So a suite whose red tests stay red learns other rates than one whose
//! failures come and go.

use serde::{Deserialize, Serialize};

use super::record::TrackRecord;

struct Cause {
    /// How far it applies to a test, from 0 to 1.
    applies: fn(&TrackRecord) -> f64,
    /// Its rate until the suite's own history says more, and how many results that is worth.
    assumed_rate: f64,
    assumed_results: f64,
}

const fn cause(assumed_rate: f64, assumed_results: f64, applies: fn(&TrackRecord) -> f64) -> Cause {
    Cause { applies, assumed_rate, assumed_results }
}

/// The first [`RELAPSES`] rest on the test's own failures.
const CAUSES: [Cause; 7] = [
    cause(0.5, 2.0, |test| f64::from(test.failed_last())),
    cause(0.3, 2.0, |test| test.failed_lately),
    cause(0.3, 2.0, |test| test.failed_often),
    cause(0.01, 5.0, |test| f64::from(test.runs() == 0)),
    cause(0.01, 100.0, youth),
    cause(0.001, 100.0, |test| f64::from(test.runs_since_run() > Some(0))),
    cause(0.0002, 5000.0, |_| 1.0),
];
const RELAPSES: usize = 3;

/// A test is taken to grow safer with each run, in this proportion.
fn youth(test: &TrackRecord) -> f64 {
    if test.runs() == 0 { 0.0 } else { 1.0 / (test.runs() + 1) as f64 }
}

/// For each cause, the failures that were credited to it, and the results that it applied to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally {
    failures: [f64; CAUSES.len()],
    results: [f64; CAUSES.len()],
}

impl Tally {
    /// The chance that `test` fails again, and that it fails for any other cause.
    pub(super) fn chances(&self, test: &TrackRecord) -> (f64, f64) {
        let parts = self.parts(test);
        (parts[..RELAPSES].iter().sum(), parts[RELAPSES..].iter().sum())
    }

    /// Counts one more result of `test`, whatever its outcome.
    pub(super) fn add_result(&mut self, test: &TrackRecord) {
        for (results, cause) in self.results.iter_mut().zip(&CAUSES) {
            *results += (cause.applies)(test);
        }
    }

    /// Shares out a failure of `test` that counts for `weight`, by the rates of the tally `before`.
    pub(super) fn add_failure(&mut self, test: &TrackRecord, weight: f64, before: &Self) {
        let parts = before.parts(test);
        let total: f64 = parts.iter().sum();
        for (failures, part) in self.failures.iter_mut().zip(parts) {
            *failures += weight * part / total;
        }
    }

    fn parts(&self, test: &TrackRecord) -> [f64; CAUSES.len()] {
        std::array::from_fn(|at| {
            let Cause { applies, assumed_rate, assumed_results } = CAUSES[at];
            let failures = self.failures[at] + assumed_rate * assumed_results;
            applies(test) * failures / (self.results[at] + assumed_results)
        })
    }
}
