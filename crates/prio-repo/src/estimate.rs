//! What selection would have saved on past commits. Today's traces and costs stand in for those of
//! each commit, so nothing is checked out and no test runs.

use prio_core::{Costs, Subset};
use prio_impact::{Graph, Tree, Verdict};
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
        let traces =
            traces::load(store, scope, None)?.unwrap_or(Err("there are no traces of this suite"));
        let traces = traces.map_err(|cause| Error::Mismatch(format!("{cause}\n  {advice}")))?;
        let (git, policy, config) = (self.git(), self.policy(store.path())?, self.config()?);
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
        let tests: Vec<&str> = summary.current.iter().map(|&test| &summary.tests[test]).collect();
        let evidence = summary.memory.evidence(summary.current.iter().map(|&test| Some(test)));
        // A test that is always skipped has no trace and no cost of its own.
        let runs = |test: usize| !summary.skipped_last(summary.current[test]);

        let tree = WorkTree::new(self, &policy);
        // The traces go by what is installed, which no commit shows.
        let locks =
            prio_runners::of_scope(scope).map_or(&[][..], |runner| runner.description().lock_files);
        let is_lock =
            |path: &&String| path.rsplit('/').next().is_some_and(|it| locks.contains(&it));
        let mut differences = Vec::new();
        for [commit, parent, _] in &commits {
            let changed = git.edits_between(parent, commit).map_err(unknown)?;
            let edits =
                edits_of(git, &changed, (parent, Some(commit)), &policy).map_err(unknown)?;
            let lock = changed.iter().map(|edit| &edit.path).find(is_lock).cloned();
            differences.push((traces.differences_in(&edits, tree.files(), &policy), lock));
        }
        let graph = Graph::new(&traces, &[]);
        let mut estimate = Estimate {
            costs: evidence.costs().clone(),
            commits: Vec::new(),
            own_seconds: traces.own_seconds,
            untraced: 0,
        };
        for ([commit, _, subject], (differences, lock)) in commits.into_iter().zip(&differences) {
            let mut impact = graph.impact(&Vec::from_iter(differences), &tests, &policy);
            impact.everything.extend(lock.as_ref().map(|path| format!("`{path}` changed")));
            let is_kept = |test: usize| {
                !impact.everything.is_empty()
                    || runs(test) && impact.verdicts[test] != Verdict::Unreached
                    || config.always_runs(tests[test])
            };
            let selected = Subset::from_fn(tests.len(), is_kept);
            let is_untraced =
                |&test: &usize| runs(test) && impact.verdicts[test] == Verdict::Untraced;
            estimate.untraced = (0..tests.len()).filter(is_untraced).count();
            estimate.commits.push(EstimatedCommit {
                commit,
                subject,
                selected,
                everything: impact.everything,
            });
        }
        Ok(estimate)
    }
}
