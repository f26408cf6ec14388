//! Where a repository's worktrees keep the store that they share.

use std::fs;
use std::path::{Path, PathBuf};

use prio_runners::resolve;
use prio_store::Store;

/// The store of the worktree at `root`, unless the user names another. A linked worktree uses that of
/// the main one, unless it has one of its own.
pub fn default_store(root: &Path) -> PathBuf {
    let own = Store::default_path(root);
    if own.exists() {
        return own;
    }
    let Some(common) = common_folder(root) else { return own };
    match common.parent() {
        Some(main) if common.ends_with(".git") => Store::default_path(main),
        // A bare repository has no main worktree.
        _ => Store::default_path(&common),
    }
}

/// Git's folder for all worktrees, if `root` is a linked one. A submodule names none.
fn common_folder(root: &Path) -> Option<PathBuf> {
    let link = fs::read_to_string(root.join(".git")).ok()?;
    let own = root.join(link.strip_prefix("gitdir: ")?.trim_end());
    let common = fs::read_to_string(own.join("commondir")).ok()?;
    Some(resolve(&own.join(common.trim_end())))
}
