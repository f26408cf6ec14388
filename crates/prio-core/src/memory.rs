use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Costs, Evidence, Run, TestResult};

/// The share of a test's failure rate that survives each of its runs.
const FAILURE_DECAY: f64 = 0.7;
/// The share of a test's usual cost that its latest run decides.
const COST_UPDATE: f64 = 0.8;
/// How often a test that never failed is taken to fail, until the suite's own history says more.
const ASSUMED_FIRST_FAILURE_RATE: f64 = 0.01;
/// How many tests' worth of evidence that assumption has: for a test's first run, and for later ones.
const ASSUMED_DEBUTS: f64 = 5.0;
const ASSUMED_RERUNS: f64 = 100.0;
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
    last_cost: f64,
    usual_cost: f64,
    failure_rate: f64,
    /// The rest depends on the whole suite, and is filled in when the record is handed out.
    #[serde(skip)]
    now: u32,
    #[serde(skip)]
    surprise_rate: f64,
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

    /// A mean of its costs in which the latest run counts most, in seconds.
    pub fn usual_cost(&self) -> Option<f64> {
        (self.usual_cost > 0.0).then_some(self.usual_cost)
    }

    /// A decaying mean of its failures, from 0 to 1.
    pub fn failure_rate(&self) -> f64 {
        self.failure_rate
    }

    /// How often tests of this suite, after as many runs as this one has had, fail for the first time.
    pub fn surprise_rate(&self) -> f64 {
        self.surprise_rate
    }

    /// A test is taken to grow safer with each run, in this proportion.
    fn youth(&self) -> f64 {
        1.0 / (f64::from(self.runs) + 1.0)
    }

    fn learn_cost(&mut self, cost: f64) {
        self.usual_cost =
            self.usual_cost().map_or(cost, |usual| usual + COST_UPDATE * (cost - usual));
        self.last_cost = cost;
    }
}

/// First failures, against the runs in which there could have been one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct FirstFailures {
    failures: f64,
    exposure: f64,
}

impl FirstFailures {
    fn rate(&self, assumed_exposure: f64) -> f64 {
        (self.failures + ASSUMED_FIRST_FAILURE_RATE * assumed_exposure)
            / (self.exposure + assumed_exposure)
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
    debuts: FirstFailures,
    reruns: FirstFailures,
    commits: VecDeque<CommitOutcomes>,
}

impl Memory {
    /// Changes whenever what is remembered changes.
    pub const VERSION: u32 = 2;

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
        self.runs += 1;
        let mut commit = self.take_commit(run);
        let now = self.runs;
        for result in &run.executed() {
            self.count_first_failure(result);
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
                record.failure_rate += 1.0 - FAILURE_DECAY;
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
        let record = self.records.get(test).copied().unwrap_or_default();
        let rate = match record.runs {
            0 => self.debuts.rate(ASSUMED_DEBUTS),
            _ => self.reruns.rate(ASSUMED_RERUNS),
        };
        TrackRecord { now: self.runs, surprise_rate: rate * record.youth(), ..record }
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

    fn count_first_failure(&mut self, result: &TestResult) {
        let record = *self.record_mut(result.test);
        // In the first run every test is unseen, which says nothing about tests that are new.
        if record.failures == 0 && self.runs > 1 {
            let tally = if record.runs == 0 { &mut self.debuts } else { &mut self.reruns };
            tally.exposure += record.youth();
            tally.failures += f64::from(result.failed());
        }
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
