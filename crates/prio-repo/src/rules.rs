//! Which files count for selection: `prio.toml` has its say, and prio's own files never do.

use prio_impact::Rules;
use prio_runners::RUNNERS;

use crate::config::{self, Config};

/// What prio and the runners leave in a repository. None of it is a change.
#[derive(Debug, Clone)]
pub(crate) struct OwnFiles {
    /// The store's path from the root, if it lies there.
    pub(crate) store: Option<String>,
}

impl OwnFiles {
    pub(crate) fn contains(&self, path: &str) -> bool {
        path == config::FILE_NAME || self.is_the_store(path) || path.split('/').any(is_left_behind)
    }

    /// The same for the entry `name` of a folder, wherever that folder lies.
    pub(crate) fn is_own_entry(&self, path: &str, name: &str) -> bool {
        path == config::FILE_NAME || self.is_the_store(path) || is_left_behind(name)
    }

    /// SQLite keeps a journal beside the file, named with a dash after it.
    fn is_the_store(&self, path: &str) -> bool {
        let Some(store) = &self.store else { return false };
        matches!(path.strip_prefix(store), Some("" | "-journal" | "-wal" | "-shm"))
    }
}

fn is_left_behind(name: &str) -> bool {
    name == ".prio" || RUNNERS.iter().any(|runner| runner.description().leaves_behind(name))
}

/// The rules of one repository.
#[derive(Clone, Copy)]
pub struct ProjectRules<'a> {
    pub(crate) config: &'a Config,
    pub(crate) own_files: &'a OwnFiles,
}

impl Rules for ProjectRules<'_> {
    fn ignores(&self, path: &str) -> bool {
        self.own_files.contains(path) || self.config.ignores(path)
    }

    fn runs_everything(&self, path: &str) -> bool {
        self.config.runs_everything(path)
    }

    fn has_dependents(&self, path: &str) -> bool {
        self.config.has_dependents(path)
    }

    fn depends_on(&self, test: &str, path: &str) -> bool {
        self.config.depends(test, Some(path))
    }

    fn has_dependencies(&self, test: &str) -> bool {
        self.config.depends(test, None)
    }

    fn always_runs(&self, test: &str) -> bool {
        self.config.always_runs(test)
    }
}
