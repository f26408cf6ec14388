//! What a coverage tool says that each test executed.

use std::collections::{BTreeMap, BTreeSet};

/// What ran in each source file, by the file's path as the tool spells it.
pub type Files = BTreeMap<String, Hits>;

/// Coverage of source files, test by test.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoverageReport {
    /// What each test executed, by its id.
    pub tests: BTreeMap<String, Files>,
    /// What ran outside any test, such as on import, or under no test's name.
    pub outside_tests: Files,
}

impl CoverageReport {
    /// What `test` executed in the file at `path`, to be added to. `None` is outside any test.
    pub fn hits_mut(&mut self, test: Option<&str>, path: &str) -> &mut Hits {
        let files = match test {
            Some(test) => self.tests.entry(test.to_owned()).or_default(),
            None => &mut self.outside_tests,
        };
        files.entry(path.to_owned()).or_default()
    }

    /// Adds all that `other` holds.
    pub fn merge(&mut self, other: Self) {
        merge_files(&mut self.outside_tests, other.outside_tests);
        for (test, files) in other.tests {
            merge_files(self.tests.entry(test).or_default(), files);
        }
    }
}

fn merge_files(into: &mut Files, files: Files) {
    for (path, hits) in files {
        into.entry(path).or_default().merge(hits);
    }
}

/// What ran at least once in one source file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hits {
    /// Lines, counted from 1.
    pub lines: BTreeSet<u32>,
    /// Branches that were taken.
    pub branches: BTreeSet<Branch>,
    /// Functions, by the tool's names for them.
    pub functions: BTreeSet<String>,
}

impl Hits {
    pub(crate) fn merge(&mut self, other: Self) {
        if *self == Self::default() {
            *self = other;
        } else {
            self.lines.extend(other.lines);
            self.branches.extend(other.branches);
            self.functions.extend(other.functions);
        }
    }
}

/// One of the ways out of a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch {
    /// The line that it leaves.
    pub line: u32,
    /// A number that tells it from the line's other branches, such as the line that it leads to.
    pub arm: i64,
}
