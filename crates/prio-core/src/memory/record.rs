use serde::{Deserialize, Serialize};

use crate::TestResult;

/// The share of a failure that is still remembered after each further run of the test, in the short
/// memory and in the long one.
const SHORT_MEMORY: f64 = 0.7;
const LONG_MEMORY: f64 = 0.97;
/// The share of a test's usual cost that its latest run decides. A failure often cuts a test short
/// or makes it hang, so that run says less.
const COST_UPDATE: f64 = 0.8;
const COST_UPDATE_ON_FAILURE: f64 = 0.25;
/// For this many runs in a row, an inflated time does not raise a cost.
const INFLATED_RUNS: u8 = 5;

/// One test's past, in constant space.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct TrackRecord {
    runs: u32,
    failures: u32,
    flakes: u32,
    /// The test's own runs since it last failed, and since it last flaked.
    passes_in_a_row: u32,
    runs_since_flake: u32,
    /// The suite's run count after this test's last run and its last failure; 0 for never.
    last_run: u32,
    last_failure: u32,
    last_cost: f64,
    usual_cost: f64,
    /// Whether `usual_cost` rests on a time that was not inflated, and how many since then were.
    is_cost_clean: bool,
    inflated_in_a_row: u8,
    failure_rate: f64,
    /// Decaying means of its failures, in which one among many in a run counts for less.
    pub(super) failed_lately: f64,
    pub(super) failed_often: f64,
    /// The rest depends on the whole suite, and is filled in when the record is handed out.
    #[serde(skip)]
    now: u32,
    #[serde(skip)]
    pub(super) surprise_rate: f64,
    #[serde(skip)]
    pub(super) relapse_rate: f64,
}

impl TrackRecord {
    /// After this many of its runs without a flake, a test is no longer flaky.
    pub const FLAKY_RUNS: usize = 20;

    /// How often the test has run.
    pub fn runs(&self) -> usize {
        self.runs as usize
    }

    /// How often it has failed.
    pub fn failures(&self) -> usize {
        self.failures as usize
    }

    /// How often it passed on a retry, or changed its outcome on one clean commit.
    pub fn flakes(&self) -> usize {
        self.flakes as usize
    }

    /// Whether it flaked in its last [`Self::FLAKY_RUNS`] runs.
    pub fn is_flaky(&self) -> bool {
        self.flakiness() > 0.0
    }

    /// 1 just after a flake. It falls evenly to 0 over the test's next [`Self::FLAKY_RUNS`] runs.
    pub fn flakiness(&self) -> f64 {
        if self.flakes == 0 {
            return 0.0;
        }
        (1.0 - f64::from(self.runs_since_flake) / Self::FLAKY_RUNS as f64).max(0.0)
    }

    /// Whether it failed the last time that it ran.
    pub fn failed_last(&self) -> bool {
        self.failures > 0 && self.passes_in_a_row == 0
    }

    /// How often it has passed since its last failure, or since its first run if it never failed.
    pub fn passes_in_a_row(&self) -> usize {
        self.passes_in_a_row as usize
    }

    /// How many runs of the suite have gone by without it; 0 if it was in the last one.
    pub fn runs_since_run(&self) -> Option<usize> {
        (self.last_run > 0).then(|| self.runs_waited())
    }

    /// The same, but counting every run of the suite for a test that has never run.
    pub fn runs_waited(&self) -> usize {
        (self.now - self.last_run) as usize
    }

    /// How many runs of the suite have gone by since it failed; 0 if it failed in the last one.
    pub fn runs_since_failure(&self) -> Option<usize> {
        (self.last_failure > 0).then(|| (self.now - self.last_failure) as usize)
    }

    /// Its cost the last time that it ran, in seconds.
    pub fn last_cost(&self) -> Option<f64> {
        (self.last_cost > 0.0).then_some(self.last_cost)
    }

    /// A mean of its costs in which the latest pass counts most, in seconds. An
    /// [inflated](TestResult::inflated) time raises it only after several in a row.
    pub fn usual_cost(&self) -> Option<f64> {
        (self.usual_cost > 0.0).then_some(self.usual_cost)
    }

    /// A decaying mean of its failures, from 0 to 1.
    pub fn failure_rate(&self) -> f64 {
        self.failure_rate
    }

    /// How often tests of this suite, after as many runs as this one has had, fail with no earlier
    /// failure to point to them.
    pub fn surprise_rate(&self) -> f64 {
        self.surprise_rate
    }

    /// How often tests of this suite fail again after failures like this one's. With the
    /// [`Self::surprise_rate`] it makes the chance that the test fails in its next run.
    pub fn relapse_rate(&self) -> f64 {
        self.relapse_rate
    }

    /// The record as it stands after the suite's run number `now`.
    pub(super) fn as_of(self, now: u32) -> Self {
        Self { now, ..self }
    }

    pub(super) fn learn_cost(&mut self, result: &TestResult) {
        let update = if result.failed() { COST_UPDATE_ON_FAILURE } else { COST_UPDATE };
        let cost = result.cost();
        self.last_cost = cost;
        self.inflated_in_a_row =
            if result.inflated { self.inflated_in_a_row.saturating_add(1) } else { 0 };
        let is_only_a_bound = (1..=INFLATED_RUNS).contains(&self.inflated_in_a_row);
        let is_first_clean = !result.inflated && !self.is_cost_clean && !result.failed();
        self.usual_cost = match self.usual_cost() {
            None => cost,
            Some(_) if is_first_clean => cost,
            Some(usual) if is_only_a_bound && cost > usual => usual,
            Some(usual) => usual + update * (cost - usual),
        };
        self.is_cost_clean = !result.inflated || (self.is_cost_clean && is_only_a_bound);
    }

    /// Learns from the suite's run number `now`, in which each failure counts for `weight`.
    pub(super) fn learn_outcome(&mut self, now: u32, failed: bool, flaked: bool, weight: f64) {
        self.runs += 1;
        self.last_run = now;
        self.passes_in_a_row += 1;
        self.runs_since_flake += 1;
        self.failure_rate *= SHORT_MEMORY;
        self.failed_lately *= SHORT_MEMORY;
        self.failed_often *= LONG_MEMORY;
        if failed {
            self.failures += 1;
            self.last_failure = now;
            self.passes_in_a_row = 0;
            self.failure_rate += 1.0 - SHORT_MEMORY;
            self.failed_lately += (1.0 - SHORT_MEMORY) * weight;
            self.failed_often += (1.0 - LONG_MEMORY) * weight;
        }
        if flaked {
            self.flakes += 1;
            self.runs_since_flake = 0;
        }
    }
}
