//! Turns the time of tests into time on the clock, by what a team's own runs have shown.

use std::collections::HashMap;

use crate::account::{Account, Tests};
use crate::runs::Run;

/// What tracing is taken to add to the runner's time, until that is measured.
pub const USUAL_TRACING: f64 = 0.2;
/// Two whole runs are compared if their numbers of tests differ by no more than this share.
const ALIKE: f64 = 0.02;
/// One run's time is noisy, so one without traces is compared with so many on either side.
const NEIGHBOURS: usize = 5;

/// The constants of each suite.
pub(crate) struct Calibration<'a> {
    suites: HashMap<&'a [String], Constants>,
}

#[derive(Default)]
struct Constants {
    /// What tracing adds, as a share of the time without it.
    tracing: Option<f64>,
    /// What the runner takes for each test beyond that test's own time, with tracing and without.
    traced_overhead: f64,
    plain_overhead: f64,
}

impl<'a> Calibration<'a> {
    pub(crate) fn new(runs: &[Run<'a>]) -> Self {
        let mut by_suite: HashMap<&[String], Vec<&Run>> = HashMap::new();
        for run in runs {
            by_suite.entry(&run.first().scopes).or_default().push(run);
        }
        let mut suites = HashMap::new();
        for (scopes, runs) in by_suite {
            let mut traced = Vec::new();
            let mut plain = Vec::new();
            for &job in runs.iter().flat_map(|run| &run.jobs) {
                if job.is_traced { traced.push(job) } else { plain.push(job) }
            }
            let constants = Constants {
                tracing: cost_of_tracing(&runs),
                traced_overhead: overhead_per_test(&traced),
                plain_overhead: overhead_per_test(&plain),
            };
            suites.insert(scopes, constants);
        }
        Self { suites }
    }

    fn of(&self, job: &Account) -> &Constants {
        &self.suites[job.scopes.as_slice()]
    }

    /// Whether the cost of tracing `job` is assumed.
    pub(crate) fn assumes_tracing(&self, job: &Account) -> bool {
        job.is_traced && self.of(job).tracing.is_none()
    }

    /// What so many `seconds` of the runner's in `job` would be under the plain command.
    pub(crate) fn without_tracing(&self, job: &Account, seconds: f64) -> f64 {
        if !job.is_traced {
            return seconds;
        }
        seconds / (1.0 + self.of(job).tracing.unwrap_or(USUAL_TRACING))
    }

    /// What `tests` add to the time of the runner in `job`.
    pub(crate) fn on_the_clock(&self, job: &Account, tests: Tests) -> f64 {
        let constants = self.of(job);
        let overhead =
            if job.is_traced { constants.traced_overhead } else { constants.plain_overhead };
        tests.seconds / workers(job) + overhead * tests.count as f64
    }
}

/// Suites that run side by side are more workers than each one lists.
fn workers(job: &Account) -> f64 {
    let at_least = job.ran.seconds / job.times.runner.max(f64::MIN_POSITIVE);
    at_least.min(job.ran.count as f64).max(job.workers as f64).max(1.0)
}

/// The slope of the line through the time outside the tests, against their number.
fn overhead_per_test(jobs: &[&Account]) -> f64 {
    let mut points = Vec::new();
    // A failure's report takes time of its own, and a few tests do not keep all workers busy.
    for job in jobs.iter().filter(|job| !job.is_red && job.workers <= 1) {
        points.push((job.ran.count as f64, job.times.runner - job.ran.seconds / workers(job)));
    }
    let count = points.len().max(1) as f64;
    let mean_tests = points.iter().map(|point| point.0).sum::<f64>() / count;
    let mut covariance = 0.0;
    let mut variance = 0.0;
    for (tests, outside) in points {
        covariance += (tests - mean_tests) * outside / count;
        variance += (tests - mean_tests).powi(2) / count;
    }
    // Runs of much the same size say nothing of the slope.
    if variance.sqrt() <= 0.25 * mean_tests { 0.0 } else { (covariance / variance).max(0.0) }
}

/// Sets each whole, green run without traces against the mean of those around it that have them.
fn cost_of_tracing(runs: &[&Run]) -> Option<f64> {
    let whole = runs.iter().copied().filter(|run| is_whole_and_green(run));
    let (traced, plain): (Vec<&Run>, Vec<&Run>) = whole.partition(|run| run.first().is_traced);
    let mut traced_seconds = 0.0;
    let mut plain_seconds = 0.0;
    for run in plain {
        let after = traced.partition_point(|other| other.first().time < run.first().time);
        let around =
            &traced[after.saturating_sub(NEIGHBOURS)..traced.len().min(after + NEIGHBOURS)];
        let alike = Vec::from_iter(around.iter().filter(|other| are_alike(run, other)));
        if !alike.is_empty() {
            let seconds: f64 = alike.iter().map(|other| other.sum(|job| job.times.runner)).sum();
            traced_seconds += seconds / alike.len() as f64;
            plain_seconds += run.sum(|job| job.times.runner);
        }
    }
    if plain_seconds > 0.0 { Some((traced_seconds / plain_seconds - 1.0).max(0.0)) } else { None }
}

fn is_whole_and_green(run: &Run) -> bool {
    run.jobs.len() == run.first().shards.max(1)
        && run.jobs.iter().all(|job| !job.is_red && !job.stopped_early && job.left_out.count == 0)
}

fn are_alike(one: &Run, other: &Run) -> bool {
    let tests = one.sum(|job| job.ran.count as f64);
    let difference = (other.sum(|job| job.ran.count as f64) - tests).abs();
    one.jobs.len() == other.jobs.len()
        && one.first().workers == other.first().workers
        && difference <= ALIKE * tests
}
