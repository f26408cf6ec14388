//! What the fuzz targets share.

use std::fs;
use std::path::Path;

use prio_core::Subject;
use prio_impact::{Candidate, Observed, Reason, Texts, Traces, decide};
use tempfile::TempDir;

/// Calls `read` with the path of a file that holds `bytes`.
pub fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    read(&path)
}

/// The first `N` parts of `bytes`, which have a form feed between them. One that it lacks is empty.
pub fn parts<const N: usize>(bytes: &[u8]) -> [&[u8]; N] {
    let mut parts = bytes.splitn(N, |&byte| byte == b'\x0c');
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// A project of one file.
pub fn tree(path: &str, text: &str) -> Texts {
    Texts::new([(path, text)])
}

/// Asks `traces` all that a run asks of them, for the files of `tree`, and merges them.
pub fn select(traces: Traces, tree: &Texts) {
    let decisions = decide(&traces, &traces.changes(tree, None, &()), &());
    let tests = Vec::from_iter(traces.entered().map(|(test, _)| Candidate::passed(test)));
    let selection = decisions.for_tests(&tests, &());
    let unloaded = Vec::from_iter(decisions.files_to_leave_unloaded().files.values().flatten());
    for (position, test) in tests.iter().enumerate() {
        let reason = selection.reason(position);
        // Wording a chain walks all of it.
        let words = reason.to_string();
        if unloaded.iter().any(|id| *id == test.id) {
            assert!(matches!(reason, Reason::Unreached | Reason::LoadsModule(_)), "{words}");
        }
    }
    let merged = traces.merged(Observed::default().into_traces(tree, &(), None), &[], tree, &());
    Traces::from_bytes(&merged.to_bytes()).unwrap();
}

/// The value, if the input was accepted. A refusal must blame the input.
pub fn accepted<T>(result: prio_formats::Result<prio_formats::Parsed<T>>) -> Option<T> {
    result.inspect_err(|error| assert!(error.is_bad_input(), "{error}")).ok().map(|it| it.value)
}

/// Takes every step that a command could take on `subject`.
pub fn walk(subject: &Subject) {
    let suites = subject.suites().iter().map(Some).chain([None]);
    for suite in suites {
        for version in subject.versions().iter().map(Some).chain([None]) {
            let step = subject.step(suite, version);
            assert_eq!(step.tests.len(), step.evidence.test_count());
        }
    }
}
