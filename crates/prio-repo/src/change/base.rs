//! Where today's change starts, and the files that differ from there.

use prio_impact::Rules;
use prio_source::Pass;

use super::contents::{Newer, contents_of};
use super::files::{FileChange, compare};
use super::unknown::UnknownChange;
use crate::error::Error;
use crate::git::Edit;
use crate::workspace::Workspace;

/// The commit that the change starts from: one that the user names, or else the merge base with the
/// default branch.
pub struct Base<'a> {
    workspace: &'a Workspace<'a>,
    is_named: bool,
    edits: Result<Vec<Edit>, UnknownChange>,
}

impl<'a> Base<'a> {
    /// It fails only on a revision that the user has mistyped.
    pub fn find(workspace: &'a Workspace<'a>, named: Option<&str>) -> Result<Self, Error> {
        let Some(revision) = named else {
            return Ok(Self { workspace, is_named: false, edits: edits_since_fork(workspace) });
        };
        let cause = match workspace.edits_since(revision) {
            Ok(edits) => return Ok(Self { workspace, is_named: true, edits: Ok(edits) }),
            Err(cause) => cause,
        };
        let repo = workspace.repo();
        let unknown = match repo.git().commit(revision) {
            Ok(_) => cause.into(),
            Err(cause) if repo.checkout().commit.is_none() => cause.into(),
            Err(_) if repo.git().is_shallow() => UnknownChange::ShallowCloneLacks(revision.into()),
            Err(cause) => return Err(Error::revision(revision, cause)),
        };
        Ok(Self { workspace, is_named: true, edits: Err(unknown) })
    }

    /// The files that differ from it, with how their code does.
    pub fn changed_files(
        &self,
        rules: &dyn Rules,
        pass: Pass,
    ) -> Result<Vec<FileChange>, UnknownChange> {
        let repo = self.workspace.repo();
        let edits = self.edits.as_ref().map_err(UnknownChange::clone)?;
        let files = compare(repo, edits, Newer::WorkTree, rules, pass)?;
        // A shallow clone of one branch takes that branch for the default, and so finds no change.
        if files.is_empty() && !self.is_named && repo.git().is_shallow() {
            return Err(UnknownChange::ShallowClone);
        }
        Ok(files)
    }

    /// The same files with their contents, if the user has named it. A selection keeps what those
    /// reach, whatever the traces hold for.
    pub fn edits_to_select_for(
        &self,
        rules: &dyn Rules,
    ) -> Result<Vec<prio_impact::Edit>, UnknownChange> {
        if !self.is_named {
            return Ok(Vec::new());
        }
        let edits = self.edits.as_ref().map_err(UnknownChange::clone)?;
        Ok(contents_of(self.workspace.repo().git(), edits, Newer::WorkTree, rules)?)
    }
}

fn edits_since_fork(workspace: &Workspace) -> Result<Vec<Edit>, UnknownChange> {
    let git = workspace.repo().git();
    let checkout = workspace.repo().checkout();
    if let Some(failure) = &checkout.failure {
        return Err(failure.clone().into());
    }
    if checkout.commit.is_none() {
        return Err(UnknownChange::NoCommitYet);
    }
    let cause = match (&checkout.default_branch, &checkout.default_commit) {
        (None, _) => UnknownChange::NoDefaultBranch,
        (Some(name), None) => UnknownChange::LacksBranch(name.clone()),
        (Some(_), Some(default)) if workspace.is_checked_out(default) => {
            return Ok(workspace.uncommitted_edits()?);
        }
        (Some(name), Some(default)) => match git.edits_since_fork(default) {
            Ok(edits) => return Ok(workspace.with_untracked(edits)?),
            // `git diff` refuses to choose among several merge bases, and any will do here.
            Err(_) => match git.merge_base("HEAD", default) {
                Ok(fork) => return Ok(workspace.edits_since(&fork)?),
                Err(_) => UnknownChange::NoMergeBase(name.clone()),
            },
        },
    };
    Err(if git.is_shallow() { UnknownChange::ShallowClone } else { cause })
}
