//! How likely a test is to notice a fault that it reaches, as far as names tell.
//!
//! Hundreds of tests may pass through a changed function while a few check what it does. Those tend
//! to be named after it. And the tests of one file, and even more the cases of one test, tend to
//! check the same things.

use std::collections::HashMap;

use prio_core::Evidence;

use super::tuning::Tuning;
use crate::changed_names;
use crate::names::{Affinity, TestName};

/// A factor on the suspicion that each test reaches.
pub(super) struct Aim {
    factors: Vec<f64>,
    /// The cases of a parametrized test are one family.
    family_of: Vec<usize>,
    passes_of_family: Vec<u32>,
    sibling_doubt: f64,
}

impl Aim {
    /// `reached` is each test's suspicion at the start. Its sum stays the same under the factors, so
    /// that names decide among the tests that reach code, and not between code and history.
    pub(super) fn new(evidence: &Evidence, reached: &[f64], tuning: &Tuning) -> Self {
        let count = evidence.test_count();
        let mut aim = Self {
            factors: vec![1.0; count],
            family_of: (0..count).collect(),
            passes_of_family: vec![0; count],
            sibling_doubt: tuning.sibling_doubt,
        };
        let (Some(names), Ok(changed)) = (evidence.names(), changed_names(evidence)) else {
            return aim;
        };
        let tests: Vec<usize> = (0..count).filter(|&test| reached[test] > 0.0).collect();
        if tests.is_empty() {
            return aim;
        }

        let mut file_sizes: HashMap<&str, f64> = HashMap::new();
        for file in names.tests().filter_map(file_of) {
            *file_sizes.entry(file).or_default() += 1.0;
        }
        let bare_names: Vec<&str> = tests
            .iter()
            .map(|&test| TestName { id: names.test(test), file: None }.bare())
            .collect();
        let shares = Affinity::shares(&bare_names, &changed);
        let mut first_of_family = HashMap::new();
        for ((&test, name), share) in tests.iter().zip(bare_names).zip(shares) {
            let file_size = file_of(names.test(test)).map_or(1.0, |file| file_sizes[file]);
            aim.factors[test] =
                (tuning.name_weight * share).exp() / file_size.powf(tuning.crowding);
            aim.family_of[test] = *first_of_family.entry(name).or_insert(test);
        }

        let before: f64 = tests.iter().map(|&test| reached[test]).sum();
        let after: f64 = tests.iter().map(|&test| reached[test] * aim.factors[test]).sum();
        if after > 0.0 {
            for test in tests {
                aim.factors[test] *= before / after;
            }
        }
        aim
    }

    /// It falls only when the family's passes have doubled, as each fall makes claims stale.
    pub(super) fn of(&self, test: usize) -> f64 {
        let Some(doublings) = self.passes_of_family[self.family_of[test]].checked_ilog2() else {
            return self.factors[test];
        };
        self.factors[test] * self.sibling_doubt
            / (self.sibling_doubt + f64::from(1_u32 << doublings))
    }

    /// Takes it that `test` has run and passed.
    pub(super) fn pass(&mut self, test: usize) {
        self.passes_of_family[self.family_of[test]] += 1;
    }
}

fn file_of(name: &str) -> Option<&str> {
    Some(name.split_once("::")?.0)
}
