//! What a runner offers, and what it is told to do with it.

use std::path::PathBuf;

use serde::Deserialize;

use crate::Runner;

/// The tests that a command would run, after the user's own filters, in the runner's own order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    /// The runner that lists them.
    pub runner: Runner,
    /// The folder that the ids are relative to.
    pub project: PathBuf,
    /// The tests. No two have the same id.
    pub tests: Vec<ListedTest>,
    /// Whether the command is known to filter the suite by name.
    pub filtered: bool,
    /// How many tests run at once.
    pub workers: usize,
    /// Whether tests of one file share a process, and a line of the runner's output.
    pub shares_processes: bool,
    /// The user's flag that asks for the runner's own order, such as pytest's `--stepwise`.
    pub ordered_by: Option<String>,
}

/// One thing that a runner can order: a case, or for some runners a file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ListedTest {
    /// What the runner calls it.
    pub id: String,
    /// `classname::name` as the runner's own JUnit report spells it.
    pub junit_id: Option<String>,
    /// The file that defines it, as an absolute path.
    pub file: Option<PathBuf>,
    /// Tests with the same unit are moved, kept and sharded as one, in their listed order.
    pub unit: Option<String>,
    /// The shared fixtures that it needs, widest first. Leaving a set-up's tests and coming back
    /// to them pays for it again.
    pub setups: Vec<String>,
    /// Where a marker pins it.
    pub place: Place,
}

impl ListedTest {
    /// A test of which only the id is known.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }
}

/// The part of a run that a test belongs in. Tests that are pinned keep their listed order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// Before the others.
    First,
    /// Wherever it is best.
    #[default]
    Anywhere,
    /// After the others.
    Last,
}

/// The tests to run, as positions in [`Listing::tests`]. A test that it lacks is left out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schedule {
    /// The order, cut into batches that are each best run by one worker.
    pub batches: Vec<Vec<usize>>,
}

impl Schedule {
    /// The tests in order.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.batches.iter().flatten().copied()
    }

    /// The ids of the tests, in order.
    pub fn ids<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        self.order().map(|test| listing.tests[test].id.as_str()).collect()
    }

    /// The tests of `listing` that are left out.
    pub(crate) fn left_out<'a>(&self, listing: &'a Listing) -> Vec<&'a ListedTest> {
        let mut tests: Vec<_> = listing.tests.iter().map(Some).collect();
        self.order().for_each(|test| tests[test] = None);
        tests.into_iter().flatten().collect()
    }
}
