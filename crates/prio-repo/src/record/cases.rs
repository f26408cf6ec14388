//! Makes a run of a report's cases.

use std::path::Path;

use prio_core::{Run, TestResult};
use prio_formats::Case;
use prio_store::Batch;

use crate::repository::Repository;

/// One run of `cases` on what is checked out, ready for the store.
pub fn batch_of(repo: &Repository, id: &str, cases: &[Case], dirty: bool) -> Batch {
    let mut batch = Batch::default();
    let mut run = Run::new(id, results_of(repo, cases, &mut batch));
    set_checkout(repo, &mut run, dirty);
    batch.history.runs.push(run);
    batch
}

/// Says of `run` that it tested what is checked out.
pub(super) fn set_checkout(repo: &Repository, run: &mut Run, dirty: bool) {
    let checkout = repo.checkout();
    run.commit.clone_from(&checkout.commit);
    run.branch.clone_from(&checkout.branch);
    run.dirty = dirty;
}

/// The results of `cases`, whose tests and files this adds to `batch`.
pub(super) fn results_of(repo: &Repository, cases: &[Case], batch: &mut Batch) -> Vec<TestResult> {
    let mut results = Vec::with_capacity(cases.len());
    for case in cases {
        let test = batch.history.tests.intern(&case.id);
        if let Some(file) = &case.file {
            batch.files.resize(batch.history.tests.len(), None);
            batch.files[test] = Some(file_to_store(repo, file));
        }
        let mut result = TestResult::new(test, case.seconds, case.outcome);
        result.flaky = case.flaky;
        results.push(result);
    }
    results
}

/// An absolute path below the root is stored from there, so that it holds in every clone.
fn file_to_store(repo: &Repository, file: &str) -> String {
    let path = Path::new(file);
    if path.starts_with(repo.root())
        && let Some(relative) = repo.relative(path)
    {
        return relative;
    }
    file.into()
}
