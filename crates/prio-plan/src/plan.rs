use std::collections::{HashMap, HashSet};

use prio_impact::Reach;
use prio_suite::{RankedTest, Schedule};
use prio_techniques::Omission;

use crate::messages::{Note, Warning};

/// A plan. Each test is in exactly one of its three lists, and each list is in best order.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The tests that run here.
    pub tests: Vec<PlannedTest>,
    /// The tests that the selection or the budget left out. Shards share these out too.
    pub left_out: Vec<PlannedTest>,
    /// The tests that other shards run or leave out.
    pub other_shards: Vec<PlannedTest>,
    /// What the runner is told to do.
    pub schedule: Schedule,
    /// How far that was widened to confirm a verdict.
    pub extent: Extent,
    /// How many tests at the schedule's start run as they do under the plain command.
    pub tests_in_own_place: usize,
    /// The other shards' tests that run here too, since this shard's may need them.
    pub borrowed: HashSet<String>,
    /// The same for all shards of one plan, and different if they do not partition one set of tests.
    /// It is empty without shards.
    pub fingerprint: String,
    /// What it rests on.
    pub notes: Vec<Note>,
    /// What it could not do as asked.
    pub warnings: Vec<Warning>,
}

/// One test of a plan.
#[derive(Debug, Clone)]
pub struct PlannedTest {
    /// Its position in the listing.
    pub position: usize,
    /// Its id.
    pub id: String,
    /// What it is expected to take, in seconds.
    pub cost: f64,
    /// Why it stands where it does, or is left out. Techniques give their reasons as text.
    pub reason: String,
    /// Whether it is new or edited.
    pub is_edited: bool,
    /// Whether it failed the last time.
    pub failed_last: bool,
    /// Whether an edit reaches it.
    pub reach: Reach,
    /// Whether the selection keeps it only for what it may share with the change.
    pub is_exposed: bool,
    /// Which limit or shard keeps it from running here.
    pub omission: Option<Omission>,
}

/// How much of a suite runs, and in whose order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    /// The plan's tests, in prio's order.
    #[default]
    Planned,
    /// Their files, whole and in the runner's own order.
    WholeFiles,
    /// What the plain command runs.
    Everything,
}

impl Plan {
    /// The tests of all three lists.
    pub fn all_tests(&self) -> impl Iterator<Item = &PlannedTest> {
        self.tests.iter().chain(&self.left_out).chain(&self.other_shards)
    }

    /// Puts [`Self::tests`] in the schedule's order.
    pub fn sort_as_scheduled(&mut self) {
        let places: HashMap<usize, usize> = self.schedule.order().zip(0..).collect();
        self.tests.sort_by_key(|test| places.get(&test.position));
    }
}

impl PlannedTest {
    pub(crate) fn ranked(&self) -> RankedTest {
        RankedTest {
            test: self.position,
            cost: self.cost,
            urgent: self.is_edited || self.failed_last,
            is_reached: self.reach == Reach::Reached,
        }
    }
}
