//! Whose failures count.

/// Whose failures count: those of these two branches, and of runs with no branch.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Branches {
    /// The default branch. Where it is not known, every run counts.
    pub default: Option<String>,
    /// The branch that is checked out.
    pub current: Option<String>,
}

impl Branches {
    /// Whether the failures of a run on `branch` count.
    pub(crate) fn includes(&self, branch: Option<&str>) -> bool {
        self.default.is_none()
            || branch.is_none()
            || branch == self.default.as_deref()
            || branch == self.current.as_deref()
    }

    /// The branch that is checked out, if it is known not to be the default one.
    pub(crate) fn side_branch(&self) -> Option<&str> {
        if self.default.is_none() || self.current == self.default {
            return None;
        }
        self.current.as_deref()
    }
}
