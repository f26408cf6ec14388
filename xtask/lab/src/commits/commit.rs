//! What is known of one commit.

use serde::{Deserialize, Serialize};

use crate::trial::{Files, Seen};

/// A commit whose tests run, as the plain command saw it.
pub(super) struct Commit {
    pub(super) id: String,
    pub(super) usual: Seen,
    /// Its files of code, each as the parent had it.
    pub(super) code: Files,
    /// The run with those, if the commit changes tests too.
    pub(super) taken_back: Option<Seen>,
}

impl Commit {
    /// The run with its code taken back, if that breaks a test and not the collecting of them.
    pub(super) fn regression(&self) -> Option<&Seen> {
        let seen = self.taken_back.as_ref()?;
        if !seen.is_whole() || seen.broken_since(&self.usual).is_empty() {
            return None;
        }
        Some(seen)
    }
}

/// One tool on one commit.
#[derive(Serialize, Deserialize)]
pub(super) struct Selected {
    pub(super) on_commit: Seen,
    pub(super) on_regression: Option<Seen>,
}
