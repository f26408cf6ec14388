//! A program as a tree of blocks of code. A test reaches a block only through its parent.

use std::ops::Range;

use prio_core::{Error, Faults, Matrix};
use rand::RngExt;
use rayon::prelude::*;

use crate::seed::{Random, Stream};

/// When control passes from a block's parent into it.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    /// With this chance on each pass through the parent.
    Chance(f64),
    /// On each pass that does not enter the block before it, as an `else` is.
    Otherwise,
}

/// Blocks by number. Block 0 always runs, and a parent precedes its children.
pub(super) struct Tree {
    blocks: Vec<(usize, Entry)>,
}

impl Tree {
    pub(super) fn new() -> Self {
        Self { blocks: vec![(0, Entry::Chance(1.0))] }
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.len()
    }

    /// Adds a block, and returns its number.
    pub(super) fn add(&mut self, parent: usize, entry: Entry) -> usize {
        self.blocks.push((parent, entry));
        self.blocks.len() - 1
    }

    pub(super) fn parent(&self, block: usize) -> usize {
        self.blocks[block].0
    }

    /// For each of `count` tests, whether it reaches each block. A test with a larger input passes
    /// more often through each block; that number is log-uniform in `passes`.
    pub(super) fn execute(&self, count: usize, passes: Range<f64>, seed: u64) -> Vec<Vec<bool>> {
        let tests = (0..count).into_par_iter().map(|number| {
            let mut random = Stream::Execution.at(seed, [number, 0]);
            self.reach(log_uniform(passes.clone(), &mut random) as i32, &mut random)
        });
        tests.collect()
    }

    fn reach(&self, passes: i32, random: &mut Random) -> Vec<bool> {
        let mut reached = vec![true; self.len()];
        let mut chance_before = 0.0_f64;
        for (block, &(parent, entry)) in self.blocks.iter().enumerate().skip(1) {
            reached[block] = reached[parent]
                && match entry {
                    Entry::Chance(chance) => {
                        chance_before = chance;
                        !random.random_bool((1.0 - chance).powi(passes))
                    }
                    Entry::Otherwise => {
                        !reached[block - 1] || !random.random_bool(chance_before.powi(passes - 1))
                    }
                };
        }
        reached
    }
}

pub(super) fn log_uniform(range: Range<f64>, random: &mut Random) -> f64 {
    random.random_range(range.start.ln()..range.end.ln()).exp()
}

/// A fault in each of `blocks`. A test detects it only if it reaches the block, and then with a
/// chance that is the fault's own, log-uniform from `least_chance` to 1. Some test detects each.
pub(super) fn seed_faults(
    reached: &[Vec<bool>],
    blocks: &[usize],
    least_chance: f64,
    random: &mut Random,
) -> Result<Faults, Error> {
    let mut rows = vec![Vec::new(); reached.len()];
    for (fault, &block) in blocks.iter().enumerate() {
        let reaching: Vec<usize> = (0..reached.len()).filter(|&it| reached[it][block]).collect();
        let chance = log_uniform(least_chance..1.0, random);
        let certain = random.random_range(0..reaching.len());
        for (at, &test) in reaching.iter().enumerate() {
            if at == certain || random.random_bool(chance) {
                rows[test].push(fault);
            }
        }
    }
    Matrix::from_rows(blocks.len(), rows).map(Faults::equally_severe)
}
