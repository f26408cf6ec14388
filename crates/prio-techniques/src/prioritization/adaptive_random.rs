use prio_core::{Evidence, Matrix, Order};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::column_set::ColumnSet;
use crate::{MissingEvidence, Technique, missing};

/// Adaptive random prioritization (Jiang et al. 2009) on the finest coverage: of a few tests drawn
/// at random, the one that is farthest from its nearest placed test. It reads no cost or criticality.
pub(super) struct AdaptiveRandom;

impl Technique for AdaptiveRandom {
    fn name(&self) -> &str {
        "art"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        let matrix = missing::finest_coverage(evidence)?.1.matrix();
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut distances = Distances::new(matrix);
        // The placed tests, and after them the others in no particular order.
        let mut tests: Vec<usize> = (0..evidence.test_count()).collect();
        for next in 0..tests.len() {
            let (placed, left) = tests.split_at_mut(next);
            let candidates = draw_candidates(matrix, left, &mut random);
            let mut chosen = 0;
            let mut farthest = -1.0;
            for (at, &test) in left[..candidates].iter().enumerate() {
                let distance = distances.least(test, placed, farthest);
                if distance > farthest {
                    chosen = at;
                    farthest = distance;
                }
            }
            left.swap(0, chosen);
        }
        Ok(Order::new(tests, evidence.test_count()).expect("swaps repeat nothing"))
    }

    fn scales_to_large_suites(&self) -> bool {
        false
    }
}

/// Draws tests to the front of `left` until one covers nothing that the earlier draws do not, and
/// says how many came before that one. The first draw always counts.
fn draw_candidates(matrix: &Matrix, left: &mut [usize], random: &mut ChaCha8Rng) -> usize {
    let mut uncovered = ColumnSet::full(matrix.columns());
    for drawn in 0..left.len() {
        left.swap(drawn, random.random_range(drawn..left.len()));
        if drawn > 0 && uncovered.count_in_row(matrix, left[drawn]) == 0 {
            return drawn;
        }
        uncovered.remove_all(matrix.words(left[drawn]));
    }
    left.len()
}

/// Jaccard distances to the placed tests, of which no pair is measured twice.
struct Distances<'a> {
    matrix: &'a Matrix,
    sizes: Vec<usize>,
    /// For each test, how many placed tests it was compared with, and the least distance to those.
    nearest: Vec<(usize, f64)>,
}

impl<'a> Distances<'a> {
    fn new(matrix: &'a Matrix) -> Self {
        let sizes = (0..matrix.rows()).map(|test| matrix.row_count(test)).collect();
        Self { matrix, sizes, nearest: vec![(0, 1.0); matrix.rows()] }
    }

    /// It stops early, with a distance of at most `to_beat`, once the test cannot be farther.
    fn least(&mut self, test: usize, placed: &[usize], to_beat: f64) -> f64 {
        let mut own = ColumnSet::empty(self.matrix.columns());
        own.insert_all(self.matrix.words(test));
        let (compared, nearest) = &mut self.nearest[test];
        while *compared < placed.len() && *nearest > to_beat.max(0.0) {
            let other = placed[*compared];
            let both = own.count_in_row(self.matrix, other);
            let either = self.sizes[test] + self.sizes[other] - both;
            *nearest = nearest.min((either - both) as f64 / either.max(1) as f64);
            *compared += 1;
        }
        *nearest
    }
}
