//! Every random draw has a stream of its own, so that neither threads nor other draws can move it.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(crate) type Random = ChaCha8Rng;

/// What a stream is for. A new purpose goes last, or every study's draws change.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Suite,
    Versions,
    Case,
    Sample,
    Program,
    Execution,
    Shuffle,
    Permutation,
}

impl Stream {
    /// The stream for the thing at `position` in a study with `seed`.
    pub(crate) fn at(self, seed: u64, position: [usize; 2]) -> Random {
        let words = [seed, self as u64, position[0] as u64, position[1] as u64];
        let mut key = [0; 32];
        key.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        Random::from_seed(key)
    }
}
