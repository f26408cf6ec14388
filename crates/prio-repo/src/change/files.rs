//! Compares the code of edited files.

use std::path::Path;
use std::sync::Arc;

use prio_impact::Rules;
use prio_source::{Difference, Module, Pass, difference, language_of};
use prio_store::Snapshot;
use prio_techniques::names::is_named_as_tests;

use super::contents::Newer;
use crate::git::{Edit, GitError};
use crate::measured::{measured_module, was_measured_on};
use crate::repository::Repository;
use crate::text;

/// How many changed files are read. The rest count as changed throughout.
const MAX_READ: usize = 200;

/// One file in two states.
#[derive(Debug)]
pub struct FileChange {
    /// Its newer path.
    pub path: String,
    /// `None` if it is not code that prio can parse.
    pub code: Option<CodeChange>,
}

/// How the code of a file differs.
#[derive(Debug)]
pub struct CodeChange {
    /// What it was. A file that was absent is empty.
    pub old: Arc<Module>,
    /// What it is.
    pub new: Arc<Module>,
    /// The definitions that differ.
    pub difference: Difference,
}

impl CodeChange {
    fn between(old: Arc<Module>, new: Arc<Module>) -> Self {
        Self { difference: difference(&old, &new), old, new }
    }
}

fn module_of(repo: &Repository, path: &str, bytes: &[u8], pass: Pass) -> Arc<Module> {
    match pass {
        Pass::Definitions => repo.modules().get(path, bytes),
        Pass::Statements => repo.modules().get_with_statements(path, bytes),
    }
}

pub(super) fn compare(
    repo: &Repository,
    edits: &[Edit],
    newer: Newer<'_>,
    rules: &dyn Rules,
    pass: Pass,
) -> Result<Vec<FileChange>, GitError> {
    let mut code = Vec::new();
    let mut unread = Vec::new();
    for edit in edits {
        if edit.paths().into_iter().all(|path| rules.ignores(path)) {
            continue;
        }
        if language_of(&edit.path).is_some() { code.push(edit) } else { unread.push(edit) }
    }
    // Of a vast change, the edited tests tell most.
    code.sort_by_key(|edit| !is_named_as_tests(&edit.path));
    unread.splice(..0, code.split_off(code.len().min(MAX_READ)));

    let old_contents = old_contents(repo, &code)?;
    let new_contents = new_contents(repo, &code, newer)?;
    let mut files = Vec::new();
    for ((edit, old), new) in code.into_iter().zip(old_contents).zip(new_contents) {
        let mut file = FileChange { path: edit.path.clone(), code: None };
        if let (Some(old), Some(new)) = (old, new) {
            let old = module_of(repo, &edit.path, &old, pass);
            file.code = Some(CodeChange::between(old, module_of(repo, &edit.path, &new, pass)));
        }
        files.push(file);
    }
    for edit in unread {
        files.push(FileChange { path: edit.path.clone(), code: None });
    }
    Ok(files)
}

/// A file that is absent is empty, and one that cannot be read is `None`.
type Contents = Vec<Option<Vec<u8>>>;

fn old_contents(repo: &Repository, edits: &[&Edit]) -> Result<Contents, GitError> {
    let objects: Vec<&str> =
        edits.iter().flat_map(|edit| &edit.old).map(|old| old.object.as_str()).collect();
    let mut found = repo.git().objects(&objects)?.into_iter();
    let mut contents = Vec::new();
    for edit in edits {
        contents.push(if edit.old.is_some() { found.next().flatten() } else { Some(Vec::new()) });
    }
    Ok(contents)
}

fn new_contents(repo: &Repository, edits: &[&Edit], newer: Newer) -> Result<Contents, GitError> {
    let paths: Vec<&str> = edits.iter().map(|edit| edit.path.as_str()).collect();
    let Newer::Commit(commit) = newer else {
        return Ok(paths.iter().map(|path| content_today(&repo.root().join(path))).collect());
    };
    let found = repo.git().contents(commit, &paths)?;
    Ok(found.into_iter().map(|content| Some(content.unwrap_or_default())).collect())
}

fn content_today(path: &Path) -> Option<Vec<u8>> {
    if path.exists() { text::read_bytes(path) } else { Some(Vec::new()) }
}

/// The measured files that differ today from what they were in `snapshot`. That stands in for the
/// change where git cannot tell it.
pub fn differences_from(
    snapshot: &Snapshot,
    repo: &Repository,
    rules: &dyn Rules,
) -> Vec<FileChange> {
    let mut files = Vec::new();
    for path in snapshot.paths() {
        if rules.ignores(path) {
            continue;
        }
        let Some(bytes) = content_today(&repo.root().join(path)) else { continue };
        let Some(today) = text::decode(bytes.clone()) else { continue };
        if was_measured_on(snapshot, path, &today) {
            continue;
        }
        let mut file = FileChange { path: path.clone(), code: None };
        if let Some(old) = measured_module(repo, snapshot, path) {
            let new = module_of(repo, path, &bytes, Pass::Statements);
            file.code = Some(CodeChange::between(old, new));
        }
        files.push(file);
    }
    files
}
