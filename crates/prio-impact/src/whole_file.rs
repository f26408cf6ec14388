//! A test file of which it is known which tests it has.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::ops::Bound;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

/// All the tests of one file, as a runner has listed them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WholeFile {
    /// What their ids start with.
    start: String,
    digest: u64,
}

impl WholeFile {
    /// For the tests with these `ids`, which all begin with `start`.
    pub fn new<'a>(start: &str, ids: impl IntoIterator<Item = &'a str>) -> Self {
        Self { start: start.into(), digest: digest(BTreeSet::from_iter(ids)) }
    }

    /// The file's ids, if `tests` has them all and no others of this file.
    pub(crate) fn ids_in<'a, T>(&self, tests: &'a BTreeMap<String, T>) -> Option<Vec<&'a str>> {
        let mut ids = Vec::new();
        for (id, _) in tests.range::<str, _>((Bound::Included(&*self.start), Bound::Unbounded)) {
            if !id.starts_with(&self.start) {
                break;
            }
            ids.push(id.as_str());
        }
        if digest(ids.iter().copied()) == self.digest { Some(ids) } else { None }
    }
}

fn digest<'a>(sorted_ids: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = XxHash64::with_seed(0);
    for id in sorted_ids {
        hasher.write(id.as_bytes());
        hasher.write_u8(0);
    }
    hasher.finish()
}
