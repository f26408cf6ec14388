//! What is kept of one suite's run.

use prio_impact::Observed;
use prio_repo::{WorkTree, Workspace};
use prio_store::{Batch, Store};
use prio_suite::SetupCosts;

/// One suite's run, ready to be kept.
pub(crate) struct SuiteRecord {
    pub(crate) scope: String,
    pub(crate) batch: Batch,
    /// That of its plan, by which `prio record` tells that shards belong together.
    pub(crate) fingerprint: String,
    /// What tells it from the other suites that the shards of its run hand in. `None` if the runner
    /// listed no tests.
    pub(crate) key: Option<String>,
    pub(crate) has_failed_test: bool,
    pub(crate) setup_costs: SetupCosts,
    /// Whether a tracer made its tests and set-ups take much longer.
    pub(crate) is_slowed: bool,
    pub(crate) observed: Option<Observed>,
    /// What prio itself has taken for this suite so far.
    pub(crate) own_seconds: f64,
    /// What the runner took, if this was its one whole and green run.
    pub(crate) whole_seconds: Option<f64>,
}

impl SuiteRecord {
    pub(super) fn has_results(&self) -> bool {
        self.batch.history.runs.iter().any(|run| !run.results.is_empty())
    }

    /// A set-up that a tracer has slowed keeps the time that `known` has for it.
    pub(super) fn forget_slowed_setups(&mut self, known: &Store) {
        if self.is_slowed {
            let known = known.setup_costs(&self.scope).unwrap_or_default();
            self.setup_costs.retain(|setup, _| !known.contains_key(setup));
        }
    }
}

/// What the traces of a run hold for.
pub(crate) struct FilesAfterRun<'a> {
    pub(crate) workspace: &'a Workspace<'a>,
    /// `None` if no suite was traced.
    pub(crate) tree: Option<WorkTree<'a>>,
}
