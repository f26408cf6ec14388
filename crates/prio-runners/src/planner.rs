//! What a runner asks before it runs a test.

use prio_impact::Skippable;
use prio_suite::{Listing, Schedule};

/// Decides what the suites of a command run.
pub trait Planner {
    /// What one suite runs. With `None`, it runs every test in the runner's own order.
    /// It may add what it knows of the tests to the listing, but leaves them in their places.
    fn plan(&mut self, listing: &mut Listing) -> Option<Schedule>;

    /// The files that a suite need not load to make its listing, which as yet has no tests. It
    /// lists their tests all the same, and loads a file after all if the plan keeps one of them.
    fn skippable(&mut self, _listing: &Listing) -> Skippable {
        Skippable::default()
    }
}

impl<F: FnMut(&Listing) -> Option<Schedule>> Planner for F {
    fn plan(&mut self, listing: &mut Listing) -> Option<Schedule> {
        self(listing)
    }
}
