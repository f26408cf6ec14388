//! What is remembered of a suite's past runs.

mod causes;
mod commits;
mod record;

pub use record::TrackRecord;
use serde::{Deserialize, Serialize};

use self::causes::Tally;
use self::commits::Commits;
use crate::{Costs, Evidence, MAX_AMOUNT, Run};

/// The track records of a suite's tests, learnt one run at a time.
///
/// Its serialized form is for caches: it is only valid under the same [`Memory::VERSION`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    runs: u32,
    records: Vec<TrackRecord>,
    causes: Tally,
    commits: Commits,
}

impl Memory {
    /// Changes whenever what is remembered changes.
    pub const VERSION: u32 = 5;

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
        // Many failures in one run mostly have one cause, and say little about each test.
        let failures = results.iter().filter(|result| result.failed()).count();
        let weight = 1.0 / (failures.max(1) as f64).sqrt();
        let before = self.causes;
        let mut commit = self.commits.watch(run);
        for result in &results {
            let record = record_mut(&mut self.records, result.test);
            // In the first run every test is unseen, which says nothing about tests that are new.
            if self.runs > 0 {
                let past = record.as_of(self.runs);
                self.causes.add_result(&past);
                if result.failed() {
                    self.causes.add_failure(&past, weight, &before);
                }
            }
            let flipped = commit.as_mut().is_some_and(|commit| commit.contradicts(result));
            record.learn_cost(result);
            record.learn_outcome(self.runs + 1, result.failed(), result.flaky || flipped, weight);
        }
        self.runs += 1;
    }

    /// Learns only the costs from a run whose failures do not count, such as another branch's.
    pub fn learn_costs(&mut self, run: &Run) {
        for result in &run.executed() {
            record_mut(&mut self.records, result.test).learn_cost(result);
        }
    }

    /// The past of `test`, which is empty if it has never run.
    pub fn track_record(&self, test: usize) -> TrackRecord {
        let mut record = self.records.get(test).copied().unwrap_or_default().as_of(self.runs);
        (record.relapse_rate, record.surprise_rate) = self.causes.chances(&record);
        record
    }

    /// The evidence for a suite of `tests`, where `None` is a test that the history lacks.
    ///
    /// A test costs its usual cost. An unseen one costs the median of the others, or one second
    /// when there are none.
    pub fn evidence(&self, tests: impl IntoIterator<Item = Option<usize>>) -> Evidence {
        // No test has the greatest number, so its past is empty.
        let records: Vec<TrackRecord> =
            tests.into_iter().map(|test| self.track_record(test.unwrap_or(usize::MAX))).collect();
        let median = median(records.iter().filter_map(TrackRecord::usual_cost).collect());
        let unseen_cost = median.unwrap_or(1.0);
        let costs =
            records.iter().map(|record| record.usual_cost().unwrap_or(unseen_cost).min(MAX_AMOUNT));
        Evidence::new(Costs::new(costs).expect("usual costs are positive"))
            .with_track_records(records)
            .expect("there is a cost for each record")
    }
}

fn record_mut(records: &mut Vec<TrackRecord>, test: usize) -> &mut TrackRecord {
    if test >= records.len() {
        records.resize_with(test + 1, TrackRecord::default);
    }
    &mut records[test]
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}
