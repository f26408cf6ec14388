use prio_core::{Evidence, Order};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{MissingEvidence, Technique, missing};

/// The authors' setting is ten bands of one row each.
const HASHES: usize = 10;

/// For each hash function, its least value on a set of elements.
type Signature = [u32; HASHES];
const EMPTY: Signature = [u32::MAX; HASHES];

/// FAST-pw (Miranda et al. 2018) on the finest coverage: the next test is one whose MinHash
/// signature is unlike that of all that is covered. When there is none, what is covered is
/// forgotten. It reads no cost or criticality.
///
/// With one row a band, a test is a candidate just if it shares no hash. All candidates then have
/// the estimated distance 1, so the first in a shuffled suite is taken.
pub(super) struct FastPairwise;

impl Technique for FastPairwise {
    fn name(&self) -> &str {
        "fast-pw"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        let matrix = missing::finest_coverage(evidence)?.1.matrix();
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let hashes: Vec<Signature> = (0..matrix.columns()).map(|_| random.random()).collect();
        let mut left = Vec::with_capacity(evidence.test_count());
        for test in 0..evidence.test_count() {
            let signature = matrix.row(test).map(|element| hashes[element]).fold(EMPTY, union);
            left.push((test, signature));
        }
        left.shuffle(&mut random);

        let mut tests = Vec::with_capacity(left.len());
        let mut covered = EMPTY;
        while !left.is_empty() {
            let mut next = first_unlike(&left, covered);
            if next.is_none() {
                covered = EMPTY;
                next = first_unlike(&left, covered);
            }
            let (test, signature) = left.remove(next.unwrap_or(0));
            covered = union(covered, signature);
            tests.push(test);
        }
        Ok(Order::new(tests, evidence.test_count()).expect("no test is taken twice"))
    }

    fn scales_to_large_suites(&self) -> bool {
        false
    }
}

/// The place of the first test that shares no hash with `covered`.
fn first_unlike(tests: &[(usize, Signature)], covered: Signature) -> Option<usize> {
    tests.iter().position(|(_, own)| own.iter().zip(covered).all(|(&a, b)| a != b))
}

fn union(one: Signature, other: Signature) -> Signature {
    std::array::from_fn(|hash| one[hash].min(other[hash]))
}
