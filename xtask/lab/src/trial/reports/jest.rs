//! The JSON report of Jest, which Vitest writes too. A file counts as one test.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::trial::seen::Seen;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<FileResult>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileResult {
    name: PathBuf,
    status: String,
    start_time: f64,
    end_time: f64,
    assertion_results: Vec<IgnoredAny>,
}

pub fn read(reports: &[Vec<u8>], tree: &Path) -> Seen {
    let mut files = Vec::new();
    for report in reports {
        // A run that is ended may leave half a report.
        files.extend(serde_json::from_slice::<Report>(report).unwrap_or_default().test_results);
    }
    files.sort_by(|a, b| a.start_time.total_cmp(&b.start_time));
    let mut seen = Seen::default();
    for file in files {
        let id = file.name.strip_prefix(tree).unwrap_or(&file.name).display().to_string();
        if file.status == "failed" {
            seen.failed.insert(id.clone());
            if file.assertion_results.is_empty() {
                seen.uncollected.insert(id.clone());
            }
        }
        seen.ran.push((id, (file.end_time - file.start_time) / 1000.0));
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_fails_without_a_case_has_not_loaded() {
        let report = br#"{"testResults": [
            {"name": "/p/a.js", "status": "failed", "startTime": 0, "endTime": 500, "assertionResults": [{}]},
            {"name": "/p/b.js", "status": "failed", "startTime": 1, "endTime": 1, "assertionResults": []}
        ]}"#;
        let seen = read(&[report.to_vec()], Path::new("/p"));
        assert_eq!(seen.ran, [("a.js".into(), 0.5), ("b.js".into(), 0.0)]);
        assert_eq!(Vec::from_iter(seen.failed), ["a.js", "b.js"]);
        assert_eq!(Vec::from_iter(seen.uncollected), ["b.js"]);
    }
}
