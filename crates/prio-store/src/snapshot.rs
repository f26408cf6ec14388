//! Per-test coverage, with the text that it was measured on where git tracks that.

use std::collections::BTreeMap;

use prio_formats::CoverageReport;
use prio_suite::hex_digest;

/// The text of a file as it was when coverage was measured.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MeasuredText {
    /// The text.
    pub text: String,
    /// A serialized parse of the text, which saves its reader time. The store does not look inside.
    pub module: Vec<u8>,
}

/// What is kept of a measured file that git does not track, since its text may hold secrets.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Untracked {
    /// The digest of its text.
    pub digest: String,
    /// As in [`MeasuredText`], with no literal in it. It may be empty.
    pub module: Vec<u8>,
}

impl Untracked {
    /// For a file that holds `text`.
    pub fn of(text: &str) -> Self {
        Self { digest: hex_digest([text]), module: Vec::new() }
    }

    /// Whether the file held `text`.
    pub fn was(&self, text: &str) -> bool {
        self.digest == hex_digest([text])
    }
}

/// One measurement of coverage. Its line numbers are those of its own sources.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    /// What each test ran.
    pub report: CoverageReport,
    /// The commit that was checked out.
    pub commit: Option<String>,
    /// The measured files that git tracks, by their paths in the report.
    pub sources: BTreeMap<String, MeasuredText>,
    /// The other measured files.
    pub untracked: BTreeMap<String, Untracked>,
}

impl Snapshot {
    /// The paths of the measured files of both kinds.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.sources.keys().chain(self.untracked.keys())
    }

    /// Whether no file that both have measured is known to differ between the two.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.sources.iter().all(|(path, source)| other.agrees_on_text(path, source))
            && self.untracked.iter().all(|(path, file)| other.agrees_on_digest(path, file))
    }

    fn agrees_on_text(&self, path: &str, source: &MeasuredText) -> bool {
        match self.sources.get(path) {
            Some(own) => own == source,
            None => self.untracked.get(path).is_none_or(|own| own.was(&source.text)),
        }
    }

    fn agrees_on_digest(&self, path: &str, file: &Untracked) -> bool {
        match self.sources.get(path) {
            Some(own) => file.was(&own.text),
            None => self.untracked.get(path).is_none_or(|own| own.digest == file.digest),
        }
    }
}
