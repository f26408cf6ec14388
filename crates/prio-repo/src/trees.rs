//! A project's files as they are, and as they were.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use prio_impact::Tree;
use prio_source::Modules;

/// The files on disk. The list is that of one moment, and the contents are read when asked for.
pub struct WorkTree<'a> {
    pub(crate) root: &'a Path,
    pub(crate) modules: &'a Modules,
    /// Sorted.
    pub(crate) files: Vec<String>,
}

impl WorkTree<'_> {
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
