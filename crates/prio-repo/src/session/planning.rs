//! From a runner's listing to its schedule.

use std::collections::{BTreeMap, HashMap, HashSet};

use prio_runners::{ListedTest, Listing, Schedule};
use prio_store::Store;
use prio_techniques::Omission;

use super::arrange::{Ranked, arrange};
use super::{Session, setup_budget};
use crate::{Error, PlanOptions, Planned, PlannedTest, Tests};

pub(super) struct Decision {
    pub(super) planned: Planned,
    pub(super) schedule: Schedule,
    /// The tests that passed last time, are not edited, and now follow other tests than they did.
    pub(super) moved: HashSet<usize>,
}

impl Session<'_> {
    pub(super) fn decide(&self, listing: &Listing) -> Result<Decision, Error> {
        let open = if self.leaves_store_alone() { Store::open_read_only } else { Store::open };
        let store = open(&self.store)?;
        let scope = self.scope(Some(listing));
        let listing = &self.with_units(listing);
        let units: Vec<_> = listing.tests.iter().map(|test| test.unit.clone()).collect();
        let (tests, setups) = (self.for_store(listing), store.setup_costs(&scope)?);
        let slowest: Vec<_> = listing.tests.iter().map(|it| slowest_setup(it, &setups)).collect();
        // Each package has the budget to itself, and a small one's share may not hold one test.
        let keeps_edited = self.is_one_of_many(listing);
        let plan = |budget| {
            let options =
                PlanOptions { budget, units: &units, setups: &slowest, keeps_edited, ..self.plan };
            self.repo.plan(&store, &scope, Tests::Listed(&tests), &options)
        };
        let mut planned = setup_budget::plan_within(self.plan.budget, listing, &setups, plan)?;

        if planned.lacks_files {
            let advice = "with jest-junit, set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true";
            let cause = "the recorded JUnit reports name no files, and so cannot order them";
            planned.warnings.push(format!("{cause}\n  {advice}"));
        }

        // Without `--again` the last order serves only a hint, which is not worth the plan.
        let last_order = store.last_order(&scope);
        let last_order = if self.again { last_order? } else { last_order.unwrap_or_default() };
        let schedule = match last_order.as_ref().filter(|_| self.again) {
            Some(order) => repeat(order, listing, &mut planned),
            None => {
                let unknown = "there is no order to repeat, so every test runs in a new one";
                planned.warnings.extend(self.again.then(|| unknown.into()));
                self.schedule(listing, &setups, &mut planned)
            }
        };
        if !self.leaves_store_alone() && !listing.tests.is_empty() {
            // Saved now, since the order that hangs or crashes is the one to repeat. If the store
            // cannot be written, recording will say so.
            let order = schedule.ids(listing);
            let _ = Store::create(&self.store).and_then(|store| store.save_order(&scope, &order));
        }
        let moved = moved(&planned, &schedule, listing, last_order.as_deref());
        Ok(Decision { planned, schedule, moved })
    }

    fn schedule(
        &self,
        listing: &Listing,
        setups: &BTreeMap<String, f64>,
        planned: &mut Planned,
    ) -> Schedule {
        let shadowed = if self.shadow { &planned.left_out[..] } else { &[] };
        let rank = |it: &PlannedTest| Ranked { test: it.index, cost: it.cost, urgent: it.urgent };
        let ranked: Vec<Ranked> = planned.tests.iter().chain(shadowed).map(rank).collect();
        let Some(flag) = &listing.ordered_by else { return arrange(&ranked, listing, setups) };
        planned.notes.push(format!("the tests keep the order that `{flag}` gives them"));
        let mut tests: Vec<usize> = ranked.iter().map(|ranked| ranked.test).collect();
        tests.sort_unstable();
        one_by_one(tests, listing)
    }

    /// With `--unit file`, a unit is a file, or the files that markers tie together.
    fn with_units(&self, listing: &Listing) -> Listing {
        let mut listing = listing.clone();
        if !self.whole_files {
            return listing;
        }
        let mut unit_of: HashMap<_, usize> = HashMap::new();
        let mut first_file = HashMap::new();
        for test in &listing.tests {
            let next = unit_of.len();
            let own = *unit_of.entry(test.file.clone()).or_insert(next);
            let partner = test.unit.as_ref().map(|it| *first_file.entry(it).or_insert(&test.file));
            let tied = partner.map_or(own, |file| unit_of[file]);
            if tied != own {
                unit_of.values_mut().filter(|unit| **unit == own).for_each(|unit| *unit = tied);
            }
        }
        // Every shard must give a unit the same name, in whatever order it has listed the files.
        let mut names: HashMap<usize, String> = HashMap::new();
        for (file, &unit) in unit_of.iter().filter_map(|(file, unit)| Some((file.as_ref()?, unit)))
        {
            let path = self.repo.relative(file).unwrap_or_else(|| file.display().to_string());
            let name = names.entry(unit).or_insert_with(|| path.clone());
            *name = path.min(name.clone());
        }
        for test in listing.tests.iter_mut().filter(|test| test.file.is_some()) {
            test.unit = Some(names[&unit_of[&test.file]].clone());
        }
        listing
    }
}

fn slowest_setup<'a>(
    test: &'a ListedTest,
    setups: &BTreeMap<String, f64>,
) -> Option<(&'a str, f64)> {
    let timed = test.setups.iter().filter_map(|setup| Some((setup.as_str(), *setups.get(setup)?)));
    timed.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// See [`Decision::moved`]. Where no order was saved, the last run had the runner's own.
fn moved(
    planned: &Planned,
    schedule: &Schedule,
    listing: &Listing,
    last_order: Option<&[String]>,
) -> HashSet<usize> {
    let before: Vec<&str> = match last_order {
        Some(order) => order.iter().map(String::as_str).collect(),
        None => listing.tests.iter().map(|test| test.id.as_str()).collect(),
    };
    let same_start =
        schedule.ids(listing).iter().zip(before).take_while(|(a, b)| **a == *b).count();
    let unmoved: HashSet<usize> = schedule.order().take(same_start).collect();
    let settled = planned.tests.iter().filter(|test| test.passed_last && !test.urgent);
    settled.map(|test| test.index).filter(|test| !unmoved.contains(test)).collect()
}

pub(super) fn runs_in_some_shard(test: &PlannedTest) -> bool {
    matches!(test.omission, None | Some(Omission::OtherShard(_)))
}

/// The tests of `order` that are still listed. The others are moved to the plan's `left_out`.
fn repeat(order: &[String], listing: &Listing, planned: &mut Planned) -> Schedule {
    let places: HashMap<&str, usize> = order.iter().map(String::as_str).zip(0..).collect();
    let repeated = |test: &PlannedTest| places.contains_key(test.test.as_str());
    (planned.tests, planned.left_out) = planned.tests.drain(..).partition(repeated);
    planned.tests.sort_by_key(|test| places[test.test.as_str()]);
    planned.left_out.iter_mut().for_each(|test| test.reason = "was not in the last run".into());
    if let gone @ 1.. = order.len() - planned.tests.len() {
        planned.warnings.push(format!("this command lacks {gone} of the last run's tests"));
    }
    one_by_one(planned.tests.iter().map(|test| test.index).collect(), listing)
}

/// Exactly this order, with a batch for each unit.
fn one_by_one(tests: Vec<usize>, listing: &Listing) -> Schedule {
    let unit = |test: &usize| listing.tests[*test].unit.as_ref();
    let batches = tests.chunk_by(|a, b| unit(a).is_some() && unit(a) == unit(b));
    Schedule { batches: batches.map(Vec::from).collect() }
}
