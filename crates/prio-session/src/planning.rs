//! From what a runner tells to what it runs: read, decide, plan.

use std::collections::HashSet;

use prio_core::History;
use prio_impact::{Selection, Skippable};
use prio_plan::{Options, Plan, PlanInputs, Retry};
use prio_repo::follow_moved_files;
use prio_suite::{Agreement, Findings, Listing, Pair};

use crate::analysis::{Analysis, Needs, analyze};
use crate::attempt::{KeptAll, SuitePlan};
use crate::context::RunContext;
use crate::error::Error;
use crate::known::{Known, interpreter_of};
use crate::past_runs::history;
use crate::selecting::{Decided, Today};
use crate::stored_suite::{StoredSuite, Tests};
use crate::warning::{Note, Warning};

/// What was read and decided for a runner that asked which files it need not load. The plan goes
/// on from there.
pub(crate) struct BeforeCollection {
    pub(crate) skippable: Skippable,
    interpreter: Option<String>,
    known: Known,
    decided: Option<Decided>,
}

/// `listing` has no tests yet.
pub(crate) fn before_collection(
    context: &RunContext,
    scope: &str,
    listing: &Listing,
) -> Result<BeforeCollection, Error> {
    context.fetch(scope, listing);
    let known = Known::load(context.suite(scope)?, Some(listing))?;
    let mut skippable = Skippable::default();
    let mut decided = None;
    // Where tests depend on their order, they may as well depend on what a file does as it loads.
    if let Some(traces) = known.traces.found()
        && !known.findings.limit_the_order()
    {
        let workspace = &context.workspace;
        let today = Today::read(workspace, workspace.rules()?, Some(listing), Vec::new());
        let decisions = &decided.insert(today.decide(traces, None)).decisions;
        skippable = decisions.files_to_leave_unloaded().clone();
        load_paired_tests(&mut skippable, &known.pairs);
    }
    let interpreter = interpreter_of(Some(listing)).map(String::from);
    Ok(BeforeCollection { skippable, interpreter, known, decided })
}

/// A test that is selected may bring its partner along.
fn load_paired_tests(skippable: &mut Skippable, pairs: &[Pair]) {
    let paired: HashSet<&String> =
        pairs.iter().flat_map(|pair| [&pair.first, &pair.second]).collect();
    skippable.files.retain(|_, tests| !tests.iter().any(|test| paired.contains(test)));
}

/// Plans what a runner has listed. It may add what it knows of the tests to `listing`.
pub(crate) fn plan_suite(
    context: &RunContext,
    scope: &str,
    listing: &mut Listing,
    early: Option<BeforeCollection>,
    retry: Option<&Retry>,
    warnings: &mut Vec<Warning>,
) -> Result<SuitePlan, Error> {
    context.fetch(scope, listing);
    let suite = context.suite(scope)?;
    follow_moved_files(&context.workspace, suite.store, scope, listing)?;
    if let Some(retry) = retry {
        retry.restore_own_order(listing);
    }
    let listing = &*listing;
    let BeforeCollection { skippable, known, decided, .. } = go_on_from(early, suite, listing)?;
    let unloaded = if skippable.files.is_empty() { None } else { Some(skippable) };
    let agreement = context.sharing.as_ref().and_then(|sharing| sharing.agreement(scope));
    let options = Options {
        agreement: agreement.as_ref().map(|agreement| agreement as &dyn Agreement),
        // Each package has the budget to itself, and a small one's share may not hold one test.
        keeps_edited: context.is_one_package_of_many(listing),
        // Only the reasons of tests that are left out are ever shown.
        without_reasons: !context.options.plan.is_limited(),
        retry,
        has_unloaded_files: unloaded.is_some(),
        ..context.options.plan
    };

    let needs = needs_of(&options, context.options.since);
    let analysis = analyze(suite, &known, Tests::Listed(listing), needs, decided)?;
    let Known { findings, pairs, .. } = known;
    let mut notes = Vec::new();
    let planning =
        Planning { suite, listing, analysis: &analysis, findings: &findings, pairs: &pairs };
    let plan = planning.plan(&options, &mut notes, warnings)?;
    if analysis.tests.reports_lack_files() {
        let runner = prio_runners::named(&listing.runner);
        let advice = runner.and_then(|runner| runner.description().advice.junit_files);
        warnings.push(Warning::ReportsLackFiles { advice });
    }
    if retry.is_none() && !listing.tests.is_empty() {
        context.destination.save_order(context.repo, scope, &plan.schedule.ids(listing));
    }

    let deleted = analysis.tests.deleted_from(listing);
    let lists_every_known_test =
        !listing.filtered && analysis.tests.count_missing() <= deleted.len();
    let kept_all =
        if options.select { kept_all(&analysis.selection, &plan) } else { KeptAll::default() };
    Ok(SuitePlan {
        plan,
        notes,
        unloaded,
        findings,
        pairs,
        deleted,
        lists_every_known_test,
        kept_all,
    })
}

fn kept_all(selection: &Selection, plan: &Plan) -> KeptAll {
    let mut causes: Vec<_> = selection.keeps_all().iter().map(|cause| cause.cause()).collect();
    causes.sort_unstable();
    causes.dedup();
    let mut tests = Vec::new();
    if !causes.is_empty() {
        let unreached =
            plan.tests.iter().filter(|test| selection.places_of(test.position).is_empty());
        tests.extend(unreached.map(|test| test.position));
    }
    KeptAll { causes, tests }
}

/// What is known of the suite, which `early` has unless another interpreter has listed it.
fn go_on_from(
    early: Option<BeforeCollection>,
    suite: StoredSuite,
    listing: &Listing,
) -> Result<BeforeCollection, Error> {
    let interpreter = interpreter_of(Some(listing)).map(String::from);
    let skippable = match early {
        Some(early) if early.interpreter == interpreter => return Ok(early),
        Some(early) => early.skippable,
        None => Skippable::default(),
    };
    let known = Known::load(suite, Some(listing))?;
    Ok(BeforeCollection { skippable, interpreter, known, decided: None })
}

pub(crate) fn needs_of<'a>(options: &Options, since: Option<&'a str>) -> Needs<'a> {
    Needs {
        since,
        order: true,
        selection: options.select,
        direct: options.direct,
        coverage: !options.is_by_risk(),
    }
}

/// An analysis on its way to `prio-plan`.
pub(crate) struct Planning<'a> {
    pub(crate) suite: StoredSuite<'a>,
    pub(crate) listing: &'a Listing,
    pub(crate) analysis: &'a Analysis,
    pub(crate) findings: &'a Findings,
    pub(crate) pairs: &'a [Pair],
}

impl Planning<'_> {
    /// Reads what only some options need, and plans.
    pub(crate) fn plan(
        &self,
        options: &Options,
        notes: &mut Vec<Note>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Plan, Error> {
        let Self { suite, listing, analysis, findings, pairs } = *self;
        let history = if options.catch.is_some() { history(suite)? } else { History::default() };
        let last_order = if options.again { suite.store.last_order(suite.scope)? } else { None };
        let inputs = PlanInputs {
            listing,
            evidence: &analysis.evidence,
            selection: &analysis.selection,
            skipped_last: &analysis.tests.skipped_last(),
            is_safer_unmoved: analysis.is_safer_unmoved,
            setup_costs: &suite.store.setup_costs(suite.scope)?,
            pairs,
            findings,
            history: &history,
            last_order: last_order.as_deref(),
        };
        let mut plan = prio_plan::plan(&inputs, options)?;

        if options.select {
            analysis.explain_selection(notes, warnings);
        } else if let Some(cause) = &analysis.unknown_change {
            notes.push(Note::UnknownChange(cause.clone()));
        }
        notes.extend(plan.notes.drain(..).map(Note::Plan));
        warnings.extend(plan.warnings.drain(..).map(Warning::Plan));
        Ok(plan)
    }
}
