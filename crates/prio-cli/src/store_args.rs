//! The flags that name a store and a scope in it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use prio_repo::{Repository, Workspace, default_store};
use prio_session::{Depth, StoredSuite};
use prio_store::{Store, Summary};

use crate::failure::bad_input;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct StoreArgs {
    /// The store's file, in place of PRIO_STORE or .prio/history.db at the repository's root
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Which of the store's suites or platforms; '' is the runs that were recorded with none
    #[arg(long, value_name = "NAME")]
    pub(crate) scope: Option<String>,
}

/// A scope to read.
pub(crate) struct Opened {
    pub(crate) repo: Repository,
    pub(crate) store: Store,
    pub(crate) scope: String,
}

impl StoreArgs {
    /// The store's file, for the repository at `root`.
    pub(crate) fn path(&self, root: &Path) -> PathBuf {
        if let Some(path) = &self.store {
            return path.clone();
        }
        // CI systems set a variable that has no value to the empty string, which clap would refuse.
        match env::var_os("PRIO_STORE") {
            Some(path) if !path.is_empty() => path.into(),
            _ => default_store(root),
        }
    }

    /// Opens the store, which is empty if it is missing, and settles on a scope.
    pub(crate) fn open(&self) -> Result<Opened> {
        self.open_with(Depth::Recent)
    }

    /// The same, after it has taken in so much of the team's history.
    pub(crate) fn open_with(&self, depth: Depth) -> Result<Opened> {
        let repo = repository()?;
        let path = self.path(repo.root());
        let troubles = prio_session::fetch_history(&repo, &path, self.scope.as_deref(), depth);
        troubles.map_err(explain_repo)?.into_iter().for_each(output::warn);
        let store = Store::open(path).map_err(explain)?;
        let scope = store.choose_scope(self.scope.as_deref()).map_err(explain)?;
        Ok(Opened { repo, store, scope })
    }
}

impl Opened {
    /// What `question` makes of the scope, beside the work tree.
    pub(crate) fn ask<T>(
        &self,
        question: impl FnOnce(StoredSuite) -> Result<T, prio_session::Error>,
    ) -> Result<T> {
        let workspace = Workspace::new(&self.repo, self.store.path());
        let suite = StoredSuite { workspace: &workspace, store: &self.store, scope: &self.scope };
        question(suite).map_err(explain_session)
    }

    /// The scope's summary, after a word on any tests that lie outside it.
    pub(crate) fn summary(&self) -> Result<Summary> {
        self.repo.config().map_err(explain_repo)?;
        let summary = self.store.summary(&self.scope, &self.repo.branches(), None);
        let summary = summary.map_err(explain)?;
        if let Some(first) = summary.unmatched.first() {
            output::say(format_args!(
                "note: '{}' lacks {} of the tests that were recorded with no scope, such as \
                 `{first}`\n  `--scope ''` has them",
                self.scope,
                summary.unmatched.len()
            ));
        }
        Ok(summary)
    }

    /// What to tell someone who expected runs.
    pub(crate) fn nothing_recorded(&self) -> String {
        format!(
            "{} has no runs\n  add some with `prio run -- COMMAND` or `prio record REPORT...`",
            self.store.path().display()
        )
    }
}

/// The repository that the current folder lies in.
pub(crate) fn repository() -> Result<Repository> {
    Ok(Repository::discover(&env::current_dir().context("cannot find the current folder")?))
}

/// A store's error, with the exit code that it deserves.
pub(crate) fn explain(error: prio_store::Error) -> anyhow::Error {
    explain_repo(error.into())
}

/// The same for a repository's.
pub(crate) fn explain_repo(error: prio_repo::Error) -> anyhow::Error {
    if error.is_bad_input() { bad_input(error) } else { error.into() }
}

/// The same for a session's.
pub(crate) fn explain_session(error: prio_session::Error) -> anyhow::Error {
    if error.is_bad_input() { bad_input(error) } else { error.into() }
}
