//! Traces in a repository: how a run's become the store's, and what they say of today's files.

mod from_coverage;
mod keeping;
mod reached;
mod trees;

use std::path::Path;

use prio_impact::{DecodeError, Rules, Traces};
use prio_store::Store;

pub(crate) use self::keeping::{add_to_store, has_changed_since};
pub(crate) use self::reached::{Question, add_places, no_evidence};
pub(crate) use self::trees::{WorkTree, edits_of};
use crate::repository::is_left_behind;
use crate::{Config, Error, Repository};

/// `prio.toml`, and the files that are prio's own.
pub(crate) struct Policy<'a> {
    config: &'a Config,
    store: Option<String>,
}

impl Repository {
    pub(crate) fn policy(&self, store: &Path) -> Result<Policy<'_>, Error> {
        Ok(Policy { config: self.config()?, store: self.relative(store) })
    }
}

impl Policy<'_> {
    fn is_prios(&self, path: &str) -> bool {
        // SQLite keeps a journal beside the file, named with a dash after it.
        let after_store = self.store.as_ref().and_then(|store| path.strip_prefix(store));
        is_left_behind(path) || matches!(after_store, Some("" | "-journal" | "-wal" | "-shm"))
    }
}

impl Rules for Policy<'_> {
    fn ignores(&self, path: &str) -> bool {
        self.is_prios(path) || self.config.ignores(path)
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

/// The traces of `scope` if it has any, or why they cannot be read.
pub(crate) fn load(
    store: &Store,
    scope: &str,
    interpreter: Option<&str>,
) -> Result<Option<Result<Traces, DecodeError>>, Error> {
    Ok(store.traces(scope, interpreter)?.map(|bytes| Traces::from_bytes(&bytes)))
}
