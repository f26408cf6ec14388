//! Turns a survey into what runs, in which order, and why.

mod sharding;
mod units;

use std::collections::HashMap;

use prio_core::{Order, Subset};
use prio_store::{Detail, Store};
use prio_study::replay::catch_budget;
use prio_techniques::{
    Budget, Limits, MissingEvidence, Omission, Plan, RISK, Selector, Shard, Share, Technique,
    reasons,
};
use serde::Serialize;

use self::sharding::Sharding;
use self::units::Units;
use crate::{Error, Repository, Survey, Tests};

/// How to order a suite and cut it down. By default `risk` orders all of it.
#[derive(Clone, Copy, Default)]
pub struct PlanOptions<'a> {
    /// What orders the tests.
    pub technique: Option<&'a dyn Technique>,
    /// For a technique that draws at random.
    pub seed: u64,
    /// The most that all shards together may cost.
    pub budget: Option<Budget>,
    /// In place of a budget, the share of past runs with a new failure in which one must be caught.
    pub catch: Option<Share>,
    /// The part that runs here.
    pub shard: Option<Shard>,
    /// What chooses the tests that the change reaches.
    pub selector: Option<&'a dyn Selector>,
    /// The revision that the change starts from.
    pub since: Option<&'a str>,
    /// By test, the name of a unit whose tests are moved, kept and sharded as one, in the listed
    /// order. It may be shorter than the suite.
    pub units: &'a [Option<String>],
    /// By test, its slowest shared set-up and the seconds that it takes, which shards avoid paying
    /// twice. It may be shorter than the suite.
    pub setups: &'a [Option<(&'a str, f64)>],
    /// Keep the new and edited tests, whatever they cost.
    pub keeps_edited: bool,
    /// Leave the technique's reasons unwritten, which saves a fifth of the time where none is shown.
    pub without_reasons: bool,
}

/// A plan. Each test is in exactly one of its three lists, and each list is in best order.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Planned {
    /// The tests that run here.
    pub tests: Vec<PlannedTest>,
    /// The tests that the selection or the budget left out. Shards share these out too.
    pub left_out: Vec<PlannedTest>,
    /// The tests that other shards run or leave out.
    pub other_shards: Vec<PlannedTest>,
    /// What the plan rests on.
    pub notes: Vec<String>,
    /// What it could not do as asked.
    pub warnings: Vec<String>,
    /// Whether the recorded reports are no help since they name no files.
    pub lacks_files: bool,
    /// The same for all shards of one plan, and different if they do not partition one set of tests.
    /// It is empty without shards.
    pub fingerprint: String,
}

/// One test of a plan.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PlannedTest {
    /// Its position among the tests that were surveyed.
    #[serde(skip)]
    pub index: usize,
    /// Its id.
    pub test: String,
    /// What it is expected to take, in seconds.
    pub cost: f64,
    /// Why it stands where it does, or is left out.
    pub reason: String,
    /// Whether it failed the last time, or is new or edited.
    #[serde(skip)]
    pub urgent: bool,
    /// Whether it passed the last time.
    #[serde(skip)]
    pub passed_last: bool,
    /// Why it does not run here.
    #[serde(skip)]
    pub omission: Option<Omission>,
}

impl Repository {
    /// Plans a run of `tests` from what `scope` of the store holds.
    pub fn plan(
        &self,
        store: &Store,
        scope: &str,
        tests: Tests<'_>,
        options: &PlanOptions<'_>,
    ) -> Result<Planned, Error> {
        let technique = options.technique.unwrap_or(RISK);
        let lacking = |missing| Error::Missing { technique: technique.name().into(), missing };
        let mut survey = self.survey(store, scope, tests, options.since, Detail::Lines)?;
        let mut order = technique.order(&survey.evidence, options.seed);
        if matches!(order, Err(MissingEvidence::Coverage(_))) {
            survey = self.survey(store, scope, tests, options.since, Detail::Everything)?;
            order = technique.order(&survey.evidence, options.seed);
        }
        let units = Units::new(&order.map_err(lacking)?, options.units, &survey);

        let mut planned = Planned { lacks_files: survey.lacks_files, ..Planned::default() };
        let mut limits = Limits::default();
        limits.budget = options.budget;
        let is_edited = |&test: &usize| options.keeps_edited && survey.evidence.hints(test).edited;
        let always = survey.always.iter().copied().chain((0..survey.tests.len()).filter(is_edited));
        limits.always = always.map(|test| units.of_test[test]).collect();
        if let Some(share) = options.catch {
            let catch = catch_budget(&self.history(store, scope)?, technique, share, options.seed)
                .map_err(|_| {
                    Error::Mismatch(format!(
                        "`--catch` cannot replay `{}` on past runs",
                        technique.name()
                    ))
                })?;
            limits.budget = catch.budget;
            planned.notes.push(catch.to_string());
        }
        let mut is_selection = false;
        if let Some(selector) = options.selector {
            let (subset, keeps_all) = survey.select(selector);
            let is_kept = |unit: usize| units.members[unit].iter().any(|&it| subset.contains(it));
            limits.selection = Some(Subset::from_fn(units.members.len(), is_kept));
            is_selection = keeps_all.is_none();
            planned.notes.extend(survey.selection_notes.iter().filter(|_| is_selection).cloned());
            planned.warnings.extend(keeps_all);
        } else {
            planned.notes.extend(survey.unknown_change.clone());
        }
        let plan = Plan::new(&Order::original(units.members.len()), &units.evidence, &limits);
        planned
            .warnings
            .extend(plan.warnings.iter().map(|it| it.message(|unit| units.names[unit])));

        let omissions: HashMap<usize, Omission> = plan.left_out.iter().copied().collect();
        let left_out =
            Order::original(units.members.len()).filter(|it| omissions.contains_key(&it));
        let mut elsewhere = HashMap::new();
        if let Some(shard) = options.shard {
            let sharding =
                Sharding { shard, units: &units, survey: &survey, setups: options.setups };
            planned.fingerprint = sharding.fingerprint(&plan.order);
            elsewhere.extend(sharding.elsewhere(&plan.order));
            elsewhere.extend(sharding.elsewhere(&left_out));
        }
        let reasons = match options.without_reasons {
            true => vec![String::new(); survey.tests.len()],
            false => reasons(technique, &survey.evidence),
        };
        planned.tests.reserve(plan.order.len());
        for (unit, members) in units.members.iter().enumerate() {
            let omission = omissions.get(&unit).or(elsewhere.get(&unit)).copied();
            let list = match (elsewhere.contains_key(&unit), omission) {
                (true, _) => &mut planned.other_shards,
                (false, Some(_)) => &mut planned.left_out,
                (false, None) => &mut planned.tests,
            };
            let entry =
                |&test: &usize| entry(&survey, test, &reasons[test], omission, is_selection);
            list.extend(members.iter().map(entry));
        }
        Ok(planned)
    }
}

fn entry(
    survey: &Survey,
    index: usize,
    reason: &str,
    omission: Option<Omission>,
    is_selection: bool,
) -> PlannedTest {
    let evidence = &survey.evidence;
    let is_always = || survey.always.binary_search(&index).is_ok();
    let regardless = survey.kept_regardless(index).filter(|_| is_selection || is_always());
    let first = omission.map(|it| it.to_string()).or(regardless.map(String::from));
    let record = evidence.track_records().map(|records| records[index]).unwrap_or_default();
    PlannedTest {
        index,
        test: survey.tests[index].id.clone(),
        cost: evidence.costs()[index],
        reason: first.map_or_else(|| reason.into(), |first| format!("{first}; {reason}")),
        urgent: evidence.hints(index).edited || record.failed_last(),
        passed_last: record.passes_in_a_row() > 0,
        omission,
    }
}
