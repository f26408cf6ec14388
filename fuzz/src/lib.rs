//! What the fuzz targets share.

use std::fs;
use std::path::Path;

use prio_core::Subject;
use tempfile::TempDir;

/// Calls `read` with the path of a file that holds `bytes`.
pub fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    read(&path)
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
