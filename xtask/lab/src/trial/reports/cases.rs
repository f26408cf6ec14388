//! The JSON report of Vitest, where each test case counts as a test.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::trial::seen::Seen;

/// For each case that has any, what was put into its `task.meta.marks`.
pub type Marks = BTreeMap<String, Vec<usize>>;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<FileResult>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileResult {
    name: PathBuf,
    assertion_results: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    /// In milliseconds.
    duration: Option<f64>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
struct Meta {
    marks: Option<Vec<usize>>,
}

/// `by_file` with cases in place of its files. The files go by their paths, since the order in which
/// they ran depends on the workers.
pub fn read(reports: &[Vec<u8>], tree: &Path, by_file: Seen) -> (Seen, Marks) {
    let mut files = Vec::new();
    for report in reports {
        // A run that is ended may leave half a report.
        files.extend(serde_json::from_slice::<Report>(report).unwrap_or_default().test_results);
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    let mut seen = Seen { ran: Vec::new(), failed: BTreeSet::new(), ..by_file };
    let mut marks = Marks::new();
    let mut taken = BTreeSet::new();
    for file in files {
        let path = file.name.strip_prefix(tree).unwrap_or(&file.name);
        for case in file.assertion_results {
            let id = distinct(case.name_in(path), &mut taken);
            match case.status.as_str() {
                "passed" => {}
                "failed" => _ = seen.failed.insert(id.clone()),
                _ => _ = seen.skipped.insert(id.clone()),
            }
            if let Some(own) = case.meta.marks {
                marks.insert(id.clone(), own);
            }
            seen.ran.push((id, case.duration.unwrap_or_default() / 1000.0));
        }
    }
    (seen, marks)
}

impl Case {
    fn name_in(&self, path: &Path) -> String {
        let mut parts = vec![path.display().to_string()];
        parts.extend(self.ancestor_titles.iter().filter(|title| !title.is_empty()).cloned());
        parts.push(self.title.clone());
        parts.join("::")
    }
}

/// A repeated name ends in ` #2`, ` #3` and so on.
pub fn distinct(name: String, taken: &mut BTreeSet<String>) -> String {
    let mut id = name.clone();
    let mut count = 1;
    while !taken.insert(id.clone()) {
        count += 1;
        id = format!("{name} #{count}");
    }
    id
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_of_one_title_stay_apart_and_files_go_by_path() {
        let report = br#"{"testResults": [
            {"name": "/p/b.js", "assertionResults": [
                {"ancestorTitles": ["cart"], "title": "adds", "status": "passed", "duration": 500, "meta": {"marks": [3]}},
                {"ancestorTitles": ["cart"], "title": "adds", "status": "failed", "duration": 250, "meta": {}}
            ]},
            {"name": "/p/a.js", "assertionResults": [{"ancestorTitles": [], "title": "later", "status": "todo"}]}
        ]}"#;
        let (seen, marks) = read(&[report.to_vec()], Path::new("/p"), Seen::default());
        let ran = [("a.js::later", 0.0), ("b.js::cart::adds", 0.5), ("b.js::cart::adds #2", 0.25)];
        assert_eq!(seen.ran, ran.map(|(test, seconds)| (test.to_string(), seconds)));
        assert_eq!(Vec::from_iter(seen.failed), ["b.js::cart::adds #2"]);
        assert_eq!(Vec::from_iter(seen.skipped), ["a.js::later"]);
        assert_eq!(Vec::from_iter(marks), [("b.js::cart::adds".to_string(), vec![3])]);
    }
}
