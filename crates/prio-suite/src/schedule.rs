//! What a runner is told to do with its listing.

use std::collections::{HashMap, HashSet};

use crate::listing::Listing;

/// The tests to run, as positions in [`Listing::tests`]. A test that it lacks is left out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schedule {
    /// The order, cut into batches that are each best run by one worker.
    pub batches: Vec<Vec<usize>>,
}

impl Schedule {
    /// Those of `ids` that are listed, in that order and on one worker. Each comes after the tests
    /// that are listed before it and that a marker ties to it.
    pub fn trial(ids: &[&str], listing: &Listing) -> Self {
        let positions: HashMap<&str, usize> =
            listing.ids().map(|id| id.text.as_str()).zip(0..).collect();
        let mut tests = Vec::new();
        let mut placed = HashSet::new();
        for id in ids {
            let Some(&position) = positions.get(id) else { continue };
            for test in tied_up_to(position, listing) {
                if placed.insert(test) {
                    tests.push(test);
                }
            }
        }
        if tests.is_empty() { Self::default() } else { Self { batches: vec![tests] } }
    }

    /// The tests in order.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.batches.iter().flatten().copied()
    }

    /// The ids of the tests, in order.
    pub fn ids<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        self.order().map(|test| listing.tests[test].id.text.as_str()).collect()
    }

    /// The ids of the tests that are left out.
    pub fn left_out<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        let mut is_scheduled = vec![false; listing.tests.len()];
        for test in self.order() {
            is_scheduled[test] = true;
        }
        let mut left_out = Vec::new();
        for (test, id) in listing.ids().enumerate() {
            if !is_scheduled[test] {
                left_out.push(id.text.as_str());
            }
        }
        left_out
    }

    /// Starts as the plain command does, until each of `tests` that is scheduled has run. That may
    /// add tests.
    pub fn start_in_own_order(&mut self, tests: &[usize], listing: &Listing) {
        if tests.is_empty() {
            return;
        }
        let scheduled: HashSet<usize> = self.order().collect();
        let places = listing.own_places();
        let wanted = tests.iter().filter(|test| scheduled.contains(test));
        let Some(last_place) = wanted.map(|&test| places[test]).max() else { return };

        for batch in &mut self.batches {
            batch.retain(|&test| places[test] > last_place);
        }
        self.batches.retain(|batch| !batch.is_empty());
        self.batches.insert(0, listing.own_order()[..=last_place].to_vec());
    }

    /// How many tests at its start run after just the tests that they follow under the plain command.
    pub fn tests_in_own_place(&self, listing: &Listing) -> usize {
        let same_start = self.order().zip(listing.own_order()).take_while(|(a, b)| a == b).count();
        if listing.workers <= 1 {
            return same_start;
        }
        // Any test may then run beside any other, and prio decides which of them share a process.
        let is_plain = same_start == listing.tests.len() && !listing.shares_processes;
        if is_plain { same_start } else { 0 }
    }
}

/// The earlier tests that share the tie of `test`, and then `test` itself.
fn tied_up_to(test: usize, listing: &Listing) -> Vec<usize> {
    let tie = &listing.tests[test].tie;
    if tie.is_none() {
        return vec![test];
    }
    (0..=test).filter(|&other| listing.tests[other].tie == *tie).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::TestId;

    fn listing() -> Listing {
        Listing::of(["a1", "a2", "b1", "b2", "c1", "c2"].map(TestId::new))
    }

    #[test]
    fn a_trial_runs_each_listed_test_once_after_those_that_are_tied_to_it() {
        let mut listing = listing();
        for test in [0, 2, 4] {
            listing.tests[test].tie = Some("group".into());
        }
        let trial = Schedule::trial(&["c2", "b1", "gone", "a1"], &listing);
        assert_eq!(trial.ids(&listing), ["c2", "a1", "b1"]);
        assert_eq!(trial.left_out(&listing), ["a2", "b2", "c1"]);
        assert_eq!(Schedule::trial(&["gone"], &listing), Schedule::default());
    }

    #[test]
    fn a_test_that_needs_its_place_brings_all_that_comes_before_it() {
        let mut listing = listing();
        listing.cached_order = Some(vec![1, 0, 2, 3, 4, 5]);
        let mut schedule = Schedule { batches: vec![vec![5, 2], vec![0]] };
        assert_eq!(schedule.tests_in_own_place(&listing), 0);
        schedule.start_in_own_order(&[2, 4], &listing);
        assert_eq!(schedule.ids(&listing), ["a2", "a1", "b1", "c2"]);
        assert_eq!(schedule.tests_in_own_place(&listing), 3);
        listing.workers = 2;
        assert_eq!(schedule.tests_in_own_place(&listing), 0);
    }
}
