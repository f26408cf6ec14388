//! How long the red runs kept people waiting.

use serde::Serialize;

use crate::account::FirstFailure;
use crate::runs::Run;

/// The test time up to a run's first failure, in whichever shard has it soonest.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FirstFailures {
    /// Each red run's, oldest first.
    pub runs: Vec<FirstFailure>,
    /// The median.
    pub median: FirstFailure,
    /// The mean.
    pub mean: FirstFailure,
}

impl FirstFailures {
    /// `None` if no test has failed.
    pub(crate) fn of(runs: &[Run]) -> Option<Self> {
        let mut firsts = Vec::new();
        for run in runs {
            firsts.extend(run.jobs.iter().filter_map(|job| job.first_failure).reduce(soonest));
        }
        if firsts.is_empty() {
            return None;
        }
        let mut seconds: Vec<f64> = firsts.iter().map(|first| first.seconds).collect();
        let mut in_own_order: Vec<f64> = firsts.iter().map(|first| first.in_own_order).collect();
        Some(Self {
            runs: firsts,
            mean: FirstFailure { seconds: mean(&seconds), in_own_order: mean(&in_own_order) },
            median: FirstFailure {
                seconds: median(&mut seconds),
                in_own_order: median(&mut in_own_order),
            },
        })
    }
}

fn soonest(one: FirstFailure, other: FirstFailure) -> FirstFailure {
    FirstFailure {
        seconds: one.seconds.min(other.seconds),
        in_own_order: one.in_own_order.min(other.in_own_order),
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
