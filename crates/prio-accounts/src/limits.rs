//! What each selection or budget saves and misses, and whether it pays.

use std::collections::BTreeMap;

use prio_core::{Costs, Faults, MAX_AMOUNT, Matrix, Subset};
use prio_costmodels::{Assessment, Price, Prices, selection};
use serde::Serialize;

use crate::account::{Account, Trial};
use crate::calibration::Calibration;
use crate::runs::Run;

/// The normal quantile for an interval of 95%.
const Z: f64 = 1.959_964;

/// What the runs show of one set of limits. Where `--shadow` has tried it, only those runs count
/// for `left_out` and the verdict, since only they show the misses.
#[derive(Debug, Clone, Serialize)]
pub struct LimitFindings {
    /// Its flags.
    pub flags: String,
    /// Whether the start of each run's order stands in for its plan.
    pub is_estimate: bool,
    /// In how many runs it applied.
    pub applied_runs: usize,
    /// In how many `--shadow` tried it.
    pub shadow_runs: usize,
    /// The share of the tests' time that it leaves out.
    pub left_out: f64,
    /// Of the red runs under `--shadow`, those that it would have made green.
    pub missed_runs: Rate,
    /// How many tests failed in those runs.
    pub failures: usize,
    /// How many of them it would have left out.
    pub missed_failures: usize,
    /// The 2002 model of selection, with each missed run as one fault.
    #[serde(skip)]
    pub assessment: Assessment,
}

/// So many out of so many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Rate {
    /// How often it happened.
    pub count: usize,
    /// How often it could have.
    pub out_of: usize,
    /// Wilson's 95% interval for the share, if it could have at all.
    pub interval: Option<[f64; 2]>,
}

impl Rate {
    fn new(count: usize, out_of: usize) -> Self {
        if out_of == 0 {
            return Self::default();
        }
        let hits = count as f64;
        let trials = out_of as f64;
        let centre = (hits + Z * Z / 2.0) / (trials + Z * Z);
        let spread = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt() / (trials + Z * Z);
        let interval = [(centre - spread).max(0.0), (centre + spread).min(1.0)];
        Self { count, out_of, interval: Some(interval) }
    }
}

/// A run in which some limits would have left out a test that failed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Miss {
    /// Their flags.
    pub flags: String,
    /// When the run started, in milliseconds since the Unix epoch.
    pub time: i64,
    /// Its commit.
    pub commit: Option<String>,
    /// How many such tests there are.
    pub count: usize,
    /// The first few.
    pub tests: Vec<String>,
    /// Whether no other test failed, so that the run would have been green.
    pub would_be_green: bool,
}

/// One set of limits in one run.
#[derive(Default)]
struct RunTrial<'a> {
    jobs: Vec<(&'a Account, &'a Trial)>,
}

/// Each set of limits by its flags, and the misses, newest first.
pub(crate) fn findings(
    runs: &[Run],
    calibration: &Calibration,
    prices: &Prices,
) -> (Vec<LimitFindings>, Vec<Miss>) {
    let mut by_flags: BTreeMap<(bool, &str), Vec<RunTrial>> = BTreeMap::new();
    let mut misses = Vec::new();
    for run in runs {
        for (key, trial) in trials_of(run) {
            if !trial.is_estimate() {
                misses.extend(trial.miss());
            }
            by_flags.entry(key).or_default().push(trial);
        }
    }
    misses.reverse();
    let limits = by_flags.values().map(|trials| LimitFindings::new(trials, calibration, prices));
    (limits.collect(), misses)
}

/// By whether each is an estimate, and by its flags.
fn trials_of<'a>(run: &Run<'a>) -> BTreeMap<(bool, &'a str), RunTrial<'a>> {
    let mut trials: BTreeMap<(bool, &str), RunTrial> = BTreeMap::new();
    for &job in &run.jobs {
        for trial in &job.trials {
            trials.entry((trial.is_estimate, &trial.flags)).or_default().jobs.push((job, trial));
        }
    }
    trials
}

impl LimitFindings {
    /// There is at least one of `trials`.
    fn new(trials: &[RunTrial], calibration: &Calibration, prices: &Prices) -> Self {
        let (shadow, applied): (Vec<&RunTrial>, Vec<&RunTrial>) =
            trials.iter().partition(|trial| trial.is_shadow());
        let evidence = if shadow.is_empty() { &applied } else { &shadow };
        let mut left_out = 0.0;
        let mut whole = 0.0;
        for (job, trial) in evidence.iter().flat_map(|trial| &trial.jobs) {
            left_out += trial.left_out.seconds;
            whole += job.ran.seconds + job.left_out.seconds;
        }
        let red_runs = shadow.iter().filter(|trial| trial.failures() > 0).count();
        let missed_runs = shadow.iter().filter(|trial| trial.would_be_green()).count();
        Self {
            flags: trials[0].first().flags.clone(),
            is_estimate: trials[0].is_estimate(),
            applied_runs: applied.len(),
            shadow_runs: shadow.len(),
            left_out: if whole > 0.0 { (left_out / whole).min(1.0) } else { 0.0 },
            missed_runs: Rate::new(missed_runs, red_runs),
            failures: shadow.iter().map(|trial| trial.failures()).sum(),
            missed_failures: shadow.iter().map(|trial| trial.missed()).sum(),
            assessment: evidence.iter().map(|trial| trial.assess(calibration, prices)).sum(),
        }
    }

    /// The price of a missed fault up to which it pays, if its misses are as frequent as their
    /// interval allows.
    pub fn cautious_break_even(&self) -> Option<f64> {
        let [_, highest] = self.missed_runs.interval?;
        let saved = self.assessment.savings_ignoring_faults();
        if saved > 0.0 { Some(saved / (highest * self.missed_runs.out_of as f64)) } else { None }
    }
}

impl RunTrial<'_> {
    fn first(&self) -> &Trial {
        self.jobs[0].1
    }

    fn is_shadow(&self) -> bool {
        self.first().is_shadow
    }

    fn is_estimate(&self) -> bool {
        self.first().is_estimate
    }

    fn failures(&self) -> usize {
        self.jobs.iter().map(|(_, trial)| trial.failures).sum()
    }

    fn missed(&self) -> usize {
        self.jobs.iter().map(|(_, trial)| trial.missed).sum()
    }

    /// A failure that one shard catches makes the whole run red.
    fn would_be_green(&self) -> bool {
        self.failures() > 0 && self.missed() >= self.failures()
    }

    fn miss(&self) -> Option<Miss> {
        if self.missed() == 0 {
            return None;
        }
        let (job, _) = self.jobs[0];
        let tests = self.jobs.iter().flat_map(|(_, trial)| &trial.missed_tests);
        Some(Miss {
            flags: self.first().flags.clone(),
            time: job.time,
            commit: job.commit.clone(),
            count: self.missed(),
            tests: tests.take(Account::TESTS_NAMED).cloned().collect(),
            would_be_green: self.would_be_green(),
        })
    }

    /// The model sees a suite of two tests: all that is kept, and all that is left out. So the
    /// prices for each test are added to their costs and to the fixed prices.
    fn assess(&self, calibration: &Calibration, prices: &Prices) -> Assessment {
        let mut kept = 0.0;
        let mut left_out = 0.0;
        let mut analysis = prices.fixed_analysis.get();
        let mut selecting = prices.fixed_selection.get();
        for &(job, trial) in &self.jobs {
            let tests = (job.ran.count + job.left_out.count) as f64;
            let not_run = calibration.on_the_clock(job, trial.left_out);
            let mut run = job.times.runner;
            if trial.is_shadow {
                run = (run - not_run).max(0.0);
            }
            let untraced = calibration.without_tracing(job, run);
            kept += untraced;
            left_out += calibration.without_tracing(job, not_run)
                + prices.checking.get() * trial.left_out.count as f64;
            analysis += run - untraced + prices.analysis.get() * tests;
            selecting += job.times.own + job.times.confirming + prices.selection.get() * tests;
        }
        let mut folded = Prices::default();
        folded.fault = prices.fault;
        folded.fixed_analysis = price(analysis);
        folded.fixed_selection = price(selecting);

        let costs = Costs::new([kept, left_out].map(|cost| price(cost).get()));
        let detected = if self.would_be_green() { vec![0] } else { Vec::new() };
        let detections = Matrix::from_rows(detected.len(), [Vec::new(), detected]);
        let faults = Faults::equally_severe(detections.expect("the fault has a column"));
        let first_only = Subset::from_fn(2, |test| test == 0);
        selection(&costs.expect("a price is a cost"), &faults, &first_only, &folded)
    }
}

fn price(amount: f64) -> Price {
    Price::new(amount.min(MAX_AMOUNT)).unwrap_or_default()
}
