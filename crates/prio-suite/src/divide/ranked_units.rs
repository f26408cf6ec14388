use prio_core::{Costs, Evidence, MAX_AMOUNT, Order};
use prio_techniques::BudgetWarning;

use super::{DivisionWarning, Ranking};
use crate::GroupedListing;

/// The suite as units, numbered best first.
pub(super) struct RankedUnits<'a> {
    suite: &'a GroupedListing<'a>,
    /// Each one's tests, in their listed order.
    pub(super) members: Vec<Vec<usize>>,
    pub(super) of_test: Vec<usize>,
    /// Each unit is like its best test, and costs what all of them do.
    pub(super) evidence: Evidence,
}

impl<'a> RankedUnits<'a> {
    pub(super) fn new(
        suite: &'a GroupedListing,
        Ranking { order, evidence, .. }: Ranking<'_>,
    ) -> Self {
        let count = suite.listing.tests.len();
        let (mut best, mut ranks, mut of_test) = (Vec::new(), vec![None; count], vec![0; count]);
        for &test in order.iter().chain(order.subset().left_out()) {
            of_test[test] = *ranks[suite.units.of(test)].get_or_insert(best.len());
            if of_test[test] == best.len() {
                best.push(test);
            }
        }
        let mut members = vec![Vec::new(); best.len()];
        of_test.iter().enumerate().for_each(|(test, &unit)| members[unit].push(test));
        let cost = |tests: &Vec<usize>| evidence.costs().total_of(tests).min(MAX_AMOUNT);
        let evidence = Costs::new(members.iter().map(cost))
            .and_then(|costs| evidence.select_tests(&best)?.with_costs(costs))
            .expect("each unit has a test and a cost");
        Self { suite, members, of_test, evidence }
    }

    pub(super) fn all(&self) -> Order {
        Order::original(self.members.len())
    }

    pub(super) fn warning(&self, warning: &BudgetWarning) -> DivisionWarning {
        let BudgetWarning::TooDear(units) = warning else {
            return DivisionWarning::Budget(warning.clone());
        };
        DivisionWarning::TooExpensive(units.iter().map(|&unit| self.label(unit).into()).collect())
    }

    /// What a message calls `unit`.
    pub(super) fn label(&self, unit: usize) -> &'a str {
        let first = &self.suite.listing.tests[self.members[unit][0]].id;
        first.file.as_ref().filter(|_| self.suite.units.are_whole_files).unwrap_or(&first.text)
    }

    pub(super) fn tests(&self, units: &[usize]) -> impl Iterator<Item = usize> {
        units.iter().flat_map(|&unit| self.members[unit].iter().copied())
    }
}
