//! Lets the workers of a parallel run finish together.

use std::mem;

use super::block::{Block, total_cost, urgent_count};

/// A block is long if it takes at least this many seconds,
const LONG_SECONDS: f64 = 0.05;
/// and at least this share of a worker's time.
const LONG_SHARE: f64 = 0.02;

/// Cuts the order into batches for `count` workers, such that they finish at about the same time.
pub(super) fn share_out(units: Vec<Block>, count: usize) -> Vec<Block> {
    let workers = Workers { count: count as f64, seconds_each: total_cost(&units) / count as f64 };
    let blocks = workers.join_by_setup(units);
    let mut blocks = workers.start_long_blocks_in_time(blocks);
    workers.put_spares_behind_long_blocks(&mut blocks);
    workers.batch_short_blocks(blocks)
}

struct Workers {
    count: f64,
    seconds_each: f64,
}

impl Workers {
    fn long_seconds(&self) -> f64 {
        LONG_SECONDS.max(LONG_SHARE * self.seconds_each)
    }

    fn is_long(&self, block: &Block) -> bool {
        block.cost >= self.long_seconds()
    }

    /// A set-up's tests stay with one worker, unless they are a large part of its time.
    fn join_by_setup(&self, units: Vec<Block>) -> Vec<Block> {
        merge(units, |block, next| {
            let shares_setup =
                !next.setups.is_empty() && block.setups.first() == next.setups.first();
            let is_small = block.cost + next.cost <= self.seconds_each / 2.0;
            shares_setup && is_small && block.urgent == next.urgent
        })
    }

    /// Starts each long block while at least twice its time is left for every worker.
    fn start_long_blocks_in_time(&self, blocks: Vec<Block>) -> Vec<Block> {
        let mut longest_first = Vec::from_iter(0..blocks.len());
        longest_first.retain(|&rank| self.is_long(&blocks[rank]));
        longest_first.sort_by(|&a, &b| blocks[b].cost.total_cmp(&blocks[a].cost));
        let mut longest_first = longest_first.into_iter().peekable();

        // Nothing overtakes the urgent blocks. But when every block is urgent, none is.
        let mut head = urgent_count(&blocks);
        if head == blocks.len() {
            head = 0;
        }

        let mut queue = Queue {
            waiting: blocks.into_iter().map(Some).collect(),
            started: Vec::new(),
            workers: self.count,
            seconds_left: self.seconds_each,
        };
        for rank in 0..queue.waiting.len() {
            if rank >= head {
                while let Some(long) = longest_first.next_if(|&long| !queue.can_wait(long)) {
                    queue.start(long);
                }
            }
            queue.start(rank);
        }
        queue.started
    }

    /// Each worker holds one test in reserve. Behind a long test, that should be a trivial one.
    fn put_spares_behind_long_blocks(&self, blocks: &mut [Block]) {
        let mut spares = Vec::new();
        for (place, block) in blocks.iter().enumerate() {
            if !self.is_long(block) && !block.urgent && block.setups.is_empty() {
                spares.push(place);
            }
        }
        for place in 0..blocks.len() {
            if self.is_long(&blocks[place])
                && let Some(spare) = spares.pop()
                && spare > place
            {
                let spare = mem::take(&mut blocks[spare]);
                blocks[place].append(spare);
            }
        }
    }

    /// Short tests go one by one at first, and later in batches, which saves round trips.
    fn batch_short_blocks(&self, blocks: Vec<Block>) -> Vec<Block> {
        let mut elapsed = 0.0;
        merge(blocks, |batch, next| {
            elapsed += next.cost;
            let longest_batch = self.long_seconds().min(elapsed / self.count / 8.0);
            batch.cost + next.cost <= longest_batch
        })
    }
}

/// Blocks as they are handed to the workers.
struct Queue {
    /// By rank. A block is taken out when it starts.
    waiting: Vec<Option<Block>>,
    started: Vec<Block>,
    workers: f64,
    /// For each worker.
    seconds_left: f64,
}

impl Queue {
    /// Whether the block at `rank` has not started, and need not yet.
    fn can_wait(&self, rank: usize) -> bool {
        self.waiting[rank].as_ref().is_some_and(|block| 2.0 * block.cost < self.seconds_left)
    }

    fn start(&mut self, rank: usize) {
        if let Some(block) = self.waiting[rank].take() {
            self.seconds_left -= block.cost / self.workers;
            self.started.push(block);
        }
    }
}

/// Appends each block to the one before it where it `joins` that, and drops the empty ones.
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
