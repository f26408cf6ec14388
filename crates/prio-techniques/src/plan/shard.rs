use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use prio_core::{Costs, Order};

use super::error::InvalidLimit;
use crate::whole::whole_numbers;

/// One of several parts of a run that cost about the same, written `2/4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

const EXPECTED: InvalidLimit = InvalidLimit("a shard is I/N with I from 1 to N, such as 2/4");

impl Shard {
    /// Shard `index` of `count`, counted from 1.
    pub fn new(index: usize, count: usize) -> Result<Self, InvalidLimit> {
        (1..=count).contains(&index).then_some(Self { index, count }).ok_or(EXPECTED)
    }

    /// Which shard this is, counted from 1.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shards there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// The shard of each test in `order`: the slowest test that is left goes to the lightest shard.
    /// Equally slow tests go in order, which spreads the best ones over all shards.
    pub(super) fn assign(self, order: &Order, costs: &Costs) -> Vec<usize> {
        let costs = whole_numbers(costs);
        let mut tests = order.to_vec();
        tests.sort_by_key(|&test| Reverse(costs[test]));
        let empty = (1..=self.count.min(tests.len())).map(|shard| Reverse((0, 0, shard)));
        let mut loads: BinaryHeap<Reverse<(u64, usize, usize)>> = empty.collect();
        let mut homes = vec![0; costs.len()];
        for test in tests {
            let mut lightest = loads.peek_mut().expect("there is a shard when there is a test");
            let Reverse((load, size, shard)) = *lightest;
            *lightest = Reverse((load + costs[test], size + 1, shard));
            homes[test] = shard;
        }
        homes
    }
}

impl FromStr for Shard {
    type Err = InvalidLimit;

    fn from_str(text: &str) -> Result<Self, InvalidLimit> {
        let (index, count) = text.split_once('/').ok_or(EXPECTED)?;
        let index = index.trim().parse().or(Err(EXPECTED))?;
        let count = count.trim().parse().or(Err(EXPECTED))?;
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
