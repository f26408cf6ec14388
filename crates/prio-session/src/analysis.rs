//! Joins the store, git and the work tree into a selection and the evidence for an order.

use std::sync::Arc;

use prio_core::{Evidence, Ids};
use prio_impact::{Candidate, Selection, reached_test_uses_what_others_alter};
use prio_repo::{
    Base, FileChange, ProjectRules, StoredTraces, UnknownChange, differences_from,
    source_newer_than_classes,
};
use prio_source::Pass;
use prio_store::{Detail, Snapshot};
use prio_suite::Listing;

use crate::error::Error;
use crate::evidence::{self, Covered};
use crate::known::{Known, KnownTests};
use crate::selecting::{Decided, NoEvidence, Today};
use crate::stored_suite::{StoredSuite, Tests};
use crate::warning::{Note, Warning};

/// In a suite of no more seconds than this, no order shows a failure much sooner than another.
const QUICK_SUITE: f64 = 3.0;

/// What an analysis is for. It reads no more than that takes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Needs<'a> {
    /// The revision that the change starts from, in place of the merge base with the default
    /// branch. A selection then also keeps what that change reaches.
    pub(crate) since: Option<&'a str>,
    /// An order, which the change guides.
    pub(crate) order: bool,
    /// A selection, for which coverage will do where there are no traces.
    pub(crate) selection: bool,
    /// The cheap kind of that.
    pub(crate) direct: bool,
    /// Functions, statements and branches from coverage, as the papers' techniques take them.
    pub(crate) coverage: bool,
}

/// Some tests, and all that is known about them.
pub(crate) struct Analysis {
    pub(crate) tests: KnownTests,
    pub(crate) selection: Selection,
    /// What a technique may see. Its coverage leaves out the tests' own code.
    pub(crate) evidence: Evidence,
    /// The covered functions, as `path::name`, by their numbers in the evidence.
    pub(crate) functions: Ids,
    /// For each test, whether coverage of it was read.
    pub(crate) is_covered: Vec<bool>,
    /// Why nothing guides the order, if nothing does.
    pub(crate) unknown_change: Option<UnknownChange>,
    /// Whether a new order would gain little, and might hide a fault that shows only after other tests.
    pub(crate) is_safer_unmoved: bool,
}

/// `early` is what was decided before the runner collected its tests.
pub(crate) fn analyze(
    suite: StoredSuite,
    known: &Known,
    tests: Tests,
    needs: Needs,
    early: Option<Decided>,
) -> Result<Analysis, Error> {
    let config = suite.workspace.repo().config()?;
    let listing = tests.listing();
    let inputs = Inputs::read(suite, known, listing, needs)?;
    let tests = KnownTests::load(suite, tests, &inputs.snapshots)?;
    let covered = Covered::new(suite.workspace, &inputs.snapshots, &tests);
    let change = inputs.change();

    let candidates = tests.candidates(&known.findings);
    let selected = inputs.select(&tests, &candidates, &covered, early);
    let has_traces = selected.is_ok();
    let mut selection = selected.unwrap_or_else(|cause| {
        Selection::without_evidence(Arc::new(cause), &candidates, &inputs.rules)
    });
    if needs.direct {
        selection.leave_out_exposed();
    }
    let is_quick = listing.is_some_and(|listing| listing.shares_processes)
        && tests.usual_seconds() <= QUICK_SUITE;
    let is_safer_unmoved = match known.traces.found() {
        Some(traces) if is_quick => {
            reached_test_uses_what_others_alter(traces, &selection, &candidates)
        }
        _ => false,
    };

    let mut evidence = evidence::with_hints(&tests, &selection, &change.files, &covered, config);
    if covered.has_any_test() {
        evidence =
            evidence::with_coverage(evidence, &covered, &change.files, config, detail(needs));
    }
    let names = if has_traces && !reads_coverage(known, needs) {
        evidence = evidence::with_reached_places(evidence, &selection, config);
        evidence::names(&tests.ids, selection.places().iter().map(|place| place.name.as_str()))
    } else {
        if change.unknown.is_none() || !change.files.is_empty() {
            evidence = evidence.with_change(covered.changed_functions(&change.files));
        }
        evidence::names(&tests.ids, covered.functions.iter())
    };
    Ok(Analysis {
        selection,
        evidence: evidence.with_names(names).expect("each test has a name"),
        is_covered: covered.is_covered(),
        functions: covered.functions,
        unknown_change: if has_traces { None } else { change.unknown },
        is_safer_unmoved,
        tests,
    })
}

impl Analysis {
    /// What whoever selects should hear.
    pub(crate) fn explain_selection(&self, notes: &mut Vec<Note>, warnings: &mut Vec<Warning>) {
        if let Some(untested) = self.selection.untested_functions() {
            notes.push(Note::UntestedFunctions(untested.0.to_vec()));
        }
        if !self.selection.keeps_all().is_empty() {
            warnings.push(Warning::KeepsEverything(self.selection.keeps_all().to_vec()));
        }
    }
}

/// What an analysis reads beside the tests' history.
struct Inputs<'a> {
    suite: StoredSuite<'a>,
    known: &'a Known,
    listing: Option<&'a Listing>,
    needs: Needs<'a>,
    rules: ProjectRules<'a>,
    base: Option<Base<'a>>,
    /// Newest first.
    snapshots: Vec<Snapshot>,
}

/// What guides the order.
#[derive(Default)]
struct Change {
    files: Vec<FileChange>,
    /// Why git could not tell. The files are then those that differ from the newest coverage.
    unknown: Option<UnknownChange>,
}

impl<'a> Inputs<'a> {
    fn read(
        suite: StoredSuite<'a>,
        known: &'a Known,
        listing: Option<&'a Listing>,
        needs: Needs<'a>,
    ) -> Result<Self, Error> {
        let rules = suite.workspace.rules()?;
        let mut base = None;
        if needs.order || needs.since.is_some() {
            base = Some(Base::find(suite.workspace, needs.since)?);
        }
        let mut snapshots = Vec::new();
        if reads_coverage(known, needs) {
            snapshots = suite.store.coverage(suite.scope, listing, detail(needs))?;
        }
        Ok(Self { suite, known, listing, needs, rules, base, snapshots })
    }

    fn change(&self) -> Change {
        let Some(base) = &self.base else { return Change::default() };
        if !self.needs.order {
            return Change::default();
        }
        // Only covered functions get a fault index, which is what the metrics are for.
        let pass = if self.snapshots.is_empty() { Pass::Definitions } else { Pass::Statements };
        let cause = match base.changed_files(&self.rules, pass) {
            Ok(files) => return Change { files, unknown: None },
            Err(cause) => cause,
        };
        let mut files = Vec::new();
        if let Some(newest) = self.snapshots.first() {
            files = differences_from(newest, self.suite.workspace.repo(), &self.rules);
        }
        Change { files, unknown: Some(cause) }
    }

    fn select(
        &self,
        tests: &KnownTests,
        candidates: &[Candidate],
        covered: &Covered,
        early: Option<Decided>,
    ) -> Result<Selection, NoEvidence> {
        match &self.known.traces {
            StoredTraces::Found(traces) => {
                // A runner that has listed its tests has compiled them.
                let root = self.suite.workspace.repo().root();
                if self.listing.is_none()
                    && let Some(source) = source_newer_than_classes(root, traces.class_path())
                {
                    return Err(NoEvidence::StaleClasses(source));
                }
                let decided = self.today()?.decide(traces, early);
                Ok(decided.decisions.for_tests(candidates, &self.rules))
            }
            StoredTraces::Unreadable(cause) => Err(NoEvidence::UnreadableTraces(*cause)),
            StoredTraces::Missing if self.needs.selection && covered.has_any_test() => {
                let measured = covered.measured_as();
                Ok(self.today()?.select_by_coverage(
                    &self.snapshots,
                    &tests.ids,
                    candidates,
                    &measured,
                ))
            }
            StoredTraces::Missing => {
                let runner = self.listing.map_or(self.suite.scope, |listing| &listing.runner);
                Err(NoEvidence::no_traces(runner))
            }
        }
    }

    fn today(&self) -> Result<Today<'a>, UnknownChange> {
        let edits = match &self.base {
            Some(base) => base.edits_to_select_for(&self.rules)?,
            None => Vec::new(),
        };
        Ok(Today::read(self.suite.workspace, self.rules, self.listing, edits))
    }
}

/// Where there are traces, they guide the order, and coverage is only read on request.
fn reads_coverage(known: &Known, needs: Needs) -> bool {
    needs.coverage || matches!(known.traces, StoredTraces::Missing)
}

fn detail(needs: Needs) -> Detail {
    if needs.coverage { Detail::Everything } else { Detail::Lines }
}
