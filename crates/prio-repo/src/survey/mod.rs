//! All that a repository and its store tell about a suite, as [`Evidence`].
//!
//! Three states of the code meet here: the one that coverage was measured on, the base, and the
//! work tree. From the base to the work tree is the *change*, where a fault would be. From the
//! measurement to the base is the *drift*, which may have altered what a test reaches.

mod base;
mod caches;
mod change;
mod coverage;
mod impact;
mod past;
mod reach;
mod test_files;

use std::thread;

use prio_core::{Change, Evidence, Hints, Ids, Subset};
use prio_store::{Detail, Store, Summary};
use prio_suite::{Listing, TestId};
use prio_techniques::Selector;
use prio_techniques::names::Affinity;

use self::base::Base;
use self::change::FileChange;
use self::impact::{Assessor, changed_definitions};
use self::reach::Reach;
use self::test_files::name_of;
use crate::source::Outlines;
use crate::{Error, Repository};

const NO_COVERAGE: &str =
    "no coverage is recorded for these tests; record it with `prio run --coverage`";

/// The tests to survey.
#[derive(Debug, Clone, Copy)]
pub enum Tests<'a> {
    /// Those that the store takes to be in the suite today.
    Stored,
    /// These, each by its own id or its JUnit id.
    Named(&'a Ids),
    /// Those that a runner has just listed.
    Listed(&'a Listing),
}

/// A suite, and what is known about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Survey {
    /// The tests, by their numbers in the evidence.
    pub tests: Vec<TestId>,
    /// What a technique may see. Its coverage leaves out the tests' own code.
    pub evidence: Evidence,
    /// The functions, as `path::name`, by their numbers in the evidence.
    pub functions: Ids,
    /// The tests that `prio.toml` says always run.
    pub always: Vec<usize>,
    /// Why the change is not known, if it is not.
    pub unknown_change: Option<String>,
    /// What whoever selects should hear, such as that no test reaches a changed function.
    pub selection_notes: Vec<String>,
    /// Whether the recorded reports are no help since they name no files.
    pub lacks_files: bool,
    /// For each test, whether the runner itself skipped it the last time.
    pub skipped_last: Vec<bool>,
    /// The tests of the last runs that the listing shows to be gone.
    pub deleted: Vec<String>,
    /// For each test, why its coverage cannot vouch for it.
    reasons_to_keep: Vec<Option<&'static str>>,
    /// Why a selection has to keep every test.
    keep_all: Option<String>,
}

impl Survey {
    /// The tests that `selector` keeps and those that always run. Where selecting would not be
    /// safe, that is every test, and the text says why.
    pub fn select(&self, selector: &dyn Selector) -> (Subset, Option<String>) {
        let selected = match &self.keep_all {
            Some(reason) => Err(reason.clone()),
            None => (selector.select(&self.evidence))
                .map_err(|missing| format!("`{}` {missing}", selector.name())),
        };
        let keep = |test: usize| {
            self.always.binary_search(&test).is_ok()
                || selected.as_ref().map_or(true, |subset| subset.contains(test))
        };
        let subset = Subset::from_fn(self.tests.len(), keep);
        (subset, selected.err().map(|reason| format!("keeping every test: {reason}")))
    }

    /// Why a selection keeps `test` even if its coverage does not reach the change.
    pub fn kept_regardless(&self, test: usize) -> Option<&'static str> {
        self.always.binary_search(&test).map(|_| "always runs").ok().or(self.reasons_to_keep[test])
    }
}

impl Repository {
    /// What is known about `tests` of `scope`. The change is the work tree against `since`, or else
    /// against the merge base with the default branch. Statements and branches need
    /// [`Detail::Everything`].
    pub fn survey(
        &self,
        store: &Store,
        scope: &str,
        tests: Tests<'_>,
        since: Option<&str>,
        detail: Detail,
    ) -> Result<Survey, Error> {
        let config = self.config()?;
        let listing = if let Tests::Listed(listing) = tests { Some(listing) } else { None };
        let (git, checkout) = (self.git(), self.checkout());
        // Git takes about as long as the store does.
        let (summary, base) = thread::scope(|threads| {
            let base = threads.spawn(|| Base::find(git, checkout, since));
            (store.summary(scope, &self.branches(), listing), base.join().expect("it never panics"))
        });
        let mut summary = summary?;
        if matches!(tests, Tests::Stored) {
            summary.forget_deleted(|file| self.root().join(file).exists());
        }
        let snapshots = store.coverage(scope, listing, detail)?;
        let measured = snapshots.iter().flat_map(|snapshot| snapshot.report.tests.keys());
        let (tests, known) = suite(tests, &summary, measured);
        let stored_ids = tests.iter().zip(&known).map(|(test, known)| match known {
            Some(known) => &summary.tests[*known],
            None => test.text.as_str(),
        });

        let outlines = Outlines::default();
        let changes = change::find(self, store.path(), since, base?, &snapshots, &outlines);
        let reach = Reach::new(&snapshots, &changes, stored_ids, &outlines);
        let assessor = Assessor { root: self.root(), config, tests: &tests, reach: &reach };
        let impact = assessor.of(&changes.files);
        let mut reasons_to_keep: Vec<_> = (0..tests.len())
            .map(|test| match reach.snapshot_of(test) {
                None => Some("has no recorded coverage"),
                Some(_) => impact.indirect.get(&test).copied(),
            })
            .collect();
        let has_coverage = (0..tests.len()).any(|test| reach.snapshot_of(test).is_some());
        let mut keep_all = (changes.unknown.clone())
            .or_else(|| (!has_coverage).then(|| NO_COVERAGE.into()))
            .or_else(|| impact.unplaced.clone());
        let stale = assessor.stale_tests(&changes.drifts);
        keep_all = keep_all.or(stale.everything);
        for &test in &stale.tests {
            reasons_to_keep[test] = Some("has coverage that is out of date");
        }

        let affinity = name_affinity(&tests, &changes.files);
        let hints = tests.iter().enumerate().map(|(at, test)| {
            let mut hints = Hints::default();
            hints.severity = config.severity(&test.text);
            hints.edited = impact.edited.contains(&at);
            hints.coverage_unknown = has_coverage && reasons_to_keep[at].is_some();
            hints.name_affinity = affinity[at];
            hints
        });
        let mut evidence = summary.memory.evidence(known.iter().copied());
        evidence = evidence.with_hints(hints.collect()).expect("the weights were checked");
        let (shown, functions) = coverage::shown_functions(&reach);
        if has_coverage {
            evidence = coverage::add(evidence, &reach, &shown, &changes.files, config, detail);
        }
        if changes.unknown.is_none() || !changes.files.is_empty() {
            let functions = impact.functions.iter().filter_map(|&function| shown[function]);
            let mut change = Change::new(functions.collect());
            change.unplaced = keep_all.is_some();
            evidence = evidence.with_change(change);
        }
        let current = summary.current.iter().map(|&test| &summary.tests[test]);
        Ok(Survey {
            deleted: listing.map(|listing| listing.deleted(current)).unwrap_or_default(),
            always: (0..tests.len()).filter(|&at| config.always_runs(&tests[at].text)).collect(),
            selection_notes: changes
                .note
                .into_iter()
                .chain(impact.notes)
                .chain(stale.note)
                .collect(),
            unknown_change: changes.unknown,
            lacks_files: summary.lacks_files(),
            skipped_last: known
                .iter()
                .map(|it| it.is_some_and(|it| summary.skipped_last(it)))
                .collect(),
            tests,
            evidence,
            functions,
            reasons_to_keep,
            keep_all,
        })
    }
}

fn name_affinity(tests: &[TestId], change: &[FileChange]) -> Vec<f64> {
    if change.is_empty() {
        return vec![0.0; tests.len()];
    }
    let (suite, paths) = (Vec::from_iter(0..tests.len()), change.iter().map(|it| it.path.as_str()));
    Affinity::new(tests.iter().map(name_of)).of(&suite, paths, changed_definitions(change))
}

/// The tests, and the number that each has in `summary`.
fn suite<'a>(
    tests: Tests<'_>,
    summary: &Summary,
    measured: impl Iterator<Item = &'a String>,
) -> (Vec<TestId>, Vec<Option<usize>>) {
    let test = |id: &str, known: Option<usize>| {
        let file = known.and_then(|known| summary.files[known].clone());
        (TestId { file, ..TestId::new(id) }, known)
    };
    let named = |id: &str| test(id, summary.find(id));
    match tests {
        Tests::Listed(listing) => {
            listing.ids().map(|test| (test.clone(), summary.find(&test.text))).unzip()
        }
        Tests::Named(ids) => ids.iter().map(named).unzip(),
        Tests::Stored if summary.current.is_empty() => measured.map(|id| named(id)).unzip(),
        Tests::Stored => {
            summary.current.iter().map(|&known| test(&summary.tests[known], Some(known))).unzip()
        }
    }
}
