//! What the store needs to know of git.

use std::collections::BTreeSet;
use std::fmt::Debug;

/// Tells the store which files' text it may keep.
pub trait Tracking: Debug + Send {
    /// Those of `paths`, which were measured on `commit`, that git does not track. `None` if git
    /// cannot tell.
    fn untracked(&self, commit: Option<&str>, paths: &[&str]) -> Option<BTreeSet<String>>;
}

/// Outside a repository, nothing can be told.
#[derive(Debug)]
pub(crate) struct NoRepository;

impl Tracking for NoRepository {
    fn untracked(&self, _: Option<&str>, _: &[&str]) -> Option<BTreeSet<String>> {
        None
    }
}
