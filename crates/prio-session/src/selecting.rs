//! Hands `decide` its traces and changes, and says so where there is nothing to go by.

use std::collections::HashMap;
use std::sync::Arc;

use prio_impact::{
    Candidate, Changes, Decisions, DecodeError, Edit, KeepAll, Selection, Traces, decide,
};
use prio_repo::{
    ProjectRules, UnknownChange, UnusableCoverage, WorkTree, Workspace, traces_of_coverage,
};
use prio_store::Snapshot;
use prio_suite::{Listing, TestId};

use crate::evidence::MeasuredAs;

/// Why no test can be left out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoEvidence {
    #[error("{0}, and the next traced run replaces them")]
    UnreadableTraces(DecodeError),
    #[error("these tests have no traces yet; {how_to_trace}")]
    NotTracedYet { how_to_trace: &'static str },
    #[error("prio cannot trace the tests of {runner}")]
    CannotTrace { runner: &'static str },
    #[error("these tests have neither traces nor coverage; `prio run --coverage` takes both")]
    NeitherTracesNorCoverage,
    #[error("the compiled classes are older than `{0}`; compile them, or use `prio run --select`")]
    StaleClasses(String),
    #[error("the change is not known, as {0}")]
    UnknownChange(#[from] UnknownChange),
    #[error("coverage vouches for nothing, as {0}")]
    UnusableCoverage(UnusableCoverage),
}

impl NoEvidence {
    /// For a suite of the runner that has this name or scope.
    pub(crate) fn no_traces(runner: &str) -> Self {
        let Some(runner) = prio_runners::of_scope(runner) else {
            return Self::NeitherTracesNorCoverage;
        };
        match runner.description().advice.how_to_trace {
            Some(how_to_trace) => Self::NotTracedYet { how_to_trace },
            None => Self::CannotTrace { runner: runner.name() },
        }
    }
}

/// A decision, and what it was made for.
pub(crate) struct Decided {
    changes: Changes,
    pub(crate) decisions: Decisions,
}

/// What traces are compared with.
pub(crate) struct Today<'a> {
    workspace: &'a Workspace<'a>,
    tree: WorkTree<'a>,
    rules: ProjectRules<'a>,
    listing: Option<&'a Listing>,
    /// Edits that count as a change whatever the traces hold for.
    more_edits: Vec<Edit>,
}

impl<'a> Today<'a> {
    pub(crate) fn read(
        workspace: &'a Workspace<'a>,
        rules: ProjectRules<'a>,
        listing: Option<&'a Listing>,
        more_edits: Vec<Edit>,
    ) -> Self {
        Self { workspace, tree: workspace.tree(), rules, listing, more_edits }
    }

    /// `earlier` was decided before the runner collected its tests. It stands, unless collecting
    /// has changed a file or the environment.
    pub(crate) fn decide(&self, traces: &Traces, earlier: Option<Decided>) -> Decided {
        let environment = self.listing.and_then(|listing| listing.environment.as_ref());
        let settings = environment.map(|environment| &environment.settings);
        let mut changes = traces.changes(&self.tree, settings, &self.rules);
        changes.add_edits(&self.more_edits, traces, &self.tree, &self.rules);
        match earlier {
            Some(earlier) if earlier.changes == changes => earlier,
            _ => Decided { decisions: decide(traces, &changes, &self.rules), changes },
        }
    }

    /// Each snapshot becomes the traces of the tests that it is the newest of.
    pub(crate) fn select_by_coverage(
        &self,
        snapshots: &[Snapshot],
        tests: &[TestId],
        candidates: &[Candidate<'_>],
        measured: &[Option<MeasuredAs<'_>>],
    ) -> Selection {
        let mut selection = Selection::untraced(candidates, &self.rules);
        for (number, snapshot) in snapshots.iter().enumerate() {
            let mut positions = Vec::new();
            let mut part = Vec::new();
            let mut test_files = HashMap::new();
            for (test, measured) in measured.iter().enumerate() {
                if let Some(MeasuredAs { snapshot, id }) = *measured
                    && snapshot == number
                {
                    positions.push(test);
                    part.push(Candidate { traced_as: id, ..candidates[test] });
                    if let Some(file) = &tests[test].file {
                        test_files.insert(id, file.as_str());
                    }
                }
            }
            if part.is_empty() {
                continue;
            }
            match traces_of_coverage(self.workspace, snapshot, &test_files, &self.tree, &self.rules)
            {
                Ok(traces) => {
                    let decisions = self.decide(&traces, None).decisions;
                    selection.add_part(decisions.for_tests(&part, &self.rules), &positions);
                }
                Err(cause) => {
                    let cause = Arc::new(NoEvidence::UnusableCoverage(cause));
                    selection.keep_all_because(KeepAll::NoEvidence(cause));
                }
            }
        }
        selection
    }
}
