use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bitvec::prelude::{BitVec, bitvec};
use prio_core::{Evidence, Level, Matrix, Subset};

use super::reducer::with_unknown_tests;
use crate::column_set::{ColumnSet, WORD};
use crate::{MissingEvidence, Reducer, missing};

/// Harrold, Gupta and Soffa's heuristic, which serves first the elements that fewest tests cover.
/// That number of tests is the element's size.
pub(super) struct Ghs;

impl Reducer for Ghs {
    fn name(&self) -> &str {
        "ghs"
    }

    fn reduce(&self, evidence: &Evidence, level: Level) -> Result<Subset, MissingEvidence> {
        let matrix = missing::coverage(evidence, level)?.matrix();
        let mut cover = Cover::new(matrix);
        let mut elements: Vec<usize> =
            (0..matrix.columns()).filter(|&it| cover.sizes[it] > 0).collect();
        elements.sort_by_key(|&element| cover.sizes[element]);
        let sizes = cover.sizes.clone();
        for of_one_size in elements.chunk_by(|&a, &b| sizes[a] == sizes[b]) {
            cover.serve(of_one_size);
        }
        Ok(with_unknown_tests(evidence, &cover.kept))
    }
}

struct Cover<'a> {
    matrix: &'a Matrix,
    /// The matrix by columns: for each 64 elements, the tests that cover any of them, and which.
    by_word: Vec<Vec<(usize, u64)>>,
    sizes: Vec<usize>,
    uncovered: ColumnSet,
    kept: BitVec,
}

impl<'a> Cover<'a> {
    fn new(matrix: &'a Matrix) -> Self {
        let mut by_word = vec![Vec::new(); matrix.columns().div_ceil(WORD)];
        for test in 0..matrix.rows() {
            matrix.words(test).for_each(|(word, bits)| by_word[word].push((test, bits)));
        }
        let uncovered = ColumnSet::full(matrix.columns());
        let kept = bitvec![0; matrix.rows()];
        Self { matrix, by_word, sizes: matrix.column_counts(), uncovered, kept }
    }

    fn tests_of(&self, element: usize) -> impl Iterator<Item = usize> {
        let bit = 1_u64 << (element % WORD);
        let tests = self.by_word[element / WORD].iter();
        tests.filter(move |&&(_, bits)| bits & bit != 0).map(|&(test, _)| test)
    }

    /// Covers `elements`, which have the smallest size of all that are uncovered.
    fn serve(&mut self, elements: &[usize]) {
        let mut candidates: Vec<usize> = elements
            .iter()
            .filter(|&&it| self.uncovered.contains(it))
            .flat_map(|&it| self.tests_of(it))
            .collect();
        candidates.sort_unstable();
        candidates.dedup();
        let size = self.sizes[elements[0]];
        // A claim only ever shrinks, so one that still leads after a second look is the best.
        let mut claims: BinaryHeap<Claim> =
            candidates.into_iter().map(|test| self.claim(test)).collect();
        while let Some(stale) = claims.pop() {
            let claim = self.claim(stale.test.0);
            if claim.by_size.first().is_none_or(|(smallest, _)| smallest.0 != size) {
                continue;
            }
            if claims.peek().is_some_and(|next| *next > claim) {
                claims.push(claim);
                continue;
            }
            self.kept.set(claim.test.0, true);
            self.uncovered.remove_all(self.matrix.words(claim.test.0));
        }
    }

    fn claim(&self, test: usize) -> Claim {
        let open = self.uncovered.in_row(self.matrix, test);
        let mut sizes: Vec<usize> = open.map(|element| self.sizes[element]).collect();
        sizes.sort_unstable();
        let by_size = sizes.chunk_by(|a, b| a == b).map(|same| (Reverse(same[0]), same.len()));
        Claim { by_size: by_size.collect(), test: Reverse(test) }
    }
}

/// How many uncovered elements of each size a test covers, smallest size first. The greatest claim
/// has the most of the smallest size, then of the next, and at last is the earlier test's.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    by_size: Vec<(Reverse<usize>, usize)>,
    test: Reverse<usize>,
}
