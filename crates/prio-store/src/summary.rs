//! What ordering needs of a scope's runs.

use std::collections::BTreeSet;
use std::time::Instant;

use foldhash::HashMap;
use prio_core::{Ids, Memory};
use prio_suite::{Granularity, Listing};

use crate::branches::Branches;
use crate::cache::{self, CachedSummary};
use crate::error::Error;
use crate::store::Store;
use crate::test_index::{self, TestIndex};

/// What a scope's runs say about its tests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Summary {
    /// Every test that was ever recorded or listed.
    pub tests: Ids,
    /// Each one's file, where that is known.
    pub files: Vec<Option<String>>,
    /// Each one's track record.
    pub memory: Memory,
    /// The tests that are in the suite today, as they first appeared.
    pub current: Vec<usize>,
    /// How many runs the scope has, on any branch.
    pub runs: usize,
    /// For a runner's scope, the tests that were recorded with no scope and that it never listed.
    pub unmatched: Vec<String>,
    /// What the ids stand for.
    pub granularity: Granularity,
    junit_ids: HashMap<String, usize>,
    lacks_files: bool,
    /// Whether a runner has named the files, which are then paths from the root.
    runner_named_files: bool,
    skipped: BTreeSet<usize>,
}

impl Summary {
    fn new(index: TestIndex, cached: CachedSummary) -> Self {
        let lacks_files = index.granularity == Granularity::File
            && index.taken_over == 0
            && index.unmatched.iter().any(|case| case.file.is_none());
        Self {
            tests: index.tests,
            files: index.files,
            memory: cached.memory,
            current: cached.presence.current(),
            runs: cached.runs,
            unmatched: index.unmatched.into_iter().map(|test| test.text).collect(),
            granularity: index.granularity,
            junit_ids: index.junit_ids,
            lacks_files,
            runner_named_files: index.takes_over,
            skipped: cached.presence.skipped,
        }
    }

    /// The number of the test that has `id` as its own id or as its JUnit id.
    pub fn find(&self, id: &str) -> Option<usize> {
        test_index::find(&self.tests, &self.junit_ids, id)
    }

    /// Whether the runner itself skipped `test` the last time.
    pub fn skipped_last(&self, test: usize) -> bool {
        self.skipped.contains(&test)
    }

    /// Takes out of [`Self::current`] the tests that the last run lacked and whose files are gone.
    /// Where no test's file exists, the store has come without its checkout, and nothing goes.
    pub fn forget_deleted(&mut self, exists: impl Fn(&str) -> bool) {
        if !self.runner_named_files || !self.files.iter().flatten().any(|file| exists(file)) {
            return;
        }
        self.current.retain(|&test| {
            let was_in_last_run = self.memory.track_record(test).runs_since_run() == Some(0);
            was_in_last_run || self.files[test].as_deref().is_none_or(&exists)
        });
    }

    /// Whether the runner orders files, and the recorded reports are no help since they name none.
    pub fn lacks_files(&self) -> bool {
        self.lacks_files
    }
}

impl Store {
    /// The summary of `scope`, as seen from `branches`. A `listing` counts as if it had been
    /// recorded, so that old reports order a runner's first run, and it is not stored.
    pub fn summary(
        &self,
        scope: &str,
        branches: &Branches,
        listing: Option<&Listing>,
    ) -> Result<Summary, Error> {
        let started = Instant::now();
        let (index, up_to_date) = self.read(|db| {
            let index = TestIndex::load(db, scope, listing)?;
            let up_to_date = cache::catch_up(db, scope, &index, branches)?;
            Ok((index, up_to_date))
        })?;
        if let Some(entry) = up_to_date.new_entry {
            self.write_if_possible(|db| entry.save(db, scope));
        }
        let summary = Summary::new(index, up_to_date.summary);
        tracing::debug!(
            scope,
            tests = summary.tests.len(),
            runs = summary.runs,
            uncached_runs = up_to_date.runs_read,
            took = ?started.elapsed(),
            "read the summary"
        );
        Ok(summary)
    }
}
