//! The tests and causes that cost most.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::account::{Account, TimedTest};

/// A ranking has at most so many rows.
const ROWS: usize = 10;

/// A test, and what it has cost.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CostlyTest {
    /// Its id.
    pub test: String,
    /// In how many jobs.
    pub jobs: usize,
    /// The time, in seconds.
    pub seconds: f64,
}

/// A cause of keeping every test, and what it has cost.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CostlyCause {
    /// The cause.
    pub cause: String,
    /// What would keep fewer.
    pub remedy: String,
    /// In how many jobs.
    pub jobs: usize,
    /// The time of the tests that nothing else kept, in seconds.
    pub seconds: f64,
}

pub(crate) fn costly_tests<'a>(all: impl IntoIterator<Item = &'a TimedTest>) -> Vec<CostlyTest> {
    let mut by_id: BTreeMap<&str, CostlyTest> = BTreeMap::new();
    for TimedTest { test, seconds } in all {
        let costly = by_id.entry(test).or_insert_with(|| CostlyTest {
            test: test.clone(),
            jobs: 0,
            seconds: 0.0,
        });
        costly.jobs += 1;
        costly.seconds += seconds;
    }
    dearest(by_id.into_values().collect(), |test| test.seconds)
}

pub(crate) fn costly_causes(accounts: &[Account]) -> Vec<CostlyCause> {
    let mut by_cause: BTreeMap<&str, CostlyCause> = BTreeMap::new();
    for kept in accounts.iter().flat_map(|job| &job.kept_all) {
        let costly = by_cause.entry(&kept.cause).or_insert_with(|| CostlyCause {
            cause: kept.cause.clone(),
            remedy: kept.remedy.clone(),
            jobs: 0,
            seconds: 0.0,
        });
        costly.jobs += 1;
        costly.seconds += kept.seconds;
    }
    dearest(by_cause.into_values().collect(), |cause| cause.seconds)
}

/// The failures of the red jobs that were run again and passed. They share their job's whole time.
pub(crate) fn cleared_by_running_again(accounts: &[Account]) -> Vec<TimedTest> {
    let mut red_jobs: HashMap<&str, Vec<&Account>> = HashMap::new();
    let mut cleared = Vec::new();
    for job in accounts {
        let Some(setting) = &job.setting else { continue };
        if job.is_red {
            red_jobs.entry(setting).or_default().push(job);
            continue;
        }
        for red in red_jobs.remove(setting.as_str()).unwrap_or_default() {
            let seconds = red.times.total() / red.failed.len().max(1) as f64;
            cleared.extend(red.failed.iter().map(|test| TimedTest { test: test.clone(), seconds }));
        }
    }
    cleared
}

fn dearest<T>(mut rows: Vec<T>, seconds: impl Fn(&T) -> f64) -> Vec<T> {
    rows.sort_by(|one, other| seconds(other).total_cmp(&seconds(one)));
    rows.truncate(ROWS);
    rows
}
