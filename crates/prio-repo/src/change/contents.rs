//! What edited files held before, and what they hold after.

use std::collections::BTreeMap;
use std::fs;

use prio_impact::Rules;

use crate::git::{Edit, Git, GitError};

/// Where the newer side of some edits lies.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Newer<'a> {
    WorkTree,
    Commit(&'a str),
}

/// Both contents of each file of `edits` that `rules` do not ignore. A move is two edits.
pub(crate) fn contents_of(
    git: Git<'_>,
    edits: &[Edit],
    newer: Newer<'_>,
    rules: &dyn Rules,
) -> Result<Vec<prio_impact::Edit>, GitError> {
    let mut old_objects: BTreeMap<&str, Option<&str>> = BTreeMap::new();
    for edit in edits {
        old_objects.entry(&edit.path).or_default();
        if let Some(old) = &edit.old {
            old_objects.insert(&old.path, Some(&old.object));
        }
    }
    old_objects.retain(|path, _| !rules.ignores(path));

    let paths: Vec<&str> = old_objects.keys().copied().collect();
    let objects: Vec<&str> = old_objects.values().flatten().copied().collect();
    let mut old_contents = git.objects(&objects)?.into_iter();
    let new_contents = match newer {
        Newer::Commit(commit) => git.contents(commit, &paths)?,
        Newer::WorkTree => paths.iter().map(|path| fs::read(git.root.join(path)).ok()).collect(),
    };
    let mut contents = Vec::new();
    for ((path, object), new) in old_objects.into_iter().zip(new_contents) {
        let old = if object.is_some() { old_contents.next().flatten() } else { None };
        contents.push(prio_impact::Edit { path: path.into(), old, new });
    }
    Ok(contents)
}
