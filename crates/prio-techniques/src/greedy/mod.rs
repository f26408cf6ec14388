//! The greedy choice behind every `*-addtl`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use prio_core::Matrix;

use crate::whole::{ratio, whole_numbers};

pub(crate) struct Greedy<'a> {
    matrix: &'a Matrix,
    weights: &'a [u64],
    costs: Vec<u64>,
    totals: Vec<u64>,
    taken: Vec<bool>,
}

impl<'a> Greedy<'a> {
    pub(crate) fn new(matrix: &'a Matrix, weights: &'a [u64], costs: &[f64]) -> Self {
        let totals =
            (0..matrix.rows()).map(|test| matrix.row(test).map(|e| weights[e]).sum()).collect();
        Self {
            matrix,
            weights,
            costs: whole_numbers(costs),
            totals,
            taken: vec![false; costs.len()],
        }
    }

    /// Takes the test that adds the most weight per cost until none that is left adds any.
    pub(crate) fn round(&mut self) -> Vec<usize> {
        let key = |gain, test: usize| (ratio(gain, self.costs[test]).to_bits(), Reverse(test));
        let left = (0..self.costs.len()).filter(|&test| !self.taken[test] && self.totals[test] > 0);
        let mut heap: BinaryHeap<_> = left.map(|test| key(self.totals[test], test)).collect();
        let mut uncovered = vec![u64::MAX; self.weights.len().div_ceil(64)];
        let mut round = Vec::new();
        while let Some((_, Reverse(test))) = heap.pop() {
            let mut gain = 0;
            for (word, bits) in self.matrix.words(test) {
                let mut bits = bits & uncovered[word];
                while bits != 0 {
                    gain += self.weights[word * 64 + bits.trailing_zeros() as usize];
                    bits &= bits - 1;
                }
            }
            if gain == 0 {
                continue;
            }
            if heap.peek().is_some_and(|next| *next > key(gain, test)) {
                heap.push(key(gain, test));
                continue;
            }
            self.matrix.words(test).for_each(|(word, bits)| uncovered[word] &= !bits);
            self.taken[test] = true;
            round.push(test);
        }
        round
    }

    /// Round after round, and then the tests that cover no weight, as given.
    pub(crate) fn order(mut self) -> Vec<usize> {
        let rounds = std::iter::repeat_with(|| self.round()).take_while(|round| !round.is_empty());
        let mut order: Vec<usize> = rounds.flatten().collect();
        order.extend((0..self.taken.len()).filter(|&test| !self.taken[test]));
        order
    }
}

/// The positions of the bits that are set, ascending.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
