//! Reads all that a plan needs, once. What follows does no I/O.

use prio_core::History;
use prio_store::Store;
use prio_suite::{Findings, Pair, SetupCosts};

use crate::{Error, PlanOptions, Repository, Survey, Tests, Wanted};

/// What git, the store and the config say about a suite.
pub(crate) struct Gathered {
    pub(crate) survey: Survey,
    pub(crate) setup_costs: SetupCosts,
    pub(crate) pairs: Vec<Pair>,
    /// The past runs, which only `--catch` reads.
    pub(crate) history: History,
}

impl Repository {
    pub(crate) fn gather(
        &self,
        store: &Store,
        scope: &str,
        tests: Tests<'_>,
        options: &PlanOptions<'_>,
        findings: Option<&Findings>,
    ) -> Result<Gathered, Error> {
        let wanted = Wanted {
            since: options.since,
            order: true,
            selection: options.selector.is_some(),
            coverage: !options.is_by_risk(),
            findings,
        };
        let history = options.catch.map(|_| self.history(store, scope)).transpose()?;
        Ok(Gathered {
            survey: self.survey(store, scope, tests, wanted)?,
            setup_costs: store.setup_costs(scope)?,
            pairs: store.pairs(scope)?,
            history: history.unwrap_or_default(),
        })
    }
}
