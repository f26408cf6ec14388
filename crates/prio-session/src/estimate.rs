//! What selection would have saved on past commits. Today's traces and costs stand in for those of
//! each commit, so nothing is checked out and no test runs.

use std::collections::BTreeMap;

use prio_core::{Costs, Subset};
use prio_impact::{
    Candidate, Cause, Changes, Edit, KeepAll, Past, Reason, Selection, Traces, decide_each,
};
use prio_repo::{Commit, CommitEdits, StoredTraces, last_commits};
use prio_suite::Findings;

use crate::error::Error;
use crate::known::KnownTests;
use crate::stored_suite::{StoredSuite, Tests};

/// Selection on a repository's last commits.
#[derive(Debug)]
pub struct Estimate {
    /// What each of today's tests costs.
    pub costs: Costs,
    /// The commits, newest first.
    pub commits: Vec<EstimatedCommit>,
    /// What prio itself took in the traced run, in seconds.
    pub own_seconds: f64,
    /// What tracing adds to the tests' time, as a share of it, if that has been measured.
    pub cost_of_tracing: Option<f64>,
    /// The causes of keeping tests, with the seconds that they cost in all these commits, dearest first.
    pub causes: Vec<(Cause, f64)>,
    /// How many tests have no trace, and so count as always selected.
    pub untraced: usize,
}

/// Selection on one commit.
#[derive(Debug)]
pub struct EstimatedCommit {
    /// The commit.
    pub commit: Commit,
    /// The tests that would have run.
    pub selected: Subset,
    /// Those of them that `--select=direct` would have run.
    pub direct: Subset,
    /// Why that is all of them, if it is.
    pub keeps_all: Vec<KeepAll>,
}

/// Selection on the last `count` commits of this branch.
pub fn estimate(suite: StoredSuite, count: usize) -> Result<Estimate, Error> {
    let traces = match StoredTraces::load(suite.workspace, suite.store, suite.scope, None, None)? {
        StoredTraces::Found(traces) => traces,
        StoredTraces::Missing => return Err(Error::NoTraces),
        StoredTraces::Unreadable(cause) => return Err(Error::UnreadableTraces(cause)),
    };
    let rules = suite.workspace.rules()?;
    let tree = suite.workspace.tree();
    let mut commits = Vec::new();
    let mut all_changes = Vec::new();
    for read in
        last_commits(suite.workspace.repo(), count, &rules).map_err(Error::UnknownCommits)?
    {
        let CommitEdits { commit, edits } = read.map_err(Error::UnknownCommits)?;
        let mut changes = Changes::default();
        changes.add_edits(&edits, &traces, &tree, &rules);
        // The traces go by what is installed, which no commit shows.
        if let Some(edit) = edits.iter().find(|edit| changes_packages(edit, &traces, suite.scope)) {
            changes.add_lock_file(&edit.path);
        }
        commits.push(commit);
        all_changes.push(changes);
    }
    if commits.is_empty() {
        return Err(Error::OnlyOneCommit);
    }

    let tests = KnownTests::load(suite, Tests::Stored, &[])?;
    let candidates = as_on_a_past_commit(&tests);
    let mut estimate = Estimate {
        costs: tests.evidence().costs().clone(),
        commits: Vec::new(),
        own_seconds: traces.own_seconds,
        cost_of_tracing: suite.store.cost_of_tracing(suite.scope)?,
        causes: Vec::new(),
        untraced: 0,
    };
    let mut causes = BTreeMap::new();
    for (commit, decisions) in commits.into_iter().zip(decide_each(&traces, &all_changes, &rules)) {
        let selection = decisions.for_tests(&candidates, &rules);
        estimate.untraced = count_untraced(&selection, &candidates);
        add_causes(&mut causes, &selection, &estimate.costs);
        estimate.commits.push(EstimatedCommit {
            commit,
            selected: Subset::from_fn(candidates.len(), |test| selection.keeps(test)),
            direct: Subset::from_fn(candidates.len(), |test| {
                selection.keeps(test) && !selection.keeps_for_exposure(test)
            }),
            keeps_all: selection.keeps_all().to_vec(),
        });
    }
    estimate.causes = Vec::from_iter(causes);
    estimate.causes.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    Ok(estimate)
}

/// A test with several causes costs each a part of its time, since to remove one saves nothing yet.
fn add_causes(seconds: &mut BTreeMap<Cause, f64>, selection: &Selection, costs: &Costs) {
    for (test, cost) in costs.iter().enumerate() {
        let causes = selection.causes_of(test);
        let part = cost / causes.len() as f64;
        for cause in causes {
            *seconds.entry(cause).or_default() += part;
        }
    }
}

/// Whether `edit` is to a lock file, and concerns a package that the tests may load.
fn changes_packages(edit: &Edit, traces: &Traces, scope: &str) -> bool {
    let Some(runner) = prio_runners::of_scope(scope) else { return false };
    runner.changes_packages(edit, traces)
}

/// Today's failures say nothing of then. A test that is always skipped has no trace, and no cost
/// of its own.
fn as_on_a_past_commit(tests: &KnownTests) -> Vec<Candidate<'_>> {
    let mut candidates = tests.candidates(&Findings::default());
    for (candidate, was_skipped) in candidates.iter_mut().zip(tests.skipped_last()) {
        candidate.past = if was_skipped { Past::NeverRuns } else { Past::Passed };
    }
    candidates
}

fn count_untraced(selection: &Selection, candidates: &[Candidate]) -> usize {
    let mut count = 0;
    for (test, candidate) in candidates.iter().enumerate() {
        let is_untraced = matches!(selection.reason_by_trace(test), Reason::Untraced);
        if is_untraced && candidate.past != Past::NeverRuns {
            count += 1;
        }
    }
    count
}
