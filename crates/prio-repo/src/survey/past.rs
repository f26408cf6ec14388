//! Past runs with what the repository would have told about each, for a replay.

use std::collections::{BTreeSet, HashMap};

use prio_core::{History, Run};
use prio_store::Store;
use prio_suite::TestId;
use prio_techniques::names::Affinity;

use super::base::Base;
use super::change::{FileChange, Finder};
use super::edited::{Index, changed_definitions, name_of};
use crate::git::Answer;
use crate::source::Outlines;
use crate::{Error, Repository};

impl Repository {
    /// The runs of `scope`, with the default branch and the severities of `prio.toml`.
    pub(crate) fn history(&self, store: &Store, scope: &str) -> Result<History, Error> {
        let (config, mut history) = (self.config()?, store.history(scope)?);
        history.default_branch.clone_from(&self.checkout().default_branch);
        let severities: Vec<f64> = history.tests.iter().map(|id| config.severity(id)).collect();
        for run in &mut history.runs {
            for result in run.results.iter().filter(|result| severities[result.test] != 1.0) {
                run.hints.entry(result.test).or_default().severity = severities[result.test];
            }
        }
        Ok(history)
    }

    /// The runs of `scope` with the default branch, the severities of `prio.toml`, and what each
    /// run's commit changed. The text tells of the commits whose change cannot be had.
    pub fn history_with_changes(
        &self,
        store: &Store,
        scope: &str,
    ) -> Result<(History, Option<String>), Error> {
        let mut history = self.history(store, scope)?;
        let summary = store.summary(scope, &self.branches(), None)?;
        let listed = |id: &str| {
            let file = summary.find(id).and_then(|known| summary.files[known].clone());
            TestId { file, ..TestId::new(id) }
        };
        let tests: Vec<TestId> = history.tests.iter().map(listed).collect();
        let (policy, outlines) = (&self.policy(store.path())?, &Outlines::default());
        let (finder, index) = (Finder { repository: self, policy, outlines }, Index::new(&tests));
        let affinity = Affinity::new(tests.iter().map(name_of));

        let mut bases = Bases { repository: self, last_on_default: None, found: HashMap::new() };
        let mut unknown = Vec::new();
        for run in &mut history.runs {
            match bases.change_of(run, &finder) {
                Ok(files) if files.is_empty() => {}
                Ok(files) => add_hints(run, &files, &index.edited(&files), &affinity),
                Err(cause) => unknown.push(cause),
            }
        }
        let note = unknown.first().map(|cause| {
            let (count, all) = (unknown.len(), history.runs.len());
            format!("{count} of {all} runs are replayed without their change, as {cause}")
        });
        Ok((history, note))
    }
}

fn add_hints(run: &mut Run, files: &[FileChange], edited: &BTreeSet<usize>, affinity: &Affinity) {
    let suite: Vec<usize> = run.executed().iter().map(|result| result.test).collect();
    let paths = files.iter().map(|file| file.path.as_str());
    let likeness = affinity.of(&suite, paths, changed_definitions(files));
    for (test, likeness) in suite.into_iter().zip(likeness) {
        if edited.contains(&test) || likeness > 0.0 {
            let hints = run.hints.entry(test).or_default();
            (hints.edited, hints.name_affinity) = (edited.contains(&test), likeness);
        }
    }
}

/// Where each run's change began. It must meet the runs oldest first.
struct Bases<'a> {
    repository: &'a Repository,
    /// The commit of the latest run on the default branch.
    last_on_default: Option<String>,
    /// By commit, and whether it ran on a side branch. The first commit of all has no base.
    found: HashMap<(String, bool), Answer<Option<String>>>,
}

impl Bases<'_> {
    fn change_of(&mut self, run: &Run, finder: &Finder<'_>) -> Answer<Vec<FileChange>> {
        let Some(commit) = &run.commit else { return Ok(Vec::new()) };
        let default = &self.repository.checkout().default_branch;
        let is_side = default.is_some() && run.branch.is_some() && run.branch != *default;
        let key = (commit.clone(), is_side);
        let base = self.found.get(&key).cloned().unwrap_or_else(|| self.find(commit, is_side));
        self.found.insert(key, base.clone());
        let base = base?;
        if !is_side {
            self.last_on_default = Some(commit.clone());
            if run.dirty {
                return Err("edits that were not committed are not recorded".into());
            }
        }
        let Some(base) = base else { return Ok(Vec::new()) };
        let edits = self.repository.git().edits_between(&base, commit)?;
        finder.change(&Base { commit: base, edits }, Some(commit))
    }

    /// Where a side branch left the default one, or the default branch's previous tested commit, or
    /// else the parent. Today's default branch is no help once it has merged the commit.
    fn find(&self, recorded: &str, is_side: bool) -> Answer<Option<String>> {
        let (git, checkout) = (self.repository.git(), self.repository.checkout());
        if checkout.commit.is_none() {
            return Err("there is no git history here".into());
        }
        let commit = git.commit(recorded);
        let commit = commit.map_err(|_| format!("this clone lacks the commit {recorded:.12}"))?;
        let today = checkout.default_commit().filter(|_| is_side);
        let others = today.into_iter().chain(self.last_on_default.as_deref());
        let mut forks = others.filter_map(|other| git.merge_base(&commit, other).ok());
        let fork = forks.find(|fork| *fork != commit);
        Ok(fork.or_else(|| git.commit(&format!("{commit}^")).ok()))
    }
}
