//! A project's files as they are, and as they were.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use prio_impact::{Edit, Rules, Tree};
use prio_runners::path_from;
use prio_source::Modules;
use walkdir::{DirEntry, WalkDir};

use super::Policy;
use crate::Repository;
use crate::git::{self, Answer, Git};

pub(crate) struct WorkTree<'a> {
    root: &'a Path,
    modules: &'a Modules,
    files: Vec<String>,
}

impl<'a> WorkTree<'a> {
    pub(crate) fn new(repository: &'a Repository, policy: &Policy<'_>) -> Self {
        let git = repository.git();
        let (root, mut files) = (git.root, Vec::new());
        // Git names a submodule as one entry. Without git, so is the whole project.
        for path in git.files(&["--cached", "--others"]).unwrap_or_else(|_| vec![String::new()]) {
            match fs::symlink_metadata(root.join(&path)) {
                Ok(found) if found.is_dir() => files.extend(files_below(root, &path)),
                Ok(_) => files.push(path),
                Err(_) => {}
            }
        }
        files.retain(|path| !policy.is_prios(path));
        files.sort_unstable();
        files.dedup();
        Self { root, modules: &repository.modules, files }
    }

    pub(crate) fn into_files(self) -> Vec<String> {
        self.files
    }
}

fn files_below(root: &Path, folder: &str) -> impl Iterator<Item = String> {
    let is_others = |entry: &DirEntry| {
        let is_marked =
            |mark: &&str| entry.file_type().is_dir() && entry.path().join(mark).exists();
        [".git", "node_modules"].iter().any(|name| entry.file_name() == *name)
            || ["pyvenv.cfg", "CACHEDIR.TAG"].iter().any(is_marked)
    };
    let entries =
        WalkDir::new(root.join(folder)).into_iter().filter_entry(move |it| !is_others(it));
    entries
        .flatten()
        .filter(|it| !it.file_type().is_dir())
        .filter_map(|it| path_from(root, it.path()))
}

impl Tree for WorkTree<'_> {
    fn files(&self) -> &[String] {
        &self.files
    }

    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>> {
        let path = Some(self.root.join(path)).filter(|path| path.is_file())?;
        Some(Box::new(File::open(path).ok()?))
    }

    fn modules(&self) -> Option<&Modules> {
        Some(self.modules)
    }
}

/// The work tree with some files as they once were.
pub(super) struct PastTree<'a> {
    today: &'a WorkTree<'a>,
    then: BTreeMap<String, Option<Vec<u8>>>,
    files: Vec<String>,
}

impl<'a> PastTree<'a> {
    pub(super) fn new(today: &'a WorkTree<'a>, then: BTreeMap<String, Option<Vec<u8>>>) -> Self {
        let same = today.files.iter().filter(|path| !then.contains_key(*path));
        let mut files = Vec::from_iter(
            same.chain(then.iter().filter(|it| it.1.is_some()).map(|it| it.0)).cloned(),
        );
        files.sort_unstable();
        Self { today, then, files }
    }
}

impl Tree for PastTree<'_> {
    fn files(&self) -> &[String] {
        &self.files
    }

    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>> {
        match self.then.get(path) {
            Some(bytes) => Some(Box::new(bytes.as_deref()?)),
            None => self.today.open(path),
        }
    }
}

/// The `changed` files at `base`, and at `tip` or else in the work tree. A move is two edits.
pub(crate) fn edits_of(
    git: Git<'_>,
    changed: &[git::Edit],
    (base, tip): (&str, Option<&str>),
    policy: &Policy<'_>,
) -> Answer<Vec<Edit>> {
    let paths = changed.iter().flat_map(|edit| edit.old_path.iter().chain([&edit.path]));
    let mut paths: Vec<&str> = paths.map(String::as_str).filter(|it| !policy.ignores(it)).collect();
    paths.sort_unstable();
    paths.dedup();
    let new = match tip {
        Some(tip) => git.contents(tip, &paths)?,
        None => paths.iter().map(|path| fs::read(git.root.join(path)).ok()).collect(),
    };
    let both = git.contents(base, &paths)?.into_iter().zip(new);
    Ok(paths
        .iter()
        .zip(both)
        .map(|(path, (old, new))| Edit { path: path.to_string(), old, new })
        .collect())
}
