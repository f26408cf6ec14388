//! The bucket's part in one `prio run`, up to the plan.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use prio_repo::Repository;
use prio_store::Store;
use prio_suite::Agreement;

use super::fetch::{Fetcher, Listed, Runs};
use super::remote::{Remote, may_write};
use super::shards::{ShardedRun, TO_AGREE};
use crate::options::RunOptions;

/// A run's connection to the shared history.
pub(crate) struct Sharing {
    pub(crate) remote: Remote,
    pub(crate) writes: bool,
    pub(crate) sharded_run: Option<ShardedRun>,
    /// What each scope plans from, in every try of the command.
    listed: RefCell<HashMap<String, Listed>>,
    /// The scopes and interpreters whose traces have been fetched.
    traced: RefCell<HashSet<(String, Option<String>)>>,
}

impl Sharing {
    /// `None` without a bucket, and for a run whose reports a job of the user's joins. Its shards
    /// must all plan from the store as it is.
    pub(crate) fn of(
        repo: &Repository,
        options: &RunOptions,
    ) -> Result<Option<Self>, prio_repo::Error> {
        let shard = options.plan.shard;
        let writes = may_write(shard.is_some());
        if options.report.is_some() || shard.is_some() && !writes {
            return Ok(None);
        }
        let Some(remote) = Remote::of(repo)? else { return Ok(None) };
        Ok(Some(Self {
            remote,
            writes,
            sharded_run: shard.map(|shard| ShardedRun::new(repo, shard)),
            listed: RefCell::default(),
            traced: RefCell::default(),
        }))
    }

    /// Brings `scope` up to date in `store`, once, and as far as the bucket answers in time.
    pub(crate) fn fetch(
        &self,
        repo: &Repository,
        store: &Store,
        scope: &str,
        interpreter: Option<&str>,
    ) {
        let fetcher = Fetcher { remote: &self.remote, repo, store };
        let reserve = if self.sharded_run.is_some() { TO_AGREE } else { Duration::ZERO };
        let is_new = !self.listed.borrow().contains_key(scope);
        if is_new {
            let listed = self.list(fetcher, scope);
            self.listed.borrow_mut().insert(scope.into(), listed);
        }
        let listed = &self.listed.borrow()[scope];
        self.remote.holding_back(reserve, || {
            if is_new {
                fetcher.fetch_runs(scope, listed, Runs::Few);
            }
            if self.traced.borrow_mut().insert((scope.into(), interpreter.map(String::from))) {
                fetcher.fetch_traces(scope, listed, interpreter);
            }
        });
    }

    fn list(&self, fetcher: Fetcher, scope: &str) -> Listed {
        match (fetcher.list(scope, None), &self.sharded_run) {
            (Ok(listed), Some(run)) => run.agree_on_state(&self.remote, scope, listed),
            (Ok(listed), None) => listed,
            (Err(cause), _) => {
                self.remote.note_unread(cause);
                Listed::default()
            }
        }
    }

    /// How this shard settles with the others who runs which tests of `scope`.
    pub(crate) fn agreement<'a>(&'a self, scope: &'a str) -> Option<impl Agreement> {
        Some(self.sharded_run.as_ref()?.agreement(&self.remote, scope))
    }
}
