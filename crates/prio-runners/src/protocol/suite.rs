//! The folder of one runner process, which its workers share.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::listing::Listed;

pub(super) const LISTING: &str = "listing.json";

pub(super) struct SuiteFolder {
    pub(super) path: PathBuf,
    /// What it listed, and which call of the planner got that.
    pub(super) listed: Option<(Listed, usize)>,
}

impl SuiteFolder {
    pub(super) fn asks_for_a_plan(&self) -> bool {
        self.path.join(LISTING).exists()
    }

    pub(super) fn listed(&self) -> Option<&Listed> {
        self.listed.as_ref().map(|(listed, _)| listed)
    }

    /// The file of events of each of its processes.
    pub(super) fn logs(&self) -> Vec<PathBuf> {
        files_with_extension(&self.path, "jsonl")
    }

    pub(super) fn trace_files(&self) -> Vec<PathBuf> {
        files_with_extension(&self.path, "trace")
    }
}

/// The messages in a file that has one on each line. A line that a kill has cut short is passed
/// over, and so is a kind of message that this release does not know.
pub(crate) fn messages_in<T: DeserializeOwned>(file: &Path) -> Vec<T> {
    let bytes = fs::read(file).unwrap_or_default();
    let mut messages = Vec::new();
    for (index, line) in String::from_utf8_lossy(&bytes).lines().enumerate() {
        match serde_json::from_str(line) {
            Ok(message) => messages.push(message),
            // The error's own text may quote the line.
            Err(error) => tracing::debug!(
                file = %file.display(),
                line = index + 1,
                column = error.column(),
                "passed over a line"
            ),
        }
    }
    messages
}

pub(crate) fn files_with_extension(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = files_in(folder);
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files
}

/// In the order of their names.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}
