//! What the store knows of a suite and of its tests.

use prio_core::Evidence;
use prio_impact::{Candidate, Past};
use prio_repo::StoredTraces;
use prio_store::{Snapshot, Summary};
use prio_suite::{Findings, Listing, Pair, TestId};

use crate::error::Error;
use crate::stored_suite::{StoredSuite, Tests};

/// What can be read before a runner has listed its tests.
pub(crate) struct Known {
    pub(crate) traces: StoredTraces,
    pub(crate) findings: Findings,
    pub(crate) pairs: Vec<Pair>,
}

impl Known {
    /// `listing` need have no tests yet. It tells whose traces to take.
    pub(crate) fn load(suite: StoredSuite, listing: Option<&Listing>) -> Result<Self, Error> {
        let StoredSuite { workspace, store, scope } = suite;
        let environment = listing.and_then(|listing| listing.environment.as_ref());
        let settings = environment.map(|environment| &environment.settings);
        let traces = workspace.while_git_looks(|| {
            StoredTraces::load(workspace, store, scope, interpreter_of(listing), settings)
        })?;
        if let Some(traces) = traces.found() {
            // The text that an edit starts from is mostly the one that was traced.
            traces.share_modules(workspace.repo().modules());
        }
        let findings = store.findings(scope, &workspace.repo().branches())?;
        Ok(Self { traces, findings, pairs: store.pairs(scope)? })
    }
}

pub(crate) fn interpreter_of(listing: Option<&Listing>) -> Option<&str> {
    Some(&listing?.environment.as_ref()?.interpreter)
}

/// Some tests with their history. A test goes by its position here.
pub(crate) struct KnownTests {
    pub(crate) ids: Vec<TestId>,
    /// Each one's number in the summary. A new test has none.
    numbers: Vec<Option<usize>>,
    summary: Summary,
}

impl KnownTests {
    /// A scope that has coverage and no run has the tests of `snapshots`.
    pub(crate) fn load(
        suite: StoredSuite,
        tests: Tests,
        snapshots: &[Snapshot],
    ) -> Result<Self, Error> {
        let repo = suite.workspace.repo();
        let mut summary = suite.store.summary(suite.scope, &repo.branches(), tests.listing())?;
        if matches!(tests, Tests::Stored) {
            summary.forget_deleted(|file| repo.root().join(file).exists());
        }
        let mut known = Self { ids: Vec::new(), numbers: Vec::new(), summary };
        match tests {
            Tests::Listed(listing) => {
                for id in listing.ids() {
                    known.numbers.push(known.summary.find(&id.text));
                    known.ids.push(id.clone());
                }
            }
            Tests::Named(ids) => {
                for id in ids.iter() {
                    known.add_named(id);
                }
            }
            Tests::Stored if known.summary.current.is_empty() => {
                for id in snapshots.iter().flat_map(|snapshot| snapshot.report.tests.keys()) {
                    known.add_named(id);
                }
            }
            Tests::Stored => {
                for &number in &known.summary.current {
                    let id = &known.summary.tests[number];
                    known.ids.push(with_file(id, Some(number), &known.summary));
                    known.numbers.push(Some(number));
                }
            }
        }
        Ok(known)
    }

    fn add_named(&mut self, id: &str) {
        let number = self.summary.find(id);
        self.ids.push(with_file(id, number, &self.summary));
        self.numbers.push(number);
    }

    /// The id that the store has for `test`, which may have been named by its JUnit id.
    pub(crate) fn stored_id(&self, test: usize) -> &str {
        match self.numbers[test] {
            Some(number) => &self.summary.tests[number],
            None => &self.ids[test].text,
        }
    }

    /// Their costs and track records.
    pub(crate) fn evidence(&self) -> Evidence {
        self.summary.memory.evidence(self.numbers.iter().copied())
    }

    /// What those that have been timed usually take together.
    pub(crate) fn usual_seconds(&self) -> f64 {
        let mut seconds = 0.0;
        for &number in self.numbers.iter().flatten() {
            seconds += self.summary.memory.track_record(number).usual_cost().unwrap_or(0.0);
        }
        seconds
    }

    /// For each, whether the runner itself skipped it the last time.
    pub(crate) fn skipped_last(&self) -> Vec<bool> {
        let mut skipped = Vec::new();
        for number in &self.numbers {
            skipped.push(number.is_some_and(|number| self.summary.skipped_last(number)));
        }
        skipped
    }

    pub(crate) fn candidates(&self, findings: &Findings) -> Vec<Candidate<'_>> {
        let mut candidates = Vec::with_capacity(self.ids.len());
        for (test, id) in self.ids.iter().enumerate() {
            let past = self.past_of(test, findings);
            candidates.push(Candidate { id: &id.text, traced_as: self.stored_id(test), past });
        }
        candidates
    }

    fn past_of(&self, test: usize, findings: &Findings) -> Past {
        let record = self.numbers[test].map(|number| self.summary.memory.track_record(number));
        if record.is_some_and(|record| record.failed_last()) {
            Past::FailedLastTime
        } else if findings.failure_of(&self.ids[test].text).is_some() {
            Past::UnclearedFailure
        } else if record.is_some() {
            Past::Passed
        } else {
            Past::New
        }
    }

    /// The tests of the last runs that `listing` shows to be gone.
    pub(crate) fn deleted_from(&self, listing: &Listing) -> Vec<String> {
        listing.deleted(self.summary.current.iter().map(|&number| &self.summary.tests[number]))
    }

    /// How many tests of the last runs are not among these.
    pub(crate) fn count_missing(&self) -> usize {
        let mut is_here = vec![false; self.summary.tests.len()];
        for &number in self.numbers.iter().flatten() {
            is_here[number] = true;
        }
        self.summary.current.iter().filter(|&&number| !is_here[number]).count()
    }

    /// Whether the runner orders files, and the recorded reports name none.
    pub(crate) fn reports_lack_files(&self) -> bool {
        self.summary.lacks_files()
    }
}

fn with_file(id: &str, number: Option<usize>, summary: &Summary) -> TestId {
    let file = number.and_then(|number| summary.files[number].clone());
    TestId { file, ..TestId::new(id) }
}
