use prio_core::{Evidence, Order};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::{MissingEvidence, Technique};

/// A seeded shuffle.
pub(super) struct Random;

impl Technique for Random {
    fn name(&self) -> &str {
        "random"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        let mut tests: Vec<usize> = (0..evidence.test_count()).collect();
        tests.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Ok(Order::new(tests, evidence.test_count()).expect("a shuffle repeats nothing"))
    }
}
