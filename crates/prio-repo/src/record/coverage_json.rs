//! The JSON of the coverage in a run report. Like the rest of that, it only gains keys.

use std::collections::{BTreeMap, BTreeSet};

use prio_formats::{Branch, Files, Hits};
use prio_source::Modules;
use prio_store::{Snapshot, Untracked};
use serde::{Deserialize, Serialize};

use crate::measured::measured_text;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SnapshotJson {
    commit: Option<String>,
    /// The text of each measured file that git tracks.
    sources: BTreeMap<String, String>,
    /// The digest of each of the others.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    untracked: BTreeMap<String, String>,
    tests: BTreeMap<String, FilesJson>,
    outside_tests: FilesJson,
}

type FilesJson = BTreeMap<String, HitsJson>;

#[derive(Serialize, Deserialize)]
struct HitsJson {
    lines: BTreeSet<u32>,
    /// The line and the arm of each.
    branches: Vec<(u32, i64)>,
    functions: BTreeSet<String>,
}

impl From<&Snapshot> for SnapshotJson {
    fn from(snapshot: &Snapshot) -> Self {
        let mut json = Self {
            commit: snapshot.commit.clone(),
            outside_tests: files_to_json(&snapshot.report.outside_tests),
            ..Self::default()
        };
        for (path, source) in &snapshot.sources {
            json.sources.insert(path.clone(), source.text.clone());
        }
        for (path, file) in &snapshot.untracked {
            json.untracked.insert(path.clone(), file.digest.clone());
        }
        for (test, files) in &snapshot.report.tests {
            json.tests.insert(test.clone(), files_to_json(files));
        }
        json
    }
}

impl SnapshotJson {
    pub(super) fn into_snapshot(self) -> Snapshot {
        let mut snapshot = Snapshot { commit: self.commit, ..Snapshot::default() };
        for (path, text) in self.sources {
            let source = measured_text(&Modules::default(), &path, text);
            snapshot.sources.insert(path, source);
        }
        for (path, digest) in self.untracked {
            snapshot.untracked.insert(path, Untracked { digest, module: Vec::new() });
        }
        for (test, files) in self.tests {
            snapshot.report.tests.insert(test, files_from_json(files));
        }
        snapshot.report.outside_tests = files_from_json(self.outside_tests);
        snapshot
    }
}

fn files_to_json(files: &Files) -> FilesJson {
    let mut json = FilesJson::new();
    for (path, hits) in files {
        let hits = HitsJson {
            lines: hits.lines.clone(),
            branches: hits.branches.iter().map(|branch| (branch.line, branch.arm)).collect(),
            functions: hits.functions.clone(),
        };
        json.insert(path.clone(), hits);
    }
    json
}

fn files_from_json(json: FilesJson) -> Files {
    let mut files = Files::new();
    for (path, HitsJson { lines, branches, functions }) in json {
        let mut hits = Hits::default();
        hits.lines = lines;
        hits.branches = branches.into_iter().map(|(line, arm)| Branch { line, arm }).collect();
        hits.functions = functions;
        files.insert(path, hits);
    }
    files
}
