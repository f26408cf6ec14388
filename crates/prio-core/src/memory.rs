use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Costs, Evidence, Run, TestResult};

/// The share of a test's failure rate that survives each of its runs.
const FAILURE_DECAY: f64 = 0.7;
/// How many clean commits are watched for a test that both passes and fails on one.
const WATCHED_COMMITS: usize = 32;

/// One test's past, in constant space.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct TrackRecord {
    runs: u32,
    failures: u32,
    flakes: u32,
    failed_last: bool,
    /// The suite's run count after this test's last run and its last failure; 0 for never.
    last_run: u32,
    last_failure: u32,
    /// The suite's run count when this record was handed out.
    now: u32,
    last_cost: f64,
    usual_cost: f64,
    failure_rate: f64,
    failure_pattern: u64,
}

impl TrackRecord {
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

    /// Whether it has ever flaked.
    pub fn is_flaky(&self) -> bool {
        self.flakes > 0
    }

    /// Whether it failed the last time that it ran.
    pub fn failed_last(&self) -> bool {
        self.failed_last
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

    /// A mean of its costs in which each run counts as much as all before it, in seconds.
    pub fn usual_cost(&self) -> Option<f64> {
        (self.usual_cost > 0.0).then_some(self.usual_cost)
    }

    /// A decaying mean of its failures, from 0 to 1. A failure counts less when many tests share it.
    pub fn failure_rate(&self) -> f64 {
        self.failure_rate
    }

    /// In which of the suite's last 64 red runs it failed. The lowest bit is the latest.
    pub fn failure_pattern(&self) -> u64 {
        self.failure_pattern
    }

    fn learn_cost(&mut self, cost: f64) {
        self.usual_cost = self.usual_cost().map_or(cost, |usual| (usual + cost) / 2.0);
        self.last_cost = cost;
    }
}

/// Which tests passed and which failed on one clean commit, a bit for each.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct CommitOutcomes {
    commit: String,
    passed: Vec<u8>,
    failed: Vec<u8>,
}

impl CommitOutcomes {
    /// Notes `result`, and says whether the test has ended the other way on this commit.
    fn contradicts(&mut self, result: &TestResult) -> bool {
        let (byte, bit) = (result.test / 8, 1 << (result.test % 8));
        let (same, other) = match result.failed() {
            true => (&mut self.failed, &self.passed),
            false => (&mut self.passed, &self.failed),
        };
        same.resize(same.len().max(byte + 1), 0);
        same[byte] |= bit;
        other.get(byte).is_some_and(|bits| bits & bit != 0)
    }
}

/// The track records of a suite's tests, learnt one run at a time.
///
/// Its serialized form is for caches: it is only valid under the same [`Memory::VERSION`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    runs: u32,
    records: Vec<TrackRecord>,
    commits: VecDeque<CommitOutcomes>,
}

impl Memory {
    /// Changes whenever what is remembered changes.
    pub const VERSION: u32 = 1;

    /// A memory of no run.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many runs [`Self::learn`] has seen.
    pub fn runs(&self) -> usize {
        self.runs as usize
    }

    /// Learns from the next run. It says nothing about the tests that it did not execute.
    pub fn learn(&mut self, run: &Run) {
        let results = run.executed();
        let failures = results.iter().filter(|result| result.failed()).count();
        self.runs += 1;
        if failures > 0 {
            self.records.iter_mut().for_each(|record| record.failure_pattern <<= 1);
        }
        let mut commit = self.take_commit(run);
        let now = self.runs;
        for result in &results {
            let flipped = commit.as_mut().is_some_and(|commit| commit.contradicts(result));
            let record = self.record_mut(result.test);
            record.learn_cost(result.cost());
            record.runs += 1;
            record.flakes += u32::from(result.flaky || flipped);
            record.last_run = now;
            record.failed_last = result.failed();
            record.failure_rate *= FAILURE_DECAY;
            if result.failed() {
                record.failures += 1;
                record.last_failure = now;
                record.failure_rate += (1.0 - FAILURE_DECAY) / (failures as f64).sqrt();
                record.failure_pattern |= 1;
            }
        }
        self.commits.extend(commit);
        if self.commits.len() > WATCHED_COMMITS {
            self.commits.pop_front();
        }
    }

    /// Learns only the costs from a run whose failures do not count, such as another branch's.
    pub fn learn_costs(&mut self, run: &Run) {
        for result in run.executed() {
            self.record_mut(result.test).learn_cost(result.cost());
        }
    }

    /// The past of `test`, which is empty if it has never run.
    pub fn track_record(&self, test: usize) -> TrackRecord {
        TrackRecord { now: self.runs, ..self.records.get(test).copied().unwrap_or_default() }
    }

    /// The evidence for a suite of `tests`, where `None` is a test that the history lacks.
    ///
    /// A test costs its usual cost. An unseen one costs the median of the others, or one second
    /// when there are none.
    pub fn evidence(&self, tests: impl IntoIterator<Item = Option<usize>>) -> Evidence {
        let past = |test: Option<usize>| self.track_record(test.unwrap_or(usize::MAX));
        let records: Vec<TrackRecord> = tests.into_iter().map(past).collect();
        let median = median(records.iter().filter_map(TrackRecord::usual_cost).collect());
        let cost = |record: &TrackRecord| record.usual_cost().or(median).unwrap_or(1.0);
        let costs = Costs::new(records.iter().map(|record| cost(record).min(crate::MAX_AMOUNT)));
        Evidence::new(costs.expect("usual costs are positive"))
            .with_track_records(records)
            .expect("there is a cost for each record")
    }

    fn record_mut(&mut self, test: usize) -> &mut TrackRecord {
        if test >= self.records.len() {
            self.records.resize_with(test + 1, TrackRecord::default);
        }
        &mut self.records[test]
    }

    fn take_commit(&mut self, run: &Run) -> Option<CommitOutcomes> {
        let commit = run.commit.as_ref().filter(|_| !run.dirty)?;
        let watched = self.commits.iter().position(|seen| seen.commit == *commit);
        let fresh = || CommitOutcomes { commit: commit.clone(), ..CommitOutcomes::default() };
        Some(watched.and_then(|at| self.commits.remove(at)).unwrap_or_else(fresh))
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}
