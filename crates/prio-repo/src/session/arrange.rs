//! Turns the best order into one that is also cheap to run.
//!
//! A plan ranks tests one by one. Followed blindly, it would set a module's fixtures up again at
//! each return to it, and leave the longest tests for when the other workers have nothing to do.

use std::collections::{BTreeMap, HashMap, VecDeque};

use prio_runners::{Listing, Place, Schedule};

/// The share of the run's time that may go to setting fixtures up again.
const SETUP_ALLOWANCE: f64 = 0.02;
/// A set-up below this many seconds costs no more than any change of file.
const CHEAP_SETUP: f64 = 0.002;
/// So many tests go exactly as ranked. From there on, a test brings along those of its file that
/// rank within twice its place, which keeps the runner's line-per-file output short.
const EXACT_HEAD: usize = 64;
/// Work of at least this many seconds, and this share of a worker's time, is long.
const LONG: (f64, f64) = (0.05, 0.02);

/// A test that the plan keeps.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ranked {
    /// Its position in the listing.
    pub(super) test: usize,
    pub(super) cost: f64,
    /// It failed last time, or is new or edited.
    pub(super) urgent: bool,
}

/// Tests that run in a row on one worker.
#[derive(Debug, Default)]
struct Block {
    tests: Vec<usize>,
    cost: f64,
    urgent: bool,
    /// The set-ups of its first test that are dear, or not yet timed. Widest first.
    setups: Vec<String>,
}

impl Block {
    fn append(&mut self, other: Block) {
        self.tests.extend(other.tests);
        self.cost += other.cost;
        self.urgent |= other.urgent;
    }
}

/// The schedule for `ranked`, given the seconds that set-ups have taken before.
pub(super) fn arrange(
    ranked: &[Ranked],
    listing: &Listing,
    setups: &BTreeMap<String, f64>,
) -> Schedule {
    let pinned = |place| {
        let mut tests: Vec<usize> = ranked.iter().map(|ranked| ranked.test).collect();
        tests.retain(|&test| listing.tests[test].place == place);
        tests.sort_unstable();
        tests
    };
    let (first, last) = (pinned(Place::First), pinned(Place::Last));
    let mut free = ranked.to_vec();
    free.retain(|ranked| listing.tests[ranked.test].place == Place::Anywhere);

    let units = units(&free, listing, setups);
    let mut blocks = Gathering::new(units, listing, setups).run();
    if listing.workers > 1 {
        blocks = share_out(blocks, listing.workers as f64);
    }
    let middle = blocks.into_iter().map(|block| block.tests);
    let batches = [first].into_iter().chain(middle).chain([last]);
    Schedule { batches: batches.filter(|batch| !batch.is_empty()).collect() }
}

/// One block for each unit, at the place of its best test.
fn units(ranked: &[Ranked], listing: &Listing, setups: &BTreeMap<String, f64>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut places = HashMap::new();
    for &Ranked { test, cost, urgent } in ranked {
        let listed = &listing.tests[test];
        let mut dear = listed.setups.clone();
        dear.retain(|setup| setups.get(setup).is_none_or(|&seconds| seconds >= CHEAP_SETUP));
        let block = Block { tests: vec![test], cost, urgent, setups: dear };
        let next = blocks.len();
        match listed.unit.as_ref().map_or(next, |unit| *places.entry(unit).or_insert(next)) {
            at if at < next => blocks[at].append(block),
            _ => blocks.push(block),
        }
    }
    blocks.iter_mut().for_each(|block| block.tests.sort_unstable());
    blocks
}

/// Walks the ranking, and lets each unit bring along later ones that share its set-up or its file.
struct Gathering<'a> {
    /// By rank. A unit is taken out when it is placed.
    units: Vec<Option<Block>>,
    /// The ranks of each set-up's units, and of each file's.
    users: HashMap<String, VecDeque<usize>>,
    files: HashMap<Option<&'a std::path::Path>, VecDeque<usize>>,
    listing: &'a Listing,
    setups: &'a BTreeMap<String, f64>,
    allowance: f64,
    /// How many units at the head of the ranking are urgent.
    urgent: usize,
    placed: Vec<Block>,
}

impl<'a> Gathering<'a> {
    fn new(units: Vec<Block>, listing: &'a Listing, setups: &'a BTreeMap<String, f64>) -> Self {
        let mut users = HashMap::<_, VecDeque<_>>::new();
        let mut files = HashMap::<_, VecDeque<_>>::new();
        for (rank, unit) in units.iter().enumerate() {
            files.entry(listing.tests[unit.tests[0]].file.as_deref()).or_default().push_back(rank);
            for setup in &unit.setups {
                users.entry(setup.clone()).or_default().push_back(rank);
            }
        }
        Self {
            allowance: SETUP_ALLOWANCE * units.iter().map(|unit| unit.cost).sum::<f64>(),
            urgent: units.iter().take_while(|unit| unit.urgent).count(),
            units: units.into_iter().map(Some).collect(),
            placed: Vec::new(),
            users,
            files,
            listing,
            setups,
        }
    }

    fn run(mut self) -> Vec<Block> {
        for rank in 0..self.units.len() {
            let Some(unit) = &self.units[rank] else { continue };
            let listed = &self.listing.tests[unit.tests[0]];
            // Only runners that share fixtures within a process gain from a file's tests in a row.
            let brings_its_file = rank >= EXACT_HEAD && self.listing.shares_processes;
            let horizon = self.within_tier(rank, if brings_its_file { 2 * rank } else { rank + 1 });
            let file = self.files.get_mut(&listed.file.as_deref());
            for neighbour in file.map(|ranks| take_below(ranks, horizon)).unwrap_or_default() {
                self.place(neighbour, 0, self.units.len());
            }
        }
        self.placed
    }

    /// Urgent units never wait for others, whatever that costs.
    fn within_tier(&self, rank: usize, horizon: usize) -> usize {
        if rank < self.urgent { horizon.min(self.urgent) } else { horizon }
    }

    /// Places the unit at `rank`, whose first `depth` set-ups are up, and those that it brings.
    fn place(&mut self, rank: usize, depth: usize, limit: usize) {
        let Some(unit) = &self.units[rank] else { return };
        let Some(setup) = unit.setups.get(depth).cloned() else {
            self.placed.extend(self.units[rank].take());
            return;
        };
        let again = self.setups.get(&setup).copied().unwrap_or(f64::INFINITY);
        let can_return = rank >= self.urgent && again <= self.allowance;
        let horizon = self.within_tier(rank, if can_return { 2 * rank + 1 } else { limit });
        let users = self.users.entry(setup).or_default();
        let brought = take_below(users, horizon.min(limit));
        if can_return && !users.is_empty() {
            self.allowance -= again;
        }
        for user in [rank].into_iter().chain(brought) {
            self.place(user, depth + 1, horizon.min(limit));
        }
    }
}

fn take_below(ranks: &mut VecDeque<usize>, horizon: usize) -> Vec<usize> {
    ranks.drain(..ranks.partition_point(|&rank| rank < horizon)).collect()
}

/// Cuts the order into batches for `workers`, such that they finish at about the same time.
fn share_out(units: Vec<Block>, workers: f64) -> Vec<Block> {
    let each = units.iter().map(|unit| unit.cost).sum::<f64>() / workers;
    let long = LONG.0.max(LONG.1 * each);

    // A set-up's tests stay with one worker, unless they are a large part of its time.
    let blocks = merge(units, |block, next| {
        let shared = !next.setups.is_empty() && block.setups.first() == next.setups.first();
        shared && block.urgent == next.urgent && block.cost + next.cost <= each / 2.0
    });
    let mut blocks = long_ones_in_time(blocks, each, workers, long);

    // Each worker holds one test in reserve. Behind a long test, that should be a trivial one.
    let is_long = |block: &Block| block.cost >= long;
    let is_trivial = |block: &Block| !is_long(block) && !block.urgent && block.setups.is_empty();
    let mut spares: VecDeque<usize> =
        (0..blocks.len()).filter(|&at| is_trivial(&blocks[at])).collect();
    for at in 0..blocks.len() {
        if is_long(&blocks[at])
            && let Some(spare) = spares.pop_back().filter(|&spare| spare > at)
        {
            let spare = std::mem::take(&mut blocks[spare]);
            blocks[at].append(spare);
        }
    }

    // Short tests go one by one at first, and later in batches, which saves round trips.
    let mut elapsed = 0.0;
    merge(blocks, |batch, next| {
        elapsed += next.cost;
        batch.cost + next.cost <= long.min(elapsed / workers / 8.0)
    })
}

/// Starts each long block while at least twice its time is left for every worker.
fn long_ones_in_time(blocks: Vec<Block>, each: f64, workers: f64, long: f64) -> Vec<Block> {
    let mut longest: Vec<usize> = (0..blocks.len()).filter(|&at| blocks[at].cost >= long).collect();
    longest.sort_by(|&a, &b| blocks[b].cost.total_cmp(&blocks[a].cost));
    let mut longest = longest.into_iter().peekable();
    let mut waiting: Vec<Option<Block>> = blocks.into_iter().map(Some).collect();
    let (mut placed, mut left) = (Vec::new(), each);
    let urgent = waiting.iter().flatten().take_while(|block| block.urgent).count();
    for at in 0..waiting.len() {
        // When every test is urgent, none is.
        while (at >= urgent || urgent == waiting.len())
            && let Some(due) = longest
                .next_if(|&due| waiting[due].as_ref().is_none_or(|block| 2.0 * block.cost >= left))
        {
            left -= waiting[due].as_ref().map_or(0.0, |block| block.cost / workers);
            placed.extend(waiting[due].take());
        }
        left -= waiting[at].as_ref().map_or(0.0, |block| block.cost / workers);
        placed.extend(waiting[at].take());
    }
    placed
}

fn merge(blocks: Vec<Block>, mut joins: impl FnMut(&Block, &Block) -> bool) -> Vec<Block> {
    let mut merged: Vec<Block> = Vec::new();
    for block in blocks.into_iter().filter(|block| !block.tests.is_empty()) {
        match merged.last_mut() {
            Some(last) if joins(last, &block) => last.append(block),
            _ => merged.push(block),
        }
    }
    merged
}
