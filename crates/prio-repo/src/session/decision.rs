//! From a runner's listing to its schedule, in one line: gather, rank, divide, arrange.

use std::collections::{HashMap, HashSet};

use prio_impact::Skippable;
use prio_store::Store;
use prio_suite::{Findings, GroupedListing, Listing, Pair, RECENT_RUNS, RankedTest, Schedule};
use prio_techniques::counted;

use super::Session;
use super::retry::{Extent, Retry};
use crate::{Error, PlanOptions, Planned, PlannedTest, Reach, Tests};

pub(super) struct Decision {
    pub(super) planned: Planned,
    pub(super) extent: Extent,
    pub(super) schedule: Schedule,
    /// How many tests at the schedule's start run as they do under the plain command.
    pub(super) tests_in_own_place: usize,
    /// The other shards' tests that run here too, since this shard's may need them.
    pub(super) borrowed: HashSet<String>,
    /// The files that the runner was told to leave unloaded, if there are any.
    pub(super) skippable: Option<Skippable>,
    pub(super) findings: Findings,
    pub(super) pairs: Vec<Pair>,
    /// The recorded tests that the listing shows to be gone.
    pub(super) deleted: Vec<String>,
    /// Whether it has all the others.
    pub(super) lists_every_known_test: bool,
}

impl Session<'_> {
    pub(super) fn decide(
        &self,
        listing: &mut Listing,
        retry: Option<&Retry>,
        skippable: Option<Skippable>,
    ) -> Result<Decision, Error> {
        let open = if self.leaves_store_alone() { Store::open_read_only } else { Store::open };
        let (store, scope) = (open(&self.store)?, self.scope(Some(listing)));
        // Each package has the budget to itself, and a small one's share may not hold one test.
        let options = PlanOptions { keeps_edited: self.is_one_of_many(listing), ..self.plan };
        // Only the reasons of tests that are left out are ever shown.
        let options = PlanOptions { without_reasons: !self.is_limited(), ..options };

        self.repo.follow_moves(&store, &scope, listing)?;
        if let Some(retry) = retry {
            retry.restore_own_order(listing);
        }
        let findings = store.findings(&scope, &self.repo.branches())?;
        let tests = Tests::Listed(listing);
        let gathered = self.repo.gather(&store, &scope, tests, &options, Some(&findings))?;
        let last_order = if self.again { store.last_order(&scope)? } else { None };

        let suite = gathered.suite(listing, self.smallest).with_findings(&findings);
        let mut planned = gathered.plan(&suite, &options)?;
        if gathered.survey.lacks_files {
            planned.warnings.push(lack_of_files(listing));
        }
        let keeps_own_order = gathered.survey.is_safer_unmoved && options.is_by_risk();
        let mut schedule = match &last_order {
            Some(order) => repeat(order, &suite, &mut planned),
            None => self.schedule(&suite, listing, &findings, keeps_own_order, &mut planned),
        };
        let mut extent = Extent::Planned;
        match retry {
            Some(retry) => (extent, schedule) = retry.widen(schedule, &suite, listing),
            None => self.save_order(&scope, &schedule, listing),
        }

        let borrowed = self.account_for_added_tests(&schedule, listing, &mut planned);
        let tests_in_own_place = match extent {
            Extent::Everything => listing.tests.len(),
            // A test may rely on what a file that is not loaded does as it loads.
            _ if skippable.is_some() => 0,
            _ => schedule.tests_in_own_place(listing),
        };
        Ok(Decision {
            planned,
            extent,
            schedule,
            tests_in_own_place,
            borrowed,
            skippable,
            findings,
            lists_every_known_test: gathered.survey.has_every_known_test && !listing.filtered,
            pairs: gathered.pairs,
            deleted: gathered.survey.deleted,
        })
    }

    /// It is saved before the tests run, since the order that hangs or crashes is the one to repeat.
    fn save_order(&self, scope: &str, schedule: &Schedule, listing: &Listing) {
        if self.leaves_store_alone() || listing.tests.is_empty() {
            return;
        }
        // If the store cannot be written, recording will say so.
        let store = self.repo.create_store(&self.store);
        let _ = store.and_then(|it| it.save_order(scope, &schedule.ids(listing)));
    }

    /// Has `planned` agree with a schedule that runs more. It gives the other shards' tests in that.
    fn account_for_added_tests(
        &self,
        schedule: &Schedule,
        listing: &Listing,
        planned: &mut Planned,
    ) -> HashSet<String> {
        let mut runs = vec![false; listing.tests.len()];
        for test in schedule.order() {
            runs[test] = true;
        }
        if !self.shadow {
            planned.tests.extend(planned.left_out.extract_if(.., |test| runs[test.index]));
        }
        let borrowed = planned.other_shards.iter().filter(|test| runs[test.index]);
        let borrowed: HashSet<String> = borrowed.map(|test| test.test.clone()).collect();
        if !borrowed.is_empty() {
            let tests = counted(borrowed.len(), "test");
            planned
                .notes
                .push(format!("also ran {tests} of other shards, which this shard's may need"));
        }
        borrowed
    }

    fn schedule(
        &self,
        suite: &GroupedListing,
        listing: &Listing,
        findings: &Findings,
        keeps_own_order: bool,
        planned: &mut Planned,
    ) -> Schedule {
        if self.again {
            planned
                .warnings
                .push("there is no order to repeat, so every test runs in a new one".into());
        }
        let mut ranked: Vec<RankedTest> = planned.tests.iter().map(PlannedTest::ranked).collect();
        if self.shadow {
            let mut shadowed: Vec<&PlannedTest> = planned.left_out.iter().collect();
            // What no edit reaches keeps the runner's own order, which disturbs less.
            shadowed.sort_by_key(|test| (test.reach == Reach::Unreached).then_some(test.index));
            ranked.extend(shadowed.into_iter().map(PlannedTest::ranked));
        }
        if let Some(flag) = &listing.ordered_by {
            planned.notes.push(format!("the tests keep the order that `{flag}` gives them"));
        }
        let mut schedule = if keeps_own_order || listing.ordered_by.is_some() {
            let mut tests: Vec<usize> = ranked.iter().map(|ranked| ranked.test).collect();
            tests.sort_unstable();
            suite.one_by_one(&tests)
        } else {
            suite.arrange(&ranked)
        };
        if findings.asks_for_own_order() {
            planned.notes.push(format!(
                "the tests keep the runner's own order, as prio's has failed twice in {RECENT_RUNS} runs"
            ));
        }
        if findings.limit_the_order() {
            let bound = planned.all().filter(|it| findings.needs_its_place(&it.test));
            schedule.start_in_own_order(&Vec::from_iter(bound.map(|it| it.index)), listing);
        }
        schedule
    }
}

fn lack_of_files(listing: &Listing) -> String {
    let cause = "the recorded JUnit reports name no files, and so cannot order them";
    let advice =
        prio_runners::named(&listing.runner).and_then(|it| it.description().advice.junit_files);
    advice.map_or_else(|| cause.into(), |advice| format!("{cause}\n  {advice}"))
}

/// The tests of `order` that are still listed. The others are moved to the plan's `left_out`.
fn repeat(order: &[String], suite: &GroupedListing, planned: &mut Planned) -> Schedule {
    let places: HashMap<&str, usize> = order.iter().map(String::as_str).zip(0..).collect();
    let repeated = |test: &PlannedTest| places.contains_key(test.test.as_str());
    (planned.tests, planned.left_out) = planned.tests.drain(..).partition(repeated);
    planned.tests.sort_by_key(|test| places[test.test.as_str()]);
    planned.left_out.iter_mut().for_each(|test| test.reason = "was not in the last run".into());
    if let gone @ 1.. = order.len() - planned.tests.len() {
        planned.warnings.push(format!("this command lacks {gone} of the last run's tests"));
    }
    suite.one_by_one(&planned.tests.iter().map(|test| test.index).collect::<Vec<_>>())
}
