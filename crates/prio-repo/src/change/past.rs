//! What past commits changed, for a replay or an estimate.

use std::collections::HashMap;

use prio_core::Run;
use prio_impact::Rules;
use prio_source::Pass;

use super::contents::{Newer, contents_of};
use super::files::{FileChange, compare};
use super::unknown::UnknownChange;
use crate::git::{Commit, GitError};
use crate::repository::Repository;

/// One commit, against its first parent.
#[derive(Debug)]
pub struct CommitEdits {
    /// The commit.
    pub commit: Commit,
    /// The contents of the files that it changed, unless the rules ignore them.
    pub edits: Vec<prio_impact::Edit>,
}

/// The last `count` commits of this branch, newest first. Each one's files are read when it is reached.
pub fn last_commits<'a>(
    repo: &'a Repository,
    count: usize,
    rules: &'a dyn Rules,
) -> Result<impl Iterator<Item = Result<CommitEdits, GitError>> + 'a, GitError> {
    let commits = repo.git().last_commits(count)?;
    Ok(commits.into_iter().map(move |commit| read_commit(repo, commit, rules)))
}

fn read_commit(
    repo: &Repository,
    commit: Commit,
    rules: &dyn Rules,
) -> Result<CommitEdits, GitError> {
    let changed = repo.git().edits_between(&commit.parent, &commit.id)?;
    let edits = contents_of(repo.git(), &changed, Newer::Commit(&commit.id), rules)?;
    Ok(CommitEdits { commit, edits })
}

/// The change that each of a scope's runs tested. It must meet the runs oldest first.
pub struct PastChanges<'a> {
    repo: &'a Repository,
    rules: &'a dyn Rules,
    /// The commit of the latest run on the default branch.
    last_on_default: Option<String>,
    /// By commit and line. The first commit of all has no base.
    bases: HashMap<(String, Line), Result<Option<String>, UnknownChange>>,
}

/// Where a run stands in the history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    DefaultBranch,
    SideBranch,
}

impl<'a> PastChanges<'a> {
    /// Before the first run.
    pub fn new(repo: &'a Repository, rules: &'a dyn Rules) -> Self {
        Self { repo, rules, last_on_default: None, bases: HashMap::new() }
    }

    /// The files that the next run's commit changed.
    pub fn of(&mut self, run: &Run) -> Result<Vec<FileChange>, UnknownChange> {
        let Some(commit) = &run.commit else { return Ok(Vec::new()) };
        let line = self.line_of(run);
        let base = self.base_of(commit, line)?;
        if line == Line::DefaultBranch {
            self.last_on_default = Some(commit.clone());
            if run.dirty {
                return Err(UnknownChange::UncommittedEdits);
            }
        }
        let Some(base) = base else { return Ok(Vec::new()) };
        let edits = self.repo.git().edits_between(&base, commit)?;
        Ok(compare(self.repo, &edits, Newer::Commit(commit), self.rules, Pass::Definitions)?)
    }

    fn line_of(&self, run: &Run) -> Line {
        match (&self.repo.checkout().default_branch, &run.branch) {
            (Some(default), Some(branch)) if branch != default => Line::SideBranch,
            _ => Line::DefaultBranch,
        }
    }

    fn base_of(&mut self, commit: &str, line: Line) -> Result<Option<String>, UnknownChange> {
        let key = (commit.to_string(), line);
        if let Some(known) = self.bases.get(&key) {
            return known.clone();
        }
        let base = self.find_base(commit, line);
        self.bases.insert(key, base.clone());
        base
    }

    /// Where a side branch left the default one, or the default branch's previous tested commit, or
    /// else the parent. Today's default branch is no help once it has merged the commit.
    fn find_base(&self, recorded: &str, line: Line) -> Result<Option<String>, UnknownChange> {
        let git = self.repo.git();
        let checkout = self.repo.checkout();
        if checkout.commit.is_none() {
            return Err(UnknownChange::NoHistory);
        }
        let Ok(commit) = git.commit(recorded) else {
            return Err(UnknownChange::LacksCommit(recorded.into()));
        };
        let mut others = Vec::new();
        if line == Line::SideBranch {
            others.extend(&checkout.default_commit);
        }
        others.extend(&self.last_on_default);
        for other in others {
            if let Ok(fork) = git.merge_base(&commit, other)
                && fork != commit
            {
                return Ok(Some(fork));
            }
        }
        Ok(git.commit(&format!("{commit}^")).ok())
    }
}
