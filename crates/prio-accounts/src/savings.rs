//! The time of the jobs, against that of the plain command.

use serde::Serialize;

use crate::account::Account;
use crate::calibration::Calibration;

/// Sums over jobs, in seconds on the clock. Shards that ran at once each count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Savings {
    /// What the jobs took, as measured.
    pub taken: f64,
    /// What the plain command would have taken: an estimate, as are `net`, `spared` and `tracing`.
    pub plain: f64,
    /// The difference, which is `spared` less `tracing`, `confirming` and `own`.
    pub net: f64,
    /// The time of the tests that were left out, or that an earlier failure made needless.
    pub spared: f64,
    /// What tracing added to the tests that ran.
    pub tracing: f64,
    /// What further starts of the command took.
    pub confirming: f64,
    /// What prio itself took.
    pub own: f64,
    /// Whether some suite has no whole run without traces, so that the cost of tracing is assumed.
    pub assumes_tracing: bool,
}

impl Savings {
    pub(crate) fn add(&mut self, job: &Account, calibration: &Calibration) {
        let spared = calibration.without_tracing(job, spared(job, calibration));
        let untraced = calibration.without_tracing(job, job.times.runner);
        self.taken += job.times.total();
        self.plain += untraced + spared;
        self.net = self.plain - self.taken;
        self.spared += spared;
        self.tracing += job.times.runner - untraced;
        self.confirming += job.times.confirming;
        self.own += job.times.own;
        self.assumes_tracing |= calibration.assumes_tracing(job);
    }
}

/// A command that stops at its first failure would not have come to every test without prio either.
fn spared(job: &Account, calibration: &Calibration) -> f64 {
    if !job.stopped_early {
        return calibration.on_the_clock(job, job.left_out);
    }
    job.first_failure.map_or(0.0, |first| first.in_own_order - first.seconds)
}
