//! Tests that are moved, kept and sharded as one.

use std::collections::HashMap;

use prio_core::{Costs, Evidence, Order};

use crate::Survey;

/// The suite as units, numbered best first. A test that is in no unit is one by itself.
pub(super) struct Units<'a> {
    pub(super) members: Vec<Vec<usize>>,
    pub(super) of_test: Vec<usize>,
    pub(super) names: Vec<&'a str>,
    /// Each unit is like its best test, and costs what all of them do.
    pub(super) evidence: Evidence,
}

impl<'a> Units<'a> {
    pub(super) fn new(order: &Order, units: &'a [Option<String>], survey: &'a Survey) -> Self {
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
}
