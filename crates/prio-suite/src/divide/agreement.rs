//! Shards that can talk agree on who runs what, so their machines, stores and selections may differ.

use std::collections::BTreeMap;

use crate::id::without_changing_digits;
use crate::listing::Test;

/// The shard of each test, from 1. A name is a test's id, its id without changing digits, or its file.
pub type Homes = BTreeMap<String, usize>;

/// What the shards of one commit and scope have settled on.
pub trait Agreement {
    /// The first proposal that any shard has made for this `round`. `None` if that cannot be had.
    ///
    /// A round after the first deals out the tests that the earlier ones lack.
    fn agree(&self, round: usize, proposal: &Homes) -> Option<Homes>;
}

/// The first round that has `test`, and its shard there. Every shard finds the same, under whichever
/// name it would have proposed the test itself.
pub(super) fn home_of(test: &Test, rounds: &[Homes]) -> Option<(usize, usize)> {
    for (round, homes) in rounds.iter().enumerate() {
        let home = homes
            .get(&test.id.text)
            .or_else(|| homes.get(&without_changing_digits(&test.id.text)?))
            .or_else(|| homes.get(test.id.file.as_ref()?));
        if let Some(&shard) = home {
            return Some((round, shard));
        }
    }
    None
}
