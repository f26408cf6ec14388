//! Turns a survey into what runs, in which order, and why.

use std::collections::HashMap;

use prio_core::{Costs, Evidence, Order, Subset};
use prio_store::{Detail, Store};
use prio_study::replay::catch_budget;
use prio_techniques::{
    Budget, Limits, MissingEvidence, Omission, Plan, RISK, Selector, Shard, Share, Technique,
    reasons,
};
use serde::Serialize;

use crate::digest::hex_digest;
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
        limits.always = survey.always.iter().map(|&test| units.of_test[test]).collect();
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
        planned.fingerprint =
            options.shard.map(|shard| units.fingerprint(&plan.order, shard)).unwrap_or_default();

        let omissions: HashMap<usize, Omission> = plan.left_out.iter().copied().collect();
        let left_out =
            Order::original(units.members.len()).filter(|it| omissions.contains_key(&it));
        let mut elsewhere = units.in_other_shards(&plan.order, options.shard);
        elsewhere.extend(units.in_other_shards(&left_out, options.shard));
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
    PlannedTest {
        index,
        test: survey.tests[index].id.clone(),
        cost: evidence.costs()[index],
        reason: first.map_or_else(|| reason.into(), |first| format!("{first}; {reason}")),
        urgent: evidence.hints(index).edited
            || evidence.track_records().is_some_and(|records| records[index].failed_last()),
        omission,
    }
}

/// The suite as units, numbered best first. A test that is in no unit is one by itself.
struct Units<'a> {
    members: Vec<Vec<usize>>,
    of_test: Vec<usize>,
    names: Vec<&'a str>,
    /// Each unit is like its best test, and costs what all of them do.
    evidence: Evidence,
}

impl<'a> Units<'a> {
    fn new(order: &Order, units: &'a [Option<String>], survey: &'a Survey) -> Self {
        let (mut best, mut names, mut named) = (Vec::new(), Vec::new(), HashMap::new());
        let mut of_test = vec![0; survey.tests.len()];
        // A technique of a user's may order only a part of the suite.
        for &test in order.iter().chain(order.subset().left_out()) {
            let name = units.get(test).and_then(Option::as_deref);
            of_test[test] =
                name.map_or(best.len(), |name| *named.entry(name).or_insert(best.len()));
            if of_test[test] == best.len() {
                best.push(test);
                names.push(name.unwrap_or(&survey.tests[test].id));
            }
        }
        let mut members = vec![Vec::new(); best.len()];
        of_test.iter().enumerate().for_each(|(test, &unit)| members[unit].push(test));
        let cost =
            |tests: &Vec<usize>| survey.evidence.costs().total_of(tests).min(prio_core::MAX_AMOUNT);
        let evidence = Costs::new(members.iter().map(cost))
            .and_then(|costs| survey.evidence.select_tests(&best)?.with_costs(costs))
            .expect("each unit has a test and a cost");
        Self { members, of_test, names, evidence }
    }

    /// `units` by name, since runners may list the same tests in another order in each shard.
    fn sorted(&self, units: &Order) -> Order {
        let mut sorted = units.to_vec();
        sorted.sort_by_key(|&unit| self.names[unit]);
        Order::new(sorted, units.suite_size()).expect("it holds the same units")
    }

    fn in_other_shards(&self, units: &Order, shard: Option<Shard>) -> HashMap<usize, Omission> {
        let mut limits = Limits::default();
        limits.shard = shard;
        let plan = shard.map(|_| Plan::new(&self.sorted(units), &self.evidence, &limits));
        plan.into_iter().flat_map(|plan| plan.left_out).collect()
    }

    fn fingerprint(&self, kept: &Order, shard: Shard) -> String {
        let records = self.evidence.track_records().unwrap_or_default();
        let part = |&unit: &usize| {
            let name = self.names[unit];
            let (bare, parameters) = name.split_once('[').unwrap_or((name, ""));
            // Parameters that hold the time or an address are new in every process.
            let is_new = records[unit].usual_cost().is_none();
            let steady = parameters.replace(|c: char| is_new && c.is_ascii_hexdigit(), "");
            let cost = self.evidence.costs()[unit].to_bits();
            format!("{bare}[{steady} {} {cost}", self.members[unit].len())
        };
        hex_digest(self.sorted(kept).iter().map(part).chain([shard.count().to_string()]))
    }
}
