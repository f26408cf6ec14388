//! From a runner's listing to its schedule.

use std::collections::{BTreeMap, HashMap};

use prio_runners::{Listing, Schedule};
use prio_store::Store;
use prio_techniques::Omission;

use super::arrange::{Ranked, arrange};
use super::{Session, setup_budget};
use crate::{Error, PlanOptions, Planned, PlannedTest, Tests};

pub(super) struct Decision {
    pub(super) planned: Planned,
    pub(super) schedule: Schedule,
}

impl Session<'_> {
    pub(super) fn decide(&self, listing: &Listing) -> Result<Decision, Error> {
        let open = if self.leaves_store_alone() { Store::open_read_only } else { Store::open };
        let store = open(&self.store)?;
        let scope = self.scope(Some(listing));
        let listing = &self.with_units(listing);
        let units: Vec<_> = listing.tests.iter().map(|test| test.unit.clone()).collect();
        let (tests, setups) = (self.for_store(listing), store.setup_costs(&scope)?);
        let plan = |budget| {
            let options = PlanOptions { budget, units: &units, ..self.plan };
            self.repo.plan(&store, &scope, Tests::Listed(&tests), &options)
        };
        let mut planned = setup_budget::plan_within(self.plan.budget, listing, &setups, plan)?;

        if planned.lacks_files {
            let advice = "with jest-junit, set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true";
            let cause = "the recorded JUnit reports name no files, and so cannot order them";
            planned.warnings.push(format!("{cause}\n  {advice}"));
        }

        let last_order = if self.again { store.last_order(&scope)? } else { None };
        let schedule = match last_order {
            Some(order) => repeat(&order, listing, &mut planned),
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
        Ok(Decision { planned, schedule })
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
        for test in listing.tests.iter_mut().filter(|test| test.file.is_some()) {
            test.unit = Some(format!("file {}", unit_of[&test.file]));
        }
        listing
    }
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
