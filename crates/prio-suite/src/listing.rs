//! What a runner offers.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Bound;

use serde::Deserialize;

use crate::id::TestId;

/// The tests that a command would run, after the user's own filters, in the runner's own order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    /// The name of the runner that lists them.
    pub runner: String,
    /// The folder that the ids are relative to, from the repository's root.
    pub project: String,
    /// What tells it from the other suites of that folder, such as a task's name.
    pub part: Option<String>,
    /// What the ids stand for.
    pub granularity: Granularity,
    /// The tests. No two have the same id.
    pub tests: Vec<Test>,
    /// The runner's own order as positions in `tests`, where that follows a cache of the runner's
    /// and `tests` has a steadier one.
    pub cached_order: Option<Vec<usize>>,
    /// Whether the command is known to filter the suite by name.
    pub filtered: bool,
    /// The starts of the ids, such as a file's, under which the runner has seen every test there
    /// is. None is the start of another.
    pub complete: BTreeSet<String>,
    /// The ids that it has seen, and that the user's filters leave out.
    pub filtered_out: Vec<String>,
    /// How many tests run at once.
    pub workers: usize,
    /// Whether tests of one file share a process, and a line of the runner's output.
    pub shares_processes: bool,
    /// The user's flag or setting that asks for the runner's own order.
    pub ordered_by: Option<String>,
    /// What the tests are about to run in, if traces make that matter.
    pub environment: Option<Environment>,
}

/// What tests run in.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Environment {
    /// What runs them, without its least version number.
    pub interpreter: String,
    /// Each thing that a result may rest on, such as a package's version.
    pub settings: BTreeMap<String, String>,
}

impl Listing {
    /// A listing of which only the tests' ids are known.
    pub fn of(ids: impl IntoIterator<Item = TestId>) -> Self {
        Self { tests: ids.into_iter().map(Test::from).collect(), ..Self::default() }
    }

    /// The tests' ids.
    pub fn ids(&self) -> impl Iterator<Item = &TestId> {
        self.tests.iter().map(|test| &test.id)
    }

    /// The entry of [`Self::complete`] that `id` starts with.
    pub fn complete_start(&self, id: &str) -> Option<&str> {
        // No entry starts another, so only the last one that sorts before `id` can start it.
        let up_to_id = (Bound::Unbounded, Bound::Included(id));
        let start = self.complete.range::<str, _>(up_to_id).next_back()?;
        if id.starts_with(start) { Some(start) } else { None }
    }

    /// Those of `known` that the runner would have seen if they were still there.
    pub fn deleted<'a>(&self, known: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut seen: HashSet<&str> = self.ids().map(|id| id.text.as_str()).collect();
        seen.extend(self.filtered_out.iter().map(String::as_str));
        let mut deleted = Vec::new();
        for id in known {
            if !seen.contains(id) && self.complete_start(id).is_some() {
                deleted.push(id.to_string());
            }
        }
        deleted
    }

    /// The tests in the order that the plain command gives them.
    pub fn own_order(&self) -> Vec<usize> {
        match &self.cached_order {
            Some(order) => order.clone(),
            None => (0..self.tests.len()).collect(),
        }
    }

    /// Each test's place in that order.
    pub fn own_places(&self) -> Vec<usize> {
        let mut places = vec![0; self.tests.len()];
        for (place, test) in self.own_order().into_iter().enumerate() {
            places[test] = place;
        }
        places
    }
}

/// What a runner can put in order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Granularity {
    /// Single tests.
    #[default]
    Test,
    /// Whole files. A recorded case counts toward its file.
    File,
}

/// One thing that a runner can order: a case, or for some runners a file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Test {
    /// What it is called.
    pub id: TestId,
    /// What it was called in the last run, before its file moved.
    pub former: Option<String>,
    /// What the runner loads as one where that is more than a file, as a Go package is.
    pub package: Option<String>,
    /// Tests with the same tie are moved, kept and sharded as one, in their listed order.
    pub tie: Option<String>,
    /// The shared fixtures that it needs, widest first. Leaving a set-up's tests and coming back
    /// to them pays for it again.
    pub setups: Vec<String>,
    /// Where a marker pins it.
    pub pin: Pin,
}

impl Test {
    /// What the test is loaded with, and so may share state with. Without a file it stands alone.
    pub fn file_or_package(&self) -> &str {
        self.package.as_deref().or(self.id.file.as_deref()).unwrap_or(&self.id.text)
    }
}

impl From<TestId> for Test {
    fn from(id: TestId) -> Self {
        Self { id, ..Self::default() }
    }
}

/// The part of a run that a test belongs in. Tests that are pinned keep their listed order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pin {
    /// Before the others.
    First,
    /// Wherever it is best.
    #[default]
    Anywhere,
    /// After the others.
    Last,
}
