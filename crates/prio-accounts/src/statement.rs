//! The accounts of a period, added up.

use prio_costmodels::Prices;
use serde::Serialize;

use crate::account::Account;
use crate::calibration::Calibration;
use crate::first_failures::FirstFailures;
use crate::limits::{self, LimitFindings, Miss};
use crate::rankings::{
    CostlyCause, CostlyTest, cleared_by_running_again, costly_causes, costly_tests,
};
use crate::runs::runs_of;
use crate::savings::Savings;

/// What prio has saved, cost and missed over a period.
#[derive(Debug, Clone, Serialize)]
pub struct Statement {
    /// How many runs there were. The shards of one count once.
    pub runs: usize,
    /// How many jobs they had.
    pub jobs: usize,
    /// Their time.
    pub savings: Savings,
    /// The start of each job, with the savings up to and with it.
    #[serde(skip)]
    pub timeline: Vec<(i64, Savings)>,
    /// `None` if no test failed.
    pub first_failure: Option<FirstFailures>,
    /// Each selection and budget that applied or was tried.
    #[serde(skip)]
    pub limits: Vec<LimitFindings>,
    /// What they would have missed, newest first.
    pub misses: Vec<Miss>,
    /// The tests that failed and then passed.
    pub flaky: Vec<CostlyTest>,
    /// Those that failed only in prio's order.
    pub order_dependent: Vec<CostlyTest>,
    /// Those that took longest, in the jobs where they were among the slowest.
    pub slow: Vec<CostlyTest>,
    /// Why selections kept every test.
    pub kept_all: Vec<CostlyCause>,
}

impl Statement {
    /// The order of `accounts` does not matter.
    pub fn new(mut accounts: Vec<Account>, prices: &Prices) -> Self {
        accounts.sort_by(|one, other| (one.time, &one.id).cmp(&(other.time, &other.id)));
        let runs = runs_of(&accounts);
        let calibration = Calibration::new(&runs);
        let mut savings = Savings::default();
        let mut timeline = Vec::new();
        for job in &accounts {
            savings.add(job, &calibration);
            timeline.push((job.time, savings));
        }
        let (limits, misses) = limits::findings(&runs, &calibration, prices);
        let run_again = cleared_by_running_again(&accounts);
        Self {
            runs: runs.len(),
            jobs: accounts.len(),
            savings,
            timeline,
            first_failure: FirstFailures::of(&runs),
            limits,
            misses,
            flaky: costly_tests(accounts.iter().flat_map(|job| &job.flaky).chain(&run_again)),
            order_dependent: costly_tests(accounts.iter().flat_map(|job| &job.order_dependent)),
            slow: costly_tests(accounts.iter().flat_map(|job| &job.slowest)),
            kept_all: costly_causes(&accounts),
        }
    }
}
