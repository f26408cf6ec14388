//! What runners have listed in a scope.

use std::time::Instant;

use prio_suite::TestId;

use crate::error::Error;
use crate::renames::Renames;
use crate::store::Store;
use crate::{sql, test_rows};

impl Store {
    /// The files of those tests that a runner has ever listed in `scope`.
    pub fn listed_files(&self, scope: &str) -> Result<Vec<String>, Error> {
        let query = "SELECT DISTINCT file FROM test WHERE scope = ? AND listed AND file NOT NULL";
        let started = Instant::now();
        let files = self.read(|db| Ok(sql::values(db, query, [scope])?))?;
        tracing::debug!(scope, files = files.len(), took = ?started.elapsed(), "read the listed files");
        Ok(files)
    }

    /// Every test that a runner has listed in `scope`, under its latest id.
    pub fn listed_tests(&self, scope: &str) -> Result<Vec<TestId>, Error> {
        let started = Instant::now();
        let mut tests = Vec::new();
        self.read(|db| {
            let renames = Renames::load(db, scope)?;
            for row in test_rows::load(db, scope)? {
                if row.listed && !renames.is_former(&row.id.text) {
                    tests.push(row.id);
                }
            }
            Ok(())
        })?;
        tracing::debug!(scope, tests = tests.len(), took = ?started.elapsed(), "read the listed tests");
        Ok(tests)
    }
}
