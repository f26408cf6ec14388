//! The greedy choice behind every `*-addtl`.
//!
//! A test's gain is counted 64 elements at a time against the set of what is still uncovered, and
//! only when its last known gain could still win.

mod dense;
mod queue;

use bitvec::prelude::{BitVec, bitvec};
use multiversion::multiversion;
use prefetch_index::prefetch_index;
use prio_core::Matrix;

use self::dense::DenseRows;
pub(crate) use self::queue::{Claims, LazyQueue};
use crate::blocks::Blocks;
use crate::column_set::ColumnSet;
use crate::whole::{ratio, whole_numbers};

pub(crate) struct Greedy<'a> {
    goal: Goal<'a>,
    /// The tests that are not yet taken and cover any weight, each with its claim on a new round.
    waiting: Vec<(usize, u64)>,
    taken: BitVec,
    queue: LazyQueue,
}

/// What is to be covered, and at what cost.
struct Goal<'a> {
    matrix: &'a Matrix,
    /// A copy of `matrix` that is quicker to count in, where there is one.
    dense: Option<DenseRows>,
    /// `None` when all elements that have a weight have the same.
    weights: Option<Vec<u64>>,
    /// The elements that have a weight.
    weighted: ColumnSet,
    costs: Vec<u64>,
}

/// A round under way.
struct Round<'a> {
    goal: &'a Goal<'a>,
    uncovered: ColumnSet,
}

impl<'a> Round<'a> {
    fn new(goal: &'a Goal<'a>) -> Self {
        Self { goal, uncovered: goal.weighted.clone() }
    }
}

impl Claims for Round<'_> {
    /// The weight that `test` adds per cost, as bits that sort as the numbers do.
    #[inline(always)]
    fn claim(&self, test: usize) -> Option<u64> {
        let Goal { matrix, dense, weights, costs, .. } = self.goal;
        let gain = match (weights, dense) {
            (Some(weights), _) => self.uncovered.sum_in_row(matrix, test, weights),
            (None, Some(dense)) => self.uncovered.count_in_words(dense.row(test)) as u64,
            (None, None) => self.uncovered.count_in_row(matrix, test) as u64,
        };
        (gain > 0).then(|| ratio(gain, costs[test]).to_bits())
    }

    #[inline(always)]
    fn prefetch(&self, coming: &[usize]) {
        self.goal.matrix.prefetch(coming);
        coming.get(4).inspect(|&&test| prefetch_index(&self.goal.costs, test));
    }
}

impl<'a> Greedy<'a> {
    pub(crate) fn new(matrix: &'a Matrix, weights: &[u64], costs: &[f64]) -> Self {
        let heaviest = weights.iter().max().unwrap_or(&0);
        let are_equal = weights.iter().all(|weight| weight == &0 || weight == heaviest);
        let mut weights = weights.to_vec();
        if !are_equal {
            Blocks::of(matrix).gather(&mut weights);
        }
        let weighted = ColumnSet::from_fn(weights.len(), |element| weights[element] > 0);
        Self::start(matrix, weighted, (!are_equal).then_some(weights), costs)
    }

    /// All elements count alike.
    pub(crate) fn unweighted(matrix: &'a Matrix, costs: &[f64]) -> Self {
        Self::start(matrix, ColumnSet::full(matrix.columns()), None, costs)
    }

    fn start(
        matrix: &'a Matrix,
        weighted: ColumnSet,
        weights: Option<Vec<u64>>,
        costs: &[f64],
    ) -> Self {
        let dense = if weights.is_none() { DenseRows::of(matrix) } else { None };
        let goal = Goal { matrix, dense, weights, weighted, costs: whole_numbers(costs) };
        let waiting = first_claims(&goal);
        Self { goal, waiting, taken: bitvec![0; costs.len()], queue: LazyQueue::default() }
    }

    /// Takes the test that adds the most weight per cost until none that is left adds any.
    pub(crate) fn round(&mut self) -> Vec<usize> {
        self.queue.fill(self.waiting.iter().copied());
        let round = cover(&self.goal, &mut self.queue);
        round.iter().for_each(|&test| self.taken.set(test, true));
        self.waiting.retain(|&(test, _)| !self.taken[test]);
        round
    }

    /// Round after round, and then the tests that cover no weight, as given.
    pub(crate) fn order(self) -> Vec<usize> {
        let (mut order, rest) = self.rounds_and_rest();
        order.extend(rest);
        order
    }

    /// The two parts of [`Self::order`].
    pub(crate) fn rounds_and_rest(mut self) -> (Vec<usize>, Vec<usize>) {
        let mut rounds = Vec::with_capacity(self.taken.len());
        while !self.waiting.is_empty() {
            rounds.extend(self.round());
        }
        (rounds, self.taken.iter_zeros().collect())
    }
}

// Nearly all the time goes to counting bits, which plain x86-64 has no instruction for.
#[multiversion(targets("x86_64+popcnt+bmi1+avx2", "x86_64+popcnt"))]
fn first_claims(goal: &Goal<'_>) -> Vec<(usize, u64)> {
    let round = Round::new(goal);
    let mut claims = Vec::new();
    for test in 0..goal.costs.len() {
        if let Some(claim) = round.claim(test) {
            claims.push((test, claim));
        }
    }
    claims
}

#[multiversion(targets("x86_64+popcnt+bmi1+avx2", "x86_64+popcnt"))]
fn cover(goal: &Goal<'_>, queue: &mut LazyQueue) -> Vec<usize> {
    let mut round = Round::new(goal);
    let mut taken = Vec::new();
    while let Some(test) = queue.pop(&round) {
        round.uncovered.remove_all(goal.matrix.words(test));
        taken.push(test);
    }
    taken
}
