//! The work tree, as one command of prio's sees it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::thread;
use std::time::{Instant, SystemTime};

use crate::error::Error;
use crate::file_times::has_changed_since;
use crate::git::{Edit, Git, GitError, Status};
use crate::repository::Repository;
use crate::rules::{OwnFiles, ProjectRules};
use crate::trees::WorkTree;
use crate::walk::{NewEntry, Walk};

/// A repository's files, and how they differ from its commit.
///
/// Git is asked about them once. It is only asked again when a file has been added since, as by a
/// script or a test, because nothing else knows whether that file is ignored.
pub struct Workspace<'a> {
    repo: &'a Repository,
    own_files: OwnFiles,
    last_answer: RefCell<Option<Rc<StatusAt>>>,
}

struct StatusAt {
    asked: SystemTime,
    status: Result<Status, GitError>,
}

impl StatusAt {
    fn now(git: Git<'_>) -> Self {
        Self { asked: SystemTime::now(), status: git.status() }
    }
}

impl<'a> Workspace<'a> {
    /// That of `repo`, in which the store at `store` is no change.
    pub fn new(repo: &'a Repository, store: &Path) -> Self {
        let own_files = OwnFiles { store: repo.relative(store) };
        Self { repo, own_files, last_answer: RefCell::new(None) }
    }

    /// Its repository.
    pub fn repo(&self) -> &'a Repository {
        self.repo
    }

    /// Which files count for selection.
    pub fn rules(&self) -> Result<ProjectRules<'_>, Error> {
        Ok(ProjectRules { config: self.repo.config()?, own_files: &self.own_files })
    }

    /// Does `work` while git looks at the files, which in a large repository takes about as long as
    /// reading the store.
    pub fn while_git_looks<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.last_answer.borrow().is_some() {
            return work();
        }
        let git = self.repo.git();
        thread::scope(|threads| {
            let asking = threads.spawn(move || StatusAt::now(git));
            let done = work();
            self.last_answer.replace(asking.join().ok().map(Rc::new));
            done
        })
    }

    /// The files as they are now.
    pub fn tree(&self) -> WorkTree<'a> {
        let started = Instant::now();
        let known = self.status();
        let files = match self.walk(&known).files_unless_newer(Some(known.asked)) {
            Ok(files) => files,
            Err(NewEntry) => self.walk(&self.ask_git()).files(),
        };
        tracing::debug!(files = files.len(), took = ?started.elapsed(), "listed the work tree");
        self.tree_of(files)
    }

    /// The same without their list, so that only a file whose path is known can be read.
    pub(crate) fn unlisted_tree(&self) -> WorkTree<'a> {
        self.tree_of(Vec::new())
    }

    fn tree_of(&self, files: Vec<String>) -> WorkTree<'a> {
        let own_files = self.own_files.clone();
        WorkTree { root: self.repo.root(), modules: self.repo.modules(), own_files, files }
    }

    /// Whether git has told which files it ignores.
    pub fn is_under_git(&self) -> bool {
        self.status().status.is_ok()
    }

    /// Whether git tracks the file at `path`, which the latest [`Self::tree`] has.
    pub fn is_tracked(&self, path: &str) -> bool {
        let answer = self.status();
        let Ok(status) = &answer.status else { return false };
        if status.untracked.contains(path) {
            return false;
        }
        // What lies in a submodule, or in another clone, is not this repository's.
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        !folders.any(|folder| self.repo.root().join(folder).join(".git").exists())
    }

    /// Whether there are edits beyond the commit, or git cannot tell. Ask before the tests run,
    /// since they may leave files behind.
    pub fn is_dirty(&self) -> bool {
        self.is_dirty_beside(&[])
    }

    /// The same, leaving aside these files and folders.
    pub(crate) fn is_dirty_beside(&self, paths: &[PathBuf]) -> bool {
        if self.repo.checkout().commit.is_none() {
            return false;
        }
        let Ok(edits) = self.uncommitted_edits() else { return true };
        let aside: Vec<String> = paths.iter().filter_map(|path| self.repo.relative(path)).collect();
        for Edit { path, .. } in &edits {
            let is_aside = aside.iter().any(|place| Path::new(path).starts_with(place));
            if !is_aside && !self.reaches_no_test(path) {
                return true;
            }
        }
        false
    }

    /// The files that were edited or deleted between two moments, the first of them on
    /// `clean_commit` if that is known.
    pub fn edited_between(
        &self,
        clean_commit: Option<&str>,
        from: SystemTime,
        to: SystemTime,
    ) -> BTreeSet<String> {
        // In a new checkout every file has a new time, and only git knows better.
        let edits = match clean_commit {
            Some(commit) if self.is_checked_out(commit) => self.uncommitted_edits().ok(),
            Some(commit) => self.edits_since(commit).ok(),
            None => None,
        };
        let candidates = match edits {
            Some(edits) => edits.into_iter().map(|edit| edit.path).collect(),
            None => self.tree().files,
        };
        let mut edited = BTreeSet::new();
        for path in candidates {
            let file = self.repo.root().join(&path);
            let is_newer = !file.exists() || has_changed_since(&file, from);
            if is_newer && !has_changed_since(&file, to) && !self.reaches_no_test(&path) {
                edited.insert(path);
            }
        }
        edited
    }

    /// The path today of each file that has moved since `commit`, after its path then.
    pub fn moves_since(&self, commit: &str) -> Vec<(String, String)> {
        let mut moves = Vec::new();
        for edit in self.repo.git().edits_since(commit).unwrap_or_default() {
            if let Some(old) = edit.old
                && old.path != edit.path
            {
                moves.push((old.path, edit.path));
            }
        }
        moves
    }

    pub(crate) fn is_checked_out(&self, commit: &str) -> bool {
        self.repo.checkout().commit.as_deref() == Some(commit)
    }

    /// How the files differed from `HEAD` when git was last asked.
    pub(crate) fn uncommitted_edits(&self) -> Result<Vec<Edit>, GitError> {
        let edits = self.status().status.as_ref().map_err(GitError::clone)?.edits.clone();
        self.with_untracked(edits)
    }

    /// How they differ from `revision`.
    pub(crate) fn edits_since(&self, revision: &str) -> Result<Vec<Edit>, GitError> {
        self.with_untracked(self.repo.git().edits_since(revision)?)
    }

    /// `edits`, and an addition for each file that is neither tracked nor ignored.
    pub(crate) fn with_untracked(&self, mut edits: Vec<Edit>) -> Result<Vec<Edit>, GitError> {
        for path in &self.status().status.as_ref().map_err(GitError::clone)?.untracked {
            edits.push(Edit::added(path));
        }
        Ok(edits)
    }

    fn reaches_no_test(&self, path: &str) -> bool {
        self.own_files.contains(path) || self.repo.config().is_ok_and(|config| config.ignores(path))
    }

    fn walk<'s>(&'s self, answer: &'s StatusAt) -> Walk<'s> {
        let ignored = answer.status.as_ref().ok().map(|status| &status.ignored);
        Walk { root: self.repo.root(), own_files: &self.own_files, ignored }
    }

    fn status(&self) -> Rc<StatusAt> {
        let known = self.last_answer.borrow().clone();
        known.unwrap_or_else(|| self.ask_git())
    }

    fn ask_git(&self) -> Rc<StatusAt> {
        let answer = Rc::new(StatusAt::now(self.repo.git()));
        self.last_answer.replace(Some(Rc::clone(&answer)));
        answer
    }
}
