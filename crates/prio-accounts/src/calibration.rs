//! Turns the time of tests into time on the clock, by what a team's own whole runs have taken.

use std::collections::HashMap;

use crate::account::{Account, Tests};
use crate::runs::Run;

/// What tracing is taken to add to the runner's time, until that is measured.
pub const USUAL_TRACING: f64 = 0.2;
/// Two runs are compared if their suites differ in size by no more than this share.
const ALIKE: f64 = 0.02;
/// One run's time is noisy, so a run is compared with so many whole ones on either side.
const NEIGHBOURS: usize = 5;
/// Where little was left out, noise could make a test seem to take any time on the clock.
const MOST_ON_THE_CLOCK: f64 = 3.0;

/// The constants of each suite.
pub(crate) struct Calibration<'a> {
    suites: HashMap<&'a [String], Constants>,
}

struct Constants {
    /// What tracing adds, as a share of the time without it.
    tracing: Option<f64>,
    /// The seconds on the clock that it saves to leave out a second of each worker's tests.
    on_the_clock: f64,
}

impl<'a> Calibration<'a> {
    pub(crate) fn new(runs: &[Run<'a>]) -> Self {
        let mut by_suite: HashMap<&[String], Vec<&Run>> = HashMap::new();
        for run in runs {
            by_suite.entry(&run.first().scopes).or_default().push(run);
        }
        let mut suites = HashMap::new();
        for (scopes, mut runs) in by_suite {
            runs.retain(|run| is_complete_and_green(run));
            let (whole, limited): (Vec<&Run>, Vec<&Run>) =
                runs.iter().partition(|run| run.jobs.iter().all(|job| job.left_out.count == 0));
            let (traced, plain): (Vec<&Run>, Vec<&Run>) =
                whole.iter().partition(|run| run.first().is_traced);
            let constants = Constants {
                tracing: cost_of_tracing(&traced, &plain),
                on_the_clock: saved_on_the_clock(&limited, &traced, &plain),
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
        self.of(job).on_the_clock * tests.seconds / workers(job)
    }
}

/// Suites that run side by side are more workers than each one lists.
fn workers(job: &Account) -> f64 {
    let at_least = job.ran.seconds / job.times.runner.max(f64::MIN_POSITIVE);
    at_least.min(job.ran.count as f64).max(job.workers as f64).max(1.0)
}

/// Sets the whole runs without traces against the `traced` ones around them.
fn cost_of_tracing(traced: &[&Run], plain: &[&Run]) -> Option<f64> {
    let mut traced_seconds = 0.0;
    let mut plain_seconds = 0.0;
    for run in plain {
        if let Some(seconds) = seconds_around(run, traced) {
            traced_seconds += seconds;
            plain_seconds += runner_seconds(run);
        }
    }
    if plain_seconds > 0.0 { Some((traced_seconds / plain_seconds - 1.0).max(0.0)) } else { None }
}

/// Sets the runs that left tests out against the whole ones around them. That takes in what the
/// runner does between tests, and the loading of their files.
fn saved_on_the_clock(limited: &[&Run], traced: &[&Run], plain: &[&Run]) -> f64 {
    let mut saved = 0.0;
    let mut left_out = 0.0;
    for run in limited {
        let whole = if run.first().is_traced { traced } else { plain };
        if let Some(seconds) = seconds_around(run, whole) {
            saved += seconds - runner_seconds(run);
            left_out += run.sum(|job| job.left_out.seconds / workers(job));
        }
    }
    if left_out > 0.0 { (saved / left_out).clamp(0.0, MOST_ON_THE_CLOCK) } else { 1.0 }
}

/// The mean time of those of the `whole` runs that are like `run` and near it.
fn seconds_around(run: &Run, whole: &[&Run]) -> Option<f64> {
    let after = whole.partition_point(|other| other.first().time < run.first().time);
    let around = &whole[after.saturating_sub(NEIGHBOURS)..whole.len().min(after + NEIGHBOURS)];
    let alike = Vec::from_iter(around.iter().filter(|other| are_alike(run, other)));
    if alike.is_empty() {
        return None;
    }
    Some(alike.iter().map(|other| runner_seconds(other)).sum::<f64>() / alike.len() as f64)
}

fn runner_seconds(run: &Run) -> f64 {
    run.sum(|job| job.times.runner)
}

fn is_complete_and_green(run: &Run) -> bool {
    run.jobs.len() == run.first().shards.max(1)
        && run.jobs.iter().all(|job| !job.is_red && !job.stopped_early)
}

fn are_alike(one: &Run, other: &Run) -> bool {
    one.jobs.len() == other.jobs.len()
        && one.first().workers == other.first().workers
        && (size(one) - size(other)).abs() <= ALIKE * size(one)
}

fn size(run: &Run) -> f64 {
    run.sum(|job| (job.ran.count + job.left_out.count) as f64)
}
