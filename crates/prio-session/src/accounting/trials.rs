//! What a job's limits left out, and under `--shadow` what they and their kin would have missed.

use std::collections::HashMap;

use prio_accounts::{Account, Tests, Trial};
use prio_plan::{Options, PlannedTest};

use crate::attempt::{Attempt, PlannedSuite};

/// A run that tries no budget shows what one of this share of its time would have done.
const BUDGET_SHARE: f64 = 0.5;

/// The flags that give the limits of `options`.
pub(super) fn flags(options: &Options) -> String {
    let mut flags = Vec::new();
    if options.select {
        flags.push(if options.direct { "--select=direct" } else { "--select" }.to_string());
    }
    flags.extend(options.budget.map(|budget| format!("--budget {budget}")));
    flags.extend(options.catch.map(|share| format!("--catch {share}")));
    flags.join(" ")
}

/// `last` is the try that gave the verdict, and `left_out` what the first one did not run.
pub(super) fn of(options: &Options, last: &Attempt, left_out: Tests) -> Vec<Trial> {
    if !options.is_limited() || last.planned_suites().next().is_none() {
        return Vec::new();
    }
    if !options.shadow {
        return vec![Trial { flags: flags(options), left_out, ..Trial::default() }];
    }
    let mut trials =
        vec![shadow(flags(options), last, |suite| suite.plan().left_out.iter().collect())];
    let has_budget = options.budget.is_some() || options.catch.is_some();
    if !has_budget && !options.direct {
        trials.push(shadow("--select=direct".into(), last, not_reached));
    }
    if !has_budget {
        let flags = format!("--budget {}%", BUDGET_SHARE * 100.0);
        trials.push(Trial { is_estimate: true, ..shadow(flags, last, past_the_budget) });
    }
    trials
}

fn shadow(
    flags: String,
    attempt: &Attempt,
    left_out: fn(PlannedSuite<'_>) -> Vec<&PlannedTest>,
) -> Trial {
    let mut trial = Trial { flags, is_shadow: true, ..Trial::default() };
    for suite in attempt.planned_suites() {
        let seconds = suite.seconds();
        let failed = suite.failed();
        trial.failures += failed.len();
        for test in left_out(suite) {
            // One that a command which stops early never came to has saved nothing.
            let Some(&seconds) = seconds.get(test.id.as_str()) else { continue };
            trial.left_out.add_one(seconds);
            if failed.contains(test.id.as_str()) {
                trial.missed += 1;
                trial.missed_tests.push(test.id.clone());
            }
        }
    }
    trial.missed_tests.truncate(Account::TESTS_NAMED);
    trial
}

fn not_reached(suite: PlannedSuite<'_>) -> Vec<&PlannedTest> {
    let plan = suite.plan();
    plan.tests.iter().filter(|test| test.is_exposed).chain(&plan.left_out).collect()
}

/// The tests that the run came to after the budget was spent.
fn past_the_budget(suite: PlannedSuite<'_>) -> Vec<&PlannedTest> {
    let plan = suite.plan();
    let own = plan.tests.iter().chain(&plan.left_out);
    let by_position: HashMap<usize, &PlannedTest> = own.map(|test| (test.position, test)).collect();
    let mut tests: Vec<&PlannedTest> =
        plan.schedule.order().filter_map(|test| by_position.get(&test).copied()).collect();
    let mut budget = BUDGET_SHARE * tests.iter().map(|test| test.cost).sum::<f64>();
    tests.retain(|test| {
        let fits = test.cost <= budget;
        if fits {
            budget -= test.cost;
        }
        !fits
    });
    tests
}
