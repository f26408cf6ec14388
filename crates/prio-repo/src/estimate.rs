//! What selection would have saved on past commits. Today's traces and costs stand in for those of
//! each commit, so nothing is checked out and no test runs.

use prio_core::{Costs, Subset};
use prio_impact::{Candidate, Changes, KeepAll, Past, Reason, decide_each};
use prio_store::Store;

use crate::traces::{self, WorkTree, edits_of};
use crate::{Error, Repository};

/// Selection on a repository's last commits.
#[derive(Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// What each of today's tests costs.
    pub costs: Costs,
    /// The commits, newest first.
    pub commits: Vec<EstimatedCommit>,
    /// What prio itself took in the traced run, in seconds.
    pub own_seconds: f64,
    /// How many tests have no trace, and so count as always selected.
    pub untraced: usize,
}

/// Selection on one commit.
#[derive(Debug)]
#[non_exhaustive]
pub struct EstimatedCommit {
    /// Its full name.
    pub commit: String,
    /// The first line of its message.
    pub subject: String,
    /// The tests that would have run.
    pub selected: Subset,
    /// Why that is all of them, if it is.
    pub everything: Vec<String>,
}

impl Repository {
    /// Selection on the last `count` commits of this branch.
    pub fn estimate(&self, store: &Store, scope: &str, count: usize) -> Result<Estimate, Error> {
        let advice = "take them with `prio run --select -- COMMAND`, or for Rust with `--coverage`";
        let traces = match traces::load(store, scope, None)? {
            Some(traces) => traces.map_err(|cause| cause.to_string()),
            None => Err("there are no traces of this suite".into()),
        };
        let traces = traces.map_err(|cause| Error::Mismatch(format!("{cause}\n  {advice}")))?;
        let git = self.git();
        let policy = self.policy(store.path())?;
        let unknown =
            |cause| Error::Mismatch(format!("the last commits are not known, as {cause}"));
        let commits = git.last_commits(count).map_err(unknown)?;
        if commits.is_empty() {
            return Err(unknown(
                "this clone has only one; fetch more with `git fetch --deepen 50`".into(),
            ));
        }
        let mut summary = store.summary(scope, &self.branches(), None)?;
        summary.forget_deleted(|file| self.root().join(file).exists());
        let evidence = summary.memory.evidence(summary.current.iter().map(|&test| Some(test)));
        // A test that is always skipped has no trace and no cost of its own.
        let mut tests = Vec::new();
        for &test in &summary.current {
            let past = if summary.skipped_last(test) { Past::NeverRuns } else { Past::Passed };
            tests.push(Candidate::new(&summary.tests[test], past));
        }

        let tree = WorkTree::new(self, &policy);
        // The traces go by what is installed, which no commit shows.
        let locks =
            prio_runners::of_scope(scope).map_or(&[][..], |runner| runner.description().lock_files);
        let is_lock =
            |path: &&String| path.rsplit('/').next().is_some_and(|it| locks.contains(&it));
        let mut all_changes = Vec::new();
        for [commit, parent, _] in &commits {
            let changed = git.edits_between(parent, commit).map_err(unknown)?;
            let edits =
                edits_of(git, &changed, (parent, Some(commit)), &policy).map_err(unknown)?;
            let changes = all_changes.push_mut(Changes::default());
            changes.add_edits(&edits, &traces, &tree, &policy);
            if let Some(lock) = changed.iter().map(|edit| &edit.path).find(is_lock) {
                changes.add_lock_file(lock);
            }
        }
        let mut estimate = Estimate {
            costs: evidence.costs().clone(),
            commits: Vec::new(),
            own_seconds: traces.own_seconds,
            untraced: 0,
        };
        let all_decisions = decide_each(&traces, &all_changes, &policy);
        for ([commit, _, subject], decisions) in commits.into_iter().zip(all_decisions) {
            let selection = decisions.for_tests(&tests, &policy);
            let untraced = (0..tests.len()).filter(|&test| {
                tests[test].past != Past::NeverRuns
                    && matches!(selection.reason_by_trace(test), Reason::Untraced)
            });
            estimate.untraced = untraced.count();
            estimate.commits.push(EstimatedCommit {
                commit,
                subject,
                selected: Subset::from_fn(tests.len(), |test| selection.keeps(test)),
                everything: selection.keeps_all().iter().map(KeepAll::to_string).collect(),
            });
        }
        Ok(estimate)
    }
}
