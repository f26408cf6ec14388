//! The greedy choice behind every `*-addtl`.
//!
//! A test's gain is counted 64 elements at a time against a bitset of what is still uncovered, and
//! only when its last known gain could still win. Nothing is indexed or copied beforehand.

mod queue;

use multiversion::multiversion;
use prio_core::Matrix;

pub(crate) use self::queue::LazyQueue;
use crate::whole::{ratio, whole_numbers};

pub(crate) struct Greedy<'a> {
    goal: Goal<'a>,
    /// The tests that are not yet taken and cover any weight, each with its claim on a new round.
    waiting: Vec<(usize, u64)>,
    taken: Vec<bool>,
    queue: LazyQueue,
}

/// What is to be covered, and at what cost.
struct Goal<'a> {
    matrix: &'a Matrix,
    /// `None` when all elements that have a weight have the same.
    weights: Option<&'a [u64]>,
    /// A bit for each element that has a weight.
    weighted: Vec<u64>,
    costs: Vec<u64>,
}

impl Goal<'_> {
    /// The weight that `test` adds per cost, as bits that sort as the numbers do.
    #[inline(always)]
    fn claim(&self, test: usize, uncovered: &[u64]) -> Option<u64> {
        let mut gain = 0;
        if let Some(weights) = self.weights {
            for (word, bits) in self.matrix.words(test) {
                gain +=
                    ones(bits & uncovered[word]).map(|bit| weights[word * 64 + bit]).sum::<u64>();
            }
        } else {
            for (word, bits) in self.matrix.words(test) {
                gain += u64::from((bits & uncovered[word]).count_ones());
            }
        }
        (gain > 0).then(|| ratio(gain, self.costs[test]).to_bits())
    }
}

impl<'a> Greedy<'a> {
    pub(crate) fn new(matrix: &'a Matrix, weights: &'a [u64], costs: &[f64]) -> Self {
        let heaviest = weights.iter().max().unwrap_or(&0);
        let goal = Goal {
            matrix,
            weights: weights
                .iter()
                .any(|weight| weight != &0 && weight != heaviest)
                .then_some(weights),
            weighted: bitset(weights, |&weight| weight > 0),
            costs: whole_numbers(costs),
        };
        let waiting = (0..costs.len())
            .filter_map(|test| Some((test, goal.claim(test, &goal.weighted)?)))
            .collect();
        Self { goal, waiting, taken: vec![false; costs.len()], queue: LazyQueue::default() }
    }

    /// Takes the test that adds the most weight per cost until none that is left adds any.
    pub(crate) fn round(&mut self) -> Vec<usize> {
        self.queue.fill(self.waiting.iter().copied());
        let round = cover(&self.goal, &mut self.queue);
        round.iter().for_each(|&test| self.taken[test] = true);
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
        (rounds, (0..self.taken.len()).filter(|&test| !self.taken[test]).collect())
    }
}

// Nearly all the time goes to counting bits, which plain x86-64 has no instruction for.
#[multiversion(targets("x86_64+popcnt+bmi1+avx2", "x86_64+popcnt"))]
fn cover(goal: &Goal<'_>, queue: &mut LazyQueue) -> Vec<usize> {
    let (mut round, mut uncovered) = (Vec::new(), goal.weighted.clone());
    while let Some(test) = queue.pop(|test| goal.claim(test, &uncovered)) {
        goal.matrix.words(test).for_each(|(word, bits)| uncovered[word] &= !bits);
        round.push(test);
    }
    round
}

/// A bit for each of `items`, set where `holds`, in the words that [`Matrix::words`] uses.
pub(crate) fn bitset<T>(items: &[T], holds: impl Fn(&T) -> bool) -> Vec<u64> {
    let word =
        |items: &[T]| items.iter().rev().fold(0, |bits, item| bits << 1 | u64::from(holds(item)));
    items.chunks(64).map(word).collect()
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
