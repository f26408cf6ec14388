use crate::git::GitError;

const DEEPEN: &str = "fetch the history (`fetch-depth: 0` or `GIT_DEPTH: 0`), or pass `--since`";

/// Why git cannot tell what a commit or a branch has changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum UnknownChange {
    /// Git failed.
    #[error(transparent)]
    Git(#[from] GitError),
    /// The repository is new.
    #[error("there is no commit yet")]
    NoCommitYet,
    /// The clone has only the last commits.
    #[error("this is a shallow clone; {DEEPEN}")]
    ShallowClone,
    /// It lacks the revision that the user named.
    #[error("this shallow clone lacks `{0}`")]
    ShallowCloneLacks(String),
    /// There are several branches, and none has a usual name.
    #[error(
        "no branch is known as the default; set `default-branch` in prio.toml, or pass `--since`"
    )]
    NoDefaultBranch,
    /// The default branch, which has this name, was not fetched.
    #[error("this clone lacks the branch `{0}`; {DEEPEN}")]
    LacksBranch(String),
    /// There is no merge base with the default branch, which has this name.
    #[error("this commit shares no history with `{0}`; pass `--since`")]
    NoMergeBase(String),
    /// A past run is replayed outside a repository.
    #[error("there is no git history here")]
    NoHistory,
    /// A past run tested this commit, which was not fetched.
    #[error("this clone lacks the commit {0:.12}")]
    LacksCommit(String),
    /// A past run tested more than its commit.
    #[error("edits that were not committed are not recorded")]
    UncommittedEdits,
}
