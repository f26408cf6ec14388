//! Schedules that follow the runner's own order, in whole or in part.

use std::collections::HashSet;

use crate::{GroupedListing, Listing, Schedule};

impl Listing {
    /// The tests in the order that the plain command gives them.
    pub fn own_order(&self) -> Vec<usize> {
        match &self.cached_order {
            Some(order) => order.clone(),
            None => (0..self.tests.len()).collect(),
        }
    }

    /// Each test's place in that order.
    pub fn own_places(&self) -> Vec<usize> {
        let mut places = vec![0; self.tests.len()];
        for (place, test) in self.own_order().into_iter().enumerate() {
            places[test] = place;
        }
        places
    }
}

impl GroupedListing<'_> {
    /// `tests` in the runner's own order, with the rest of their files and all that those need.
    pub fn whole_files(&self, tests: impl IntoIterator<Item = usize>) -> Schedule {
        let listed = &self.listing.tests;
        let mut files = HashSet::new();
        for test in tests {
            files.insert(listed[test].file_or_package());
        }
        let mut units = HashSet::new();
        for (position, test) in listed.iter().enumerate() {
            if files.contains(test.file_or_package()) {
                units.insert(self.units.of(position));
            }
        }
        let mut order = self.listing.own_order();
        order.retain(|&test| units.contains(&self.units.of(test)));
        // A batch for each file keeps that on one worker.
        let by_file =
            order.chunk_by(|&a, &b| listed[a].file_or_package() == listed[b].file_or_package());
        Schedule { batches: by_file.map(Vec::from).collect() }
    }
}

impl Schedule {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Granularity, Pair, PairReason, SetupCosts, TestId};

    /// Each id's letter is its file.
    fn listing() -> Listing {
        let id = |text: &str| TestId { file: Some(text[..1].into()), ..TestId::new(text) };
        Listing::of(["a1", "a2", "b1", "b2", "c1", "c2"].map(id))
    }

    #[test]
    fn a_test_is_widened_to_its_file_and_to_the_tests_that_this_needs() {
        let listing = listing();
        let costs = SetupCosts::new();
        let needs = [Pair {
            first: "a2".into(),
            second: "c1".into(),
            reason: PairReason::SecondNeedsFirst,
        }];
        let suite = GroupedListing::new(&listing, &costs, &needs, Granularity::Test);
        assert_eq!(suite.whole_files([3]).ids(&listing), ["b1", "b2"]);
        assert_eq!(suite.whole_files([5]).ids(&listing), ["a2", "c1", "c2"]);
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
