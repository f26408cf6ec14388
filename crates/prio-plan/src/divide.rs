//! Which tests run here, under a selection, a budget and a shard.

use prio_core::{Order, Subset};
use prio_impact::{Reach, Reason};
use prio_study::replay::catch_budget;
use prio_suite::{GroupedListing, Placement, Ranking};
use prio_techniques::{Limits, Omission, reasons};

use crate::inputs::{Options, PlanInputs};
use crate::messages::{Error, Note, Warning};
use crate::plan::{Plan, PlannedTest};

/// A plan with its three lists, and as yet no schedule.
pub(crate) fn divide(
    order: &Order,
    grouped: &GroupedListing,
    inputs: &PlanInputs,
    options: &Options,
) -> Result<Plan, Error> {
    let mut plan = Plan::default();
    let limits = limits(inputs, options, &mut plan.notes)?;
    let ranking = Ranking { order, evidence: inputs.evidence, skipped_last: inputs.skipped_last };
    let division = grouped.divide(ranking, &limits, options.agreement);
    if division.unclaimed > 0 {
        plan.warnings.push(Warning::Unclaimed(division.unclaimed));
    }
    plan.warnings.extend(division.warnings.into_iter().map(Warning::Budget));
    plan.fingerprint = division.fingerprint;

    let mut technique_reasons = None;
    if !options.without_reasons {
        technique_reasons = Some(reasons(options.technique, inputs.evidence));
    }
    for Placement { test, omission, is_elsewhere } in division.placements {
        let mut planned = planned_test(test, omission, inputs);
        if let Some(reasons) = &technique_reasons {
            planned.reason = reason_of(&planned, &reasons[test], inputs);
        }
        if is_elsewhere {
            plan.other_shards.push(planned);
        } else if omission.is_some() {
            plan.left_out.push(planned);
        } else {
            plan.tests.push(planned);
        }
    }
    Ok(plan)
}

fn limits(inputs: &PlanInputs, options: &Options, notes: &mut Vec<Note>) -> Result<Limits, Error> {
    let count = inputs.listing.tests.len();
    let mut limits = Limits::default();
    limits.budget = options.budget;
    limits.shard = options.shard;
    for test in 0..count {
        let always_runs = matches!(inputs.selection.reason(test), Reason::AlwaysRuns);
        // One that has passed since its edit needs no place in the budget.
        let is_due = !options.select || inputs.selection.keeps(test);
        if always_runs || options.keeps_edited && is_due && inputs.evidence.hints(test).edited {
            limits.always.push(test);
        }
    }
    if let Some(share) = options.catch {
        let Ok(catch) = catch_budget(inputs.history, options.technique, share, options.seed) else {
            return Err(Error::CannotReplay(options.technique.name().into()));
        };
        limits.budget = catch.budget;
        notes.push(Note::Catch(catch));
    }
    if options.select {
        limits.selection = Some(Subset::from_fn(count, |test| inputs.selection.keeps(test)));
    }
    Ok(limits)
}

fn planned_test(test: usize, omission: Option<Omission>, inputs: &PlanInputs) -> PlannedTest {
    let is_edited = inputs.evidence.hints(test).edited;
    PlannedTest {
        position: test,
        id: inputs.listing.tests[test].id.text.clone(),
        cost: inputs.evidence.costs()[test],
        reason: String::new(),
        is_edited,
        failed_last: inputs.track_record(test).failed_last(),
        reach: if is_edited { Reach::Reached } else { inputs.selection.reach(test) },
        is_exposed: inputs.selection.keeps_for_exposure(test),
        omission,
    }
}

/// What leaves `test` out or keeps it, and then what the technique says.
fn reason_of(test: &PlannedTest, by_technique: &str, inputs: &PlanInputs) -> String {
    if let Some(omission) = test.omission {
        return format!("{omission}; {by_technique}");
    }
    let Some(kept) = inputs.selection.reason_to_keep(test.position) else {
        return by_technique.into();
    };
    let kept = kept.to_string();
    // A technique may tell of the last failure itself.
    if by_technique.contains(&kept) {
        by_technique.into()
    } else {
        format!("{kept}; {by_technique}")
    }
}
