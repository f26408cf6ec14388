//! What `prio order`, `select`, `reduce` and `export` ask of a suite. No test runs.

use prio_core::{Costs, Evidence, Ids};
use prio_impact::Selection;
use prio_plan::{Options, Plan};
use prio_suite::{Findings, Listing, TestId};

use crate::analysis::{Needs, analyze};
use crate::error::Error;
use crate::known::Known;
use crate::planning::{Planning, needs_of};
use crate::stored_suite::{StoredSuite, Tests};
use crate::warning::{Note, Warning};

/// A plan for tests that no runner has listed.
#[derive(Debug)]
pub struct Ordered {
    /// The plan.
    pub plan: Plan,
    /// What it rests on.
    pub notes: Vec<Note>,
    /// What it could not do as asked.
    pub warnings: Vec<Warning>,
}

/// Plans a run of `tests`. The change starts at `since`, or else at the default branch.
pub fn order(
    suite: StoredSuite,
    tests: Tests,
    options: &Options,
    since: Option<&str>,
) -> Result<Ordered, Error> {
    let known = Known::load(suite, None)?;
    let analysis = analyze(suite, &known, tests, needs_of(options, since), None)?;
    let listing = Listing::of(analysis.tests.ids.iter().cloned());
    // The findings ask for the runner's own order, and only the runner knows that.
    let findings = &Findings::default();
    let planning =
        Planning { suite, listing: &listing, analysis: &analysis, findings, pairs: &known.pairs };
    let mut notes = Vec::new();
    let mut warnings = Vec::new();
    let mut plan = planning.plan(options, &mut notes, &mut warnings)?;
    // With no set-ups and no workers, only a pair can move a test.
    if !known.pairs.is_empty() {
        plan.sort_as_scheduled();
    }
    Ok(Ordered { plan, notes, warnings })
}

/// Which of some tests today's files reach.
#[derive(Debug)]
pub struct Selected {
    /// The tests.
    pub tests: Vec<TestId>,
    /// What each costs.
    pub costs: Costs,
    /// The verdict on each.
    pub selection: Selection,
    /// What whoever selects should hear.
    pub notes: Vec<Note>,
    /// Why every test is kept, if it is.
    pub warnings: Vec<Warning>,
}

/// Selects among `tests`, and also keeps what the change `since` a revision reaches. A `direct`
/// selection leaves out the tests that are only exposed.
pub fn select(
    suite: StoredSuite,
    tests: Tests,
    since: Option<&str>,
    direct: bool,
) -> Result<Selected, Error> {
    let needs = Needs { since, selection: true, direct, ..Needs::default() };
    let analysis = analyze(suite, &Known::load(suite, None)?, tests, needs, None)?;
    let mut notes = Vec::new();
    let mut warnings = Vec::new();
    analysis.explain_selection(&mut notes, &mut warnings);
    Ok(Selected {
        tests: analysis.tests.ids,
        costs: analysis.evidence.costs().clone(),
        selection: analysis.selection,
        notes,
        warnings,
    })
}

/// Today's tests with their recorded coverage.
#[derive(Debug)]
pub struct MeasuredSuite {
    /// The tests, by their numbers in the evidence.
    pub tests: Vec<TestId>,
    /// Their costs and coverage, which leaves out the tests' own code.
    pub evidence: Evidence,
    /// The functions, as `path::name`, by their numbers in the evidence.
    pub functions: Ids,
    /// For each test, whether coverage of it is recorded.
    pub is_covered: Vec<bool>,
}

/// The suite as the papers' techniques take it.
pub fn measured_suite(suite: StoredSuite) -> Result<MeasuredSuite, Error> {
    let needs = Needs { order: true, coverage: true, ..Needs::default() };
    let analysis = analyze(suite, &Known::load(suite, None)?, Tests::Stored, needs, None)?;
    Ok(MeasuredSuite {
        tests: analysis.tests.ids,
        evidence: analysis.evidence,
        functions: analysis.functions,
        is_covered: analysis.is_covered,
    })
}
