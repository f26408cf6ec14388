//! All that a repository and its store tell about a suite, as [`Evidence`].
//!
//! Traces say which tests today's files reach. The *change*, from the base to the work tree, only
//! guides the order.

mod base;
mod change;
mod coverage;
mod covered;
mod edited;
mod past;
mod selection;

use std::thread;

use prio_core::{Change, Evidence, Hints, Ids};
use prio_impact::{Candidate, Past, reached_test_uses_what_others_alter};
use prio_store::{Detail, Store, Summary};
use prio_suite::{Findings, Listing, TestId};
use prio_techniques::names::Affinity;

use self::base::Base;
use self::change::{FileChange, Finder};
use self::covered::Covered;
use self::edited::{Index, changed_definitions, name_of};
pub use self::selection::Selection;
use crate::source::Outlines;
use crate::traces::{self, Question, WorkTree, add_places, edits_of, no_evidence};
use crate::{Error, Repository};

/// In a suite of no more seconds than this, no order shows a failure much sooner than another.
const QUICK_SUITE: f64 = 3.0;

/// What a survey is for. It reads no more than that takes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// The revision that the change starts from, in place of the merge base with the default
    /// branch. A selection then also keeps what that change reaches.
    pub since: Option<&'a str>,
    /// An order, which the change guides.
    pub order: bool,
    /// A selection.
    pub selection: bool,
    /// Functions, statements and branches from coverage, as the papers' techniques take them.
    pub coverage: bool,
    /// The failures that have not been cleared, which a selection keeps.
    pub findings: Option<&'a Findings>,
}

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
    /// Whether the recorded reports are no help since they name no files.
    pub lacks_files: bool,
    /// For each test, whether the runner itself skipped it the last time.
    pub skipped_last: Vec<bool>,
    /// The tests of the last runs that the listing shows to be gone.
    pub deleted: Vec<String>,
    /// Whether the tests include all those of the last runs that are not gone.
    pub has_every_known_test: bool,
    /// For each test, whether coverage of it is recorded. Only [`Wanted::coverage`] finds that out.
    pub is_covered: Vec<bool>,
    /// Whether a new order would gain little, and might hide a fault that shows only after other tests.
    pub(crate) is_safer_unmoved: bool,
    /// Which tests today's files reach.
    selection: prio_impact::Selection,
}

impl Repository {
    /// What is known about `tests` of `scope`.
    pub fn survey(
        &self,
        store: &Store,
        scope: &str,
        tests: Tests<'_>,
        wanted: Wanted<'_>,
    ) -> Result<Survey, Error> {
        let (config, policy) = (self.config()?, &self.policy(store.path())?);
        let listing = if let Tests::Listed(listing) = tests { Some(listing) } else { None };
        let environment = listing.and_then(|listing| listing.environment.as_ref());
        let (git, checkout) = (self.git(), self.checkout());
        // Git takes about as long as the store does.
        let (summary, traces, base) = thread::scope(|threads| {
            let needs_base = wanted.order || wanted.since.is_some();
            let base =
                threads.spawn(move || needs_base.then(|| Base::find(git, checkout, wanted.since)));
            let summary = store.summary(scope, &self.branches(), listing);
            let traces = traces::load(store, scope, environment.map(|it| it.interpreter.as_str()));
            (summary, traces, base.join().expect("it never panics").transpose())
        });
        let (mut summary, traces, base) = (summary?, traces?, base?);
        if matches!(tests, Tests::Stored) {
            summary.forget_deleted(|file| self.root().join(file).exists());
        }
        let detail = if wanted.coverage { Detail::Everything } else { Detail::Lines };
        let reads_coverage = wanted.coverage || traces.is_none();
        let snapshots =
            if reads_coverage { store.coverage(scope, listing, detail)? } else { Vec::new() };
        let measured = snapshots.iter().flat_map(|snapshot| snapshot.report.tests.keys());
        let (tests, known) = suite(tests, &summary, measured);
        let stored_id = |(test, known): (usize, &Option<usize>)| match known {
            Some(known) => &summary.tests[*known],
            None => tests[test].text.as_str(),
        };
        let stored_ids: Vec<&str> = known.iter().enumerate().map(stored_id).collect();

        let finder = Finder { repository: self, policy, outlines: &Outlines::default() };
        let covered = Covered::new(&snapshots, stored_ids.iter().copied(), &finder);
        let (change, unknown_change) = match base.as_ref().filter(|_| wanted.order) {
            Some(base) => finder.change_or_why_not(base, wanted.since, snapshots.first()),
            None => (Vec::new(), None),
        };

        let has_coverage = covered.row_of.iter().any(Option::is_some);
        let mut seconds = 0.0;
        for &test in known.iter().flatten() {
            seconds += summary.memory.track_record(test).usual_cost().unwrap_or(0.0);
        }
        let is_quick = seconds <= QUICK_SUITE && listing.is_some_and(|it| it.shares_processes);
        let mut candidates = Vec::with_capacity(tests.len());
        for ((test, &traced_as), &known) in tests.iter().zip(&stored_ids).zip(&known) {
            let id = test.text.as_str();
            let past = match known {
                Some(known) if summary.memory.track_record(known).failed_last() => {
                    Past::FailedLastTime
                }
                _ if wanted.findings.is_some_and(|it| it.failure_of(id).is_some()) => {
                    Past::UnclearedFailure
                }
                Some(_) => Past::Passed,
                None => Past::New,
            };
            candidates.push(Candidate { id, traced_as, past });
        }
        let mut is_safer_unmoved = false;
        let reached = (|| {
            let traces = traces
                .transpose()
                .map_err(|cause| format!("{cause}, and the next traced run replaces them"))?;
            if traces.is_none() && !(has_coverage && wanted.selection) {
                return Err(no_traces(scope, listing));
            }
            let since = match (wanted.since, &base) {
                (Some(_), Some(Ok(base))) => {
                    edits_of(git, &base.edits, (&base.commit, None), policy)?
                }
                (Some(_), Some(Err(cause))) => {
                    return Err(format!("the change is not known, as {cause}"));
                }
                _ => Vec::new(),
            };
            let question =
                Question { tree: &WorkTree::new(self, policy), policy, environment, since: &since };
            Ok(match &traces {
                Some(traces) => {
                    let reached = question.ask(traces).for_tests(&candidates, policy);
                    is_safer_unmoved = is_quick
                        && reached_test_uses_what_others_alter(traces, &reached, &candidates);
                    reached
                }
                None => question.ask_coverage(
                    self,
                    &snapshots,
                    &tests,
                    &candidates,
                    &covered.measured(),
                ),
            })
        })();
        let has_evidence = reached.is_ok();
        let selection = reached.unwrap_or_else(|cause| {
            prio_impact::Selection::without_evidence(no_evidence(cause), &candidates, policy)
        });

        let mut evidence = summary.memory.evidence(known.iter().copied());
        let skipped_last: Vec<bool> =
            known.iter().map(|it| it.is_some_and(|it| summary.skipped_last(it))).collect();
        let mut hints = hints_of_change(&tests, &change);
        for (test, hints) in hints.iter_mut().enumerate() {
            hints.severity = config.severity(&tests[test].text);
            hints.coverage_unknown = has_coverage && covered.row_of[test].is_none();
            hints.edited |= selection.is_new_or_edited(test);
        }
        evidence = evidence.with_hints(hints).expect("the weights were checked");
        let (shown, functions) = coverage::shown_functions(&covered);
        if has_coverage {
            evidence = coverage::add(evidence, &covered, &shown, &change, config, detail);
        }
        if has_evidence && !reads_coverage {
            evidence = add_places(evidence, &selection, config);
        } else if unknown_change.is_none() || !change.is_empty() {
            let changed = covered.changed(&change).into_iter().filter_map(|it| shown[it]);
            evidence = evidence.with_change(Change::new(changed.collect()));
        }
        let current = summary.current.iter().map(|&test| &summary.tests[test]);
        let deleted = listing.map(|listing| listing.deleted(current)).unwrap_or_default();
        let mut is_listed = vec![false; summary.tests.len()];
        for &test in known.iter().flatten() {
            is_listed[test] = true;
        }
        let missing = summary.current.iter().filter(|&&test| !is_listed[test]).count();
        Ok(Survey {
            has_every_known_test: missing <= deleted.len(),
            deleted,
            always: (0..tests.len()).filter(|&at| config.always_runs(&tests[at].text)).collect(),
            unknown_change: if has_evidence { None } else { unknown_change },
            lacks_files: summary.lacks_files(),
            is_covered: covered.row_of.iter().map(Option::is_some).collect(),
            is_safer_unmoved,
            skipped_last,
            tests,
            evidence,
            functions,
            selection,
        })
    }
}

fn no_traces(scope: &str, listing: Option<&Listing>) -> String {
    let runner = prio_runners::of_scope(listing.map_or(scope, |listing| &listing.runner));
    match runner.map(|runner| (runner.name(), runner.description().advice.how_to_trace)) {
        Some((_, Some(how))) => format!("these tests have no traces yet; {how}"),
        Some((name, None)) => format!("prio cannot trace the tests of {name}"),
        None => {
            "these tests have neither traces nor coverage; `prio run --coverage` takes both".into()
        }
    }
}

fn hints_of_change(tests: &[TestId], change: &[FileChange]) -> Vec<Hints> {
    let mut hints = vec![Hints::default(); tests.len()];
    if change.is_empty() {
        return hints;
    }
    let (suite, paths) = (Vec::from_iter(0..tests.len()), change.iter().map(|it| it.path.as_str()));
    let affinity =
        Affinity::new(tests.iter().map(name_of)).of(&suite, paths, changed_definitions(change));
    hints.iter_mut().zip(affinity).for_each(|(hints, affinity)| hints.name_affinity = affinity);
    Index::new(tests).edited(change).into_iter().for_each(|test| hints[test].edited = true);
    hints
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
