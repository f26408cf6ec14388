//! Which of a suite's tests today's files reach, by its traces or else by its coverage.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;

use prio_core::{Change, Coverage, Evidence, Level, Matrix, Weights};
use prio_impact::{Candidate, Decisions, Edit, KeepAll, Selection, Traces, decide};
use prio_store::Snapshot;
use prio_suite::{Environment, TestId};

use super::{Policy, WorkTree};
use crate::{Config, Repository};

/// What a selection asks.
pub(crate) struct Question<'a> {
    pub(crate) tree: &'a WorkTree<'a>,
    pub(crate) policy: &'a Policy<'a>,
    pub(crate) environment: Option<&'a Environment>,
    /// Edits that count as a change whatever the traces hold for.
    pub(crate) since: &'a [Edit],
}

impl Question<'_> {
    pub(crate) fn ask(&self, traces: &Traces) -> Decisions {
        let settings = self.environment.map(|environment| &environment.settings);
        let mut changes = traces.changes(self.tree, settings, self.policy);
        changes.add_edits(self.since, traces, self.tree, self.policy);
        decide(traces, &changes, self.policy)
    }

    /// `measured` has each test's snapshot and its id there.
    pub(crate) fn ask_coverage(
        &self,
        repository: &Repository,
        snapshots: &[Snapshot],
        tests: &[TestId],
        candidates: &[Candidate<'_>],
        measured: &[Option<(usize, &str)>],
    ) -> Selection {
        let mut all = Selection::untraced(candidates, self.policy);
        for (number, snapshot) in snapshots.iter().enumerate() {
            let mut positions = Vec::new();
            let mut part = Vec::new();
            let mut by_id = HashMap::new();
            for (test, measured) in measured.iter().enumerate() {
                if let Some((measured_in, id)) = *measured
                    && measured_in == number
                {
                    positions.push(test);
                    part.push(Candidate { traced_as: id, ..candidates[test] });
                    by_id.insert(id, &tests[test]);
                }
            }
            if part.is_empty() {
                continue;
            }
            match repository.traces_of(snapshot, &by_id, self.tree, self.policy) {
                Ok(traces) => {
                    all.add_part(self.ask(&traces).for_tests(&part, self.policy), &positions);
                }
                Err(cause) => {
                    let cause = format!("coverage vouches for nothing, as {cause}");
                    all.keep_all_because(KeepAll::NoEvidence(no_evidence(cause)));
                }
            }
        }
        all
    }
}

pub(crate) fn no_evidence(cause: String) -> Arc<dyn Error + Send + Sync> {
    Box::<dyn Error + Send + Sync>::from(cause).into()
}

/// `evidence` with the reached places as the functions that tests cover. Those near the change
/// count as changed, or all of them if none is near.
pub(crate) fn add_places(evidence: Evidence, selection: &Selection, config: &Config) -> Evidence {
    let places = selection.places();
    let rows = (0..evidence.test_count()).map(|test| selection.places_of(test).iter().copied());
    let coverage = Coverage::new(Matrix::from_rows(places.len(), rows).expect("all were counted"));
    let only_near = places.iter().any(|place| place.is_near);
    let changed = (0..places.len()).filter(|&place| places[place].is_near || !only_near);
    let criticality = Weights::new(places.iter().map(|place| config.criticality(&place.path)));
    (evidence.with_coverage(Level::Function, coverage).expect("each test has a row"))
        .with_criticality(criticality.expect("the weights were checked"))
        .with_change(Change::new(changed.collect()))
}
