//! A project's files as they are, and as they were.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use prio_impact::{Stat, Tree};
use prio_source::Modules;

use crate::file_times::is_entry_newer;
use crate::large_files;
use crate::rules::OwnFiles;

/// The files on disk. The list is that of one moment, and the contents are read when asked for.
pub struct WorkTree<'a> {
    pub(crate) root: &'a Path,
    pub(crate) modules: &'a Modules,
    pub(crate) own_files: OwnFiles,
    /// Sorted.
    pub(crate) files: Vec<String>,
}

impl WorkTree<'_> {
    /// The files that have been put into `folder` after `moment`.
    pub fn new_in(&self, folder: &str, moment: SystemTime) -> Vec<String> {
        let mut paths = Vec::new();
        if !is_entry_newer(&self.root.join(folder), moment) {
            return paths;
        }
        for name in self.names_in(folder) {
            let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
            if is_entry_newer(&self.root.join(&path), moment) && !self.root.join(&path).is_dir() {
                paths.push(path);
            }
        }
        paths
    }

    /// Whether it has the file at `path`, and git does not ignore that.
    pub fn lists(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }
}

impl Tree for WorkTree<'_> {
    fn files(&self) -> &[String] {
        &self.files
    }

    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>> {
        let path = self.root.join(path);
        // Opening a named pipe would wait for a writer.
        if !path.is_file() {
            return None;
        }
        Some(Box::new(File::open(path).ok()?))
    }

    fn modules(&self) -> Option<&Modules> {
        Some(self.modules)
    }

    fn digest(&self, path: &str) -> Option<io::Result<u64>> {
        let path = self.root.join(path);
        let metadata = fs::metadata(&path).ok().filter(Metadata::is_file)?;
        Some(large_files::digest(self.root, &path, &metadata))
    }

    fn stat(&self, path: &str) -> Option<Stat> {
        let metadata = fs::metadata(self.root.join(path)).ok()?;
        if metadata.is_dir() {
            return Some(Stat::Folder);
        }
        Some(Stat::File { size: metadata.len(), is_executable: is_executable(&metadata) })
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
            if !self.own_files.is_own_entry(&path, &name) {
                names.push(name);
            }
        }
        names.sort_unstable();
        names
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    use std::os::unix::fs::PermissionsExt;

    metadata.permissions().mode() & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}

/// What some files once held. `None` for one that was not there.
pub(crate) type PastContents = BTreeMap<String, Option<Vec<u8>>>;

/// The work tree with some files as they once were.
pub(crate) struct PastTree<'a> {
    today: &'a WorkTree<'a>,
    then: PastContents,
    files: Vec<String>,
}

impl<'a> PastTree<'a> {
    pub(crate) fn new(today: &'a WorkTree<'a>, then: PastContents) -> Self {
        let mut files = today.files.clone();
        files.retain(|path| !then.contains_key(path));
        for (path, content) in &then {
            if content.is_some() {
                files.push(path.clone());
            }
        }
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

    fn modules(&self) -> Option<&Modules> {
        Some(self.today.modules)
    }
}
