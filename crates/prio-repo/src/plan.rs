//! Turns what was gathered into what runs, in which order, and why.

use prio_core::{Evidence, Order};
use prio_store::Store;
use prio_study::replay::catch_budget;
use prio_suite::{Granularity, GroupedListing, Listing, Placement, RankedTest, Ranking};
use prio_techniques::{Budget, Limits, Omission, RISK, Selector, Shard, Share, Technique, reasons};
use serde::Serialize;

use crate::gather::Gathered;
use crate::{Error, Reach, Repository, Selection, Survey, Tests};

/// The last run's failures go first for as long as they take no more than this many seconds.
const NO_WAIT: f64 = 2.0;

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
    /// Keep the new and edited tests, whatever they cost.
    pub keeps_edited: bool,
    /// Leave the technique's reasons unwritten, which saves a fifth of the time where none is shown.
    pub without_reasons: bool,
}

impl PlanOptions<'_> {
    pub(crate) fn is_by_risk(&self) -> bool {
        self.technique.is_none_or(|technique| technique.name() == RISK.name())
    }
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
    /// The same for all shards of one plan, and different if they do not partition one set of tests.
    /// It is empty without shards.
    pub fingerprint: String,
}

impl Planned {
    /// The tests of all three lists.
    pub(crate) fn all(&self) -> impl Iterator<Item = &PlannedTest> {
        self.tests.iter().chain(&self.left_out).chain(&self.other_shards)
    }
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
    /// Whether it failed the last time.
    #[serde(skip)]
    pub failed_last: bool,
    /// Whether an edit reaches it.
    #[serde(skip)]
    pub reach: Reach,
    /// Why it does not run here.
    #[serde(skip)]
    pub omission: Option<Omission>,
}

impl PlannedTest {
    pub(crate) fn ranked(&self) -> RankedTest {
        let is_reached = self.reach == Reach::Reached;
        RankedTest { test: self.index, cost: self.cost, urgent: self.urgent, is_reached }
    }
}

impl Repository {
    /// Plans a run of `tests` from what `scope` of the store holds, where no runner lists them.
    pub fn plan(
        &self,
        store: &Store,
        scope: &str,
        tests: Tests<'_>,
        options: &PlanOptions<'_>,
    ) -> Result<Planned, Error> {
        let gathered = self.gather(store, scope, tests, options, None)?;
        let listing = Listing::of(gathered.survey.tests.iter().cloned());
        let suite = gathered.suite(&listing, Granularity::Test);
        let mut planned = gathered.plan(&suite, options)?;
        if !gathered.pairs.is_empty() {
            let ranked: Vec<RankedTest> = planned.tests.iter().map(PlannedTest::ranked).collect();
            let mut places = vec![0; listing.tests.len()];
            suite
                .arrange(&ranked)
                .order()
                .enumerate()
                .for_each(|(place, test)| places[test] = place);
            planned.tests.sort_by_key(|test| places[test.index]);
        }
        Ok(planned)
    }
}

impl Gathered {
    pub(crate) fn suite<'a>(
        &'a self,
        listing: &'a Listing,
        smallest: Granularity,
    ) -> GroupedListing<'a> {
        GroupedListing::new(listing, &self.setup_costs, &self.pairs, smallest)
    }

    /// Ranks the tests, and divides them under the limits.
    pub(crate) fn plan(
        &self,
        suite: &GroupedListing,
        options: &PlanOptions<'_>,
    ) -> Result<Planned, Error> {
        let Survey { evidence, skipped_last, .. } = &self.survey;
        let technique = options.technique.unwrap_or(RISK);
        let lacking = |missing| Error::Missing { technique: technique.name().into(), missing };
        let mut order = technique.order(evidence, options.seed).map_err(lacking)?;
        if options.is_by_risk() {
            order = quick_failures_first(&order, evidence);
        }

        let mut planned = Planned::default();
        let limits = self.limits(technique, options, &mut planned)?;
        let division = suite.divide(Ranking { order: &order, evidence, skipped_last }, &limits);
        planned.warnings.extend(division.warnings.iter().map(ToString::to_string));
        planned.fingerprint = division.fingerprint;

        let reasons = match options.without_reasons {
            true => vec![String::new(); evidence.test_count()],
            false => reasons(technique, evidence),
        };
        for Placement { test, omission, is_elsewhere } in division.placements {
            let list = match (is_elsewhere, omission) {
                (true, _) => &mut planned.other_shards,
                (false, Some(_)) => &mut planned.left_out,
                (false, None) => &mut planned.tests,
            };
            list.push(entry(&self.survey, test, &reasons[test], omission));
        }
        if options.is_by_risk() {
            // What the change cannot reach keeps the runner's own order, which disturbs less.
            planned.tests.sort_by_key(|it| self.survey.is_settled(it.index).then_some(it.index));
        }
        Ok(planned)
    }

    /// The limits. What they rest on goes into `planned`.
    fn limits(
        &self,
        technique: &dyn Technique,
        options: &PlanOptions<'_>,
        planned: &mut Planned,
    ) -> Result<Limits, Error> {
        let survey = &self.survey;
        let mut limits = Limits::default();
        (limits.budget, limits.shard) = (options.budget, options.shard);
        let is_edited = |&test: &usize| options.keeps_edited && survey.evidence.hints(test).edited;
        limits.always.extend(&survey.always);
        limits.always.extend((0..survey.tests.len()).filter(is_edited));
        if let Some(share) = options.catch {
            let cause = || format!("`--catch` cannot replay `{}` on past runs", technique.name());
            let catch = catch_budget(&self.history, technique, share, options.seed);
            let catch = catch.map_err(|_| Error::Mismatch(cause()))?;
            limits.budget = catch.budget;
            planned.notes.push(catch.to_string());
        }
        let Some(selector) = options.selector else {
            planned.notes.extend(survey.unknown_change.clone());
            return Ok(limits);
        };
        let Selection { subset, keeps_all, notes } = survey.select(selector);
        limits.selection = Some(subset);
        planned.notes.extend(notes);
        planned.warnings.extend(keeps_all);
        Ok(limits)
    }
}

/// `risk` puts a failure behind tests that are much quicker. Whoever has just seen it fail expects
/// it first, and where it is quick itself, that keeps nobody waiting.
fn quick_failures_first(order: &Order, evidence: &Evidence) -> Order {
    let has_failed =
        |test: usize| evidence.track_records().is_some_and(|it| it[test].failed_last());
    let (mut first, mut others, mut spent) = (Vec::new(), Vec::new(), 0.0);
    for &test in order.iter() {
        let cost = evidence.costs()[test];
        if evidence.hints(test).edited {
            first.push(test);
        } else if has_failed(test) && spent + cost <= NO_WAIT {
            first.push(test);
            spent += cost;
        } else {
            others.push(test);
        }
    }
    Order::new([first, others].concat(), evidence.test_count()).expect("they are those of an order")
}

fn entry(survey: &Survey, index: usize, reason: &str, omission: Option<Omission>) -> PlannedTest {
    let evidence = &survey.evidence;
    // A technique tells of the last failure itself.
    let kept = survey.reason_to_keep(index).filter(|kept| !reason.contains(kept));
    let first = omission.map(|it| it.to_string()).or(kept);
    let record = evidence.track_records().map(|records| records[index]).unwrap_or_default();
    PlannedTest {
        index,
        test: survey.tests[index].text.clone(),
        cost: evidence.costs()[index],
        reason: first.map_or_else(|| reason.into(), |first| format!("{first}; {reason}")),
        urgent: evidence.hints(index).edited || record.failed_last(),
        failed_last: record.failed_last(),
        reach: survey.reach(index),
        omission,
    }
}
