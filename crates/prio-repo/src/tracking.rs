//! Which files git tracks. The text of any other may be a secret, and is not stored.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use prio_runners::{path_from, resolve};
use prio_store::Tracking;

use crate::git::Git;

/// Few commands need the list, so git is only asked then. All clones share its answer.
#[derive(Debug, Clone)]
pub(crate) struct TrackedFiles {
    root: PathBuf,
    listed: Arc<OnceLock<Option<HashSet<String>>>>,
}

impl TrackedFiles {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: root.into(), listed: Arc::default() }
    }

    fn git(&self) -> Git<'_> {
        Git { root: &self.root }
    }

    fn listed(&self) -> Option<&HashSet<String>> {
        self.listed.get_or_init(|| self.git().tracked_files().ok().map(HashSet::from_iter)).as_ref()
    }

    /// Git tracks where a link leads, and not the text that lies there.
    fn has_text_of(&self, path: &str, listed: &HashSet<String>) -> bool {
        if !listed.contains(path) {
            return false;
        }
        let file = self.root.join(path);
        if !file.is_symlink() {
            return true;
        }
        path_from(&self.root, &resolve(&file)).is_some_and(|target| listed.contains(&target))
    }
}

impl Tracking for TrackedFiles {
    fn untracked(&self, commit: Option<&str>, paths: &[&str]) -> Option<BTreeSet<String>> {
        let listed = self.listed()?;
        let mut untracked = BTreeSet::new();
        let mut gone = Vec::new();
        for &path in paths {
            if self.has_text_of(path, listed) {
                continue;
            }
            untracked.insert(path.to_string());
            if !self.root.join(path).exists() {
                gone.push(path);
            }
        }
        // A file that has moved since, or lies on another branch, was tracked when it was measured.
        let then = commit.and_then(|commit| self.git().contents(commit, &gone).ok());
        for (path, content) in gone.into_iter().zip(then.unwrap_or_default()) {
            if content.is_some() {
                untracked.remove(path);
            }
        }
        Some(untracked)
    }
}
