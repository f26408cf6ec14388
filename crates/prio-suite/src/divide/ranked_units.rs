//! Carries a ranking and its limits over from tests to units.

use prio_core::{Costs, Evidence, MAX_AMOUNT, Order, Subset};
use prio_techniques::{BudgetWarning, Limits};

use super::warning::DivisionWarning;
use crate::grouped::GroupedListing;

/// What a technique has made of the tests, by their positions in the listing.
#[derive(Clone, Copy)]
pub struct Ranking<'a> {
    /// The tests, best first. Those that it lacks go last.
    pub order: &'a Order,
    /// Their costs and track records.
    pub evidence: &'a Evidence,
    /// For each test, whether the runner itself skipped it the last time.
    pub skipped_last: &'a [bool],
}

/// The units, numbered best first.
pub(super) struct RankedUnits<'a> {
    grouped: &'a GroupedListing<'a>,
    /// Each one's tests, in their listed order.
    pub(super) members: Vec<Vec<usize>>,
    unit_of_test: Vec<usize>,
    /// Each unit is like its best test, and costs what all of them do.
    pub(super) evidence: Evidence,
}

impl<'a> RankedUnits<'a> {
    pub(super) fn new(grouped: &'a GroupedListing, ranking: Ranking<'_>) -> Self {
        let Ranking { order, evidence, .. } = ranking;
        let test_count = grouped.listing.tests.len();
        let mut best_tests = Vec::new();
        let mut number_of_leader = vec![None; test_count];
        let mut unit_of_test = vec![0; test_count];
        for &test in order.iter().chain(order.subset().left_out()) {
            let next_number = best_tests.len();
            let unit = *number_of_leader[grouped.units.of(test)].get_or_insert(next_number);
            unit_of_test[test] = unit;
            if unit == next_number {
                best_tests.push(test);
            }
        }

        let mut members = vec![Vec::new(); best_tests.len()];
        for (test, &unit) in unit_of_test.iter().enumerate() {
            members[unit].push(test);
        }
        let costs = members.iter().map(|tests| evidence.costs().total_of(tests).min(MAX_AMOUNT));
        let costs = Costs::new(costs).expect("they are sums of costs");
        let of_best_tests = evidence.select_tests(&best_tests).expect("each unit has a test");
        let evidence = of_best_tests.with_costs(costs).expect("each unit has a cost");
        Self { grouped, members, unit_of_test, evidence }
    }

    pub(super) fn all(&self) -> Order {
        Order::original(self.members.len())
    }

    pub(super) fn tests(&self, units: &[usize]) -> impl Iterator<Item = usize> {
        units.iter().flat_map(|&unit| self.members[unit].iter().copied())
    }

    /// The limits on tests as limits on units, which are kept if any of their tests is.
    pub(super) fn unsharded_limits(&self, of_tests: &Limits) -> Limits {
        let mut limits = Limits::default();
        limits.budget = of_tests.budget;
        limits.always = of_tests.always.iter().map(|&test| self.unit_of_test[test]).collect();
        if let Some(selected) = &of_tests.selection {
            limits.selection = Some(Subset::from_fn(self.members.len(), |unit| {
                self.members[unit].iter().any(|&test| selected.contains(test))
            }));
        }
        limits
    }

    pub(super) fn with_names(&self, warning: &BudgetWarning) -> DivisionWarning {
        let BudgetWarning::TooDear(units) = warning else {
            return DivisionWarning::Budget(warning.clone());
        };
        DivisionWarning::TooExpensive(units.iter().map(|&unit| self.name(unit).into()).collect())
    }

    fn name(&self, unit: usize) -> &str {
        let first = self.members[unit][0];
        self.grouped.file_as_unit(first).unwrap_or(&self.grouped.listing.tests[first].id.text)
    }
}
