use prio_core::{Evidence, History, TrackRecord};
use prio_impact::Selection;
use prio_suite::{Agreement, Findings, Granularity, Listing, Pair, SetupCosts};
use prio_techniques::{Budget, RISK, Shard, Share, Technique};

use crate::retry::Retry;

/// All that is known of a suite. A test goes by its position in the listing.
#[derive(Clone, Copy)]
pub struct PlanInputs<'a> {
    /// The tests.
    pub listing: &'a Listing,
    /// What a technique may see.
    pub evidence: &'a Evidence,
    /// Which tests the change reaches. It guides the order even where none is left out for it.
    pub selection: &'a Selection,
    /// For each test, whether the runner itself skipped it the last time.
    pub skipped_last: &'a [bool],
    /// Whether a new order would gain little, and might hide a fault that shows only after other tests.
    pub is_safer_unmoved: bool,
    /// What the shared set-ups took the last time.
    pub setup_costs: &'a SetupCosts,
    /// The tests that have to run in one order.
    pub pairs: &'a [Pair],
    /// What confirming has found out.
    pub findings: &'a Findings,
    /// The past runs, which only [`Options::catch`] reads.
    pub history: &'a History,
    /// The ids of the last run in its order, which only [`Options::again`] reads.
    pub last_order: Option<&'a [String]>,
}

impl PlanInputs<'_> {
    pub(crate) fn track_record(&self, test: usize) -> TrackRecord {
        self.evidence.track_records().map(|records| records[test]).unwrap_or_default()
    }
}

/// How to order a suite and cut it down. By default `risk` orders all of it.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// What orders the tests.
    pub technique: &'a dyn Technique,
    /// For a technique that draws at random.
    pub seed: u64,
    /// The most that all shards together may cost.
    pub budget: Option<Budget>,
    /// In place of a budget, the share of past runs with a new failure in which one must be caught.
    pub catch: Option<Share>,
    /// The part that runs here.
    pub shard: Option<Shard>,
    /// How the shards settle who runs what. Without it, each must come to the same answer alone.
    pub agreement: Option<&'a dyn Agreement>,
    /// Leave out the tests that the selection does not keep.
    pub select: bool,
    /// Have that selection leave out the tests that are only exposed. Whoever selects reads this.
    pub direct: bool,
    /// Run also what the limits leave out, after the rest.
    pub shadow: bool,
    /// Repeat the last order.
    pub again: bool,
    /// The least that is moved, kept or sharded by itself.
    pub smallest: Granularity,
    /// Keep the new and edited tests, whatever they cost.
    pub keeps_edited: bool,
    /// Leave the reasons unwritten, which saves a fifth of the time where none is shown.
    pub without_reasons: bool,
    /// What this try has to run, if the suite has run before.
    pub retry: Option<&'a Retry>,
    /// Whether the runner was told to leave some files unloaded.
    pub has_unloaded_files: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            technique: RISK,
            seed: 0,
            budget: None,
            catch: None,
            shard: None,
            agreement: None,
            select: false,
            direct: false,
            shadow: false,
            again: false,
            smallest: Granularity::Test,
            keeps_edited: false,
            without_reasons: false,
            retry: None,
            has_unloaded_files: false,
        }
    }
}

impl Options<'_> {
    /// Whether `risk` orders the tests.
    pub fn is_by_risk(&self) -> bool {
        self.technique.name() == RISK.name()
    }

    /// Whether a budget or a selection applies.
    pub fn is_limited(&self) -> bool {
        self.budget.is_some() || self.catch.is_some() || self.select
    }

    /// Whether anything may keep a listed test from running here.
    pub fn may_leave_tests_out(&self) -> bool {
        self.is_limited() || self.shard.is_some() || self.again
    }
}
