//! How the crate sees a project.

use std::collections::BTreeMap;
use std::io::Read;

use prio_source::Modules;

/// The files of a project, by their paths from its root.
pub trait Tree: Sync {
    /// Those that git does not ignore, sorted.
    fn files(&self) -> &[String];

    /// `None` if there is no such file. It may be one that git ignores.
    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>>;

    /// Where what is parsed of its files may be kept.
    fn modules(&self) -> Option<&Modules> {
        None
    }
}

/// What a team says about its files.
pub trait Rules: Sync {
    /// Whether a change to the file reaches no test.
    fn ignores(&self, path: &str) -> bool;

    /// Whether it reaches every test.
    fn runs_everything(&self, path: &str) -> bool;

    /// Whether some tests are said to depend on it.
    fn has_dependents(&self, path: &str) -> bool;

    /// Which of `tests` are.
    fn dependents(&self, path: &str, tests: &[&str]) -> Vec<usize>;

    /// Whether `test` is said to depend on any file.
    fn describes(&self, test: &str) -> bool;
}

/// A team that says nothing.
impl Rules for () {
    fn ignores(&self, _: &str) -> bool {
        false
    }

    fn runs_everything(&self, _: &str) -> bool {
        false
    }

    fn has_dependents(&self, _: &str) -> bool {
        false
    }

    fn dependents(&self, _: &str, _: &[&str]) -> Vec<usize> {
        Vec::new()
    }

    fn describes(&self, _: &str) -> bool {
        false
    }
}

/// Files in memory.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    paths: Vec<String>,
    texts: BTreeMap<String, String>,
}

impl Texts {
    /// From each file's path and text.
    pub fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let texts = BTreeMap::from_iter(files);
        Self { paths: texts.keys().cloned().collect(), texts }
    }
}

impl Tree for Texts {
    fn files(&self) -> &[String] {
        &self.paths
    }

    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>> {
        Some(Box::new(self.texts.get(path)?.as_bytes()))
    }
}
