//! Makes a run of a report's cases.

use std::path::Path;

use prio_core::{Run, TestResult};
use prio_formats::Case;
use prio_store::Batch;

use crate::Repository;

impl Repository {
    /// One run of `cases` on what is checked out, ready for the store.
    pub fn batch(&self, id: &str, cases: &[Case], dirty: bool) -> Batch {
        let mut batch = Batch::default();
        let mut run = Run::new(id, self.results_of(cases, &mut batch));
        self.set_checkout(&mut run, dirty);
        batch.history.runs.push(run);
        batch
    }

    /// Says of `run` that it tested what is checked out.
    pub(super) fn set_checkout(&self, run: &mut Run, dirty: bool) {
        let checkout = self.checkout();
        run.commit.clone_from(&checkout.commit);
        run.branch.clone_from(&checkout.branch);
        run.dirty = dirty;
    }

    /// The results of `cases`, whose tests and files this adds to `batch`.
    pub(super) fn results_of(&self, cases: &[Case], batch: &mut Batch) -> Vec<TestResult> {
        let mut results = Vec::with_capacity(cases.len());
        for case in cases {
            let test = batch.history.tests.intern(&case.id);
            if let Some(file) = &case.file {
                batch.files.resize(batch.history.tests.len(), None);
                batch.files[test] = Some(self.file_to_store(file));
            }
            let mut result = TestResult::new(test, case.seconds, case.outcome);
            result.flaky = case.flaky;
            results.push(result);
        }
        results
    }

    /// An absolute path below the root is stored from there, so that it holds in every clone.
    fn file_to_store(&self, file: &str) -> String {
        let path = Path::new(file);
        if path.starts_with(self.root())
            && let Some(relative) = self.relative(path)
        {
            return relative;
        }
        file.into()
    }
}
