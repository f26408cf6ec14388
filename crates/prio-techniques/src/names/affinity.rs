//! What names tell: `test_cart.py` is likely to test `cart.py`, and `test_total` `Cart.total`.

use std::collections::{BTreeSet, HashMap};

use super::test_name::{TestName, stem};
use super::words::{Words, words, words_in_order};

/// Files that are named after their role, so that their folder tells more.
const ROLES: [&str; 6] = ["__init__", "mod", "lib", "main", "index", "conftest"];

/// A file's name counts to this power of the share that a test has of it, so little but the whole
/// name counts. In a large change, nearly every test shares some word with some file.
const WHOLE_NAME: i32 = 8;

/// The tests that have each word in their names.
#[derive(Debug)]
pub struct Affinity(HashMap<String, Vec<usize>>);

impl Affinity {
    /// Numbers `tests` from 0.
    pub fn new<'a>(tests: impl IntoIterator<Item = TestName<'a>>) -> Self {
        Self::of_words(tests.into_iter().map(|test| {
            let file = test.path().filter(|file| !test.id.contains(file)).map(stem);
            words(&format!("{} {}", file.unwrap_or_default(), test.id))
        }))
    }

    fn of_words(tests: impl Iterator<Item = Words>) -> Self {
        let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
        for (number, words) in tests.enumerate() {
            for word in words {
                holders.entry(word).or_default().push(number);
            }
        }
        Self(holders)
    }

    /// For each of the distinct tests of `suite`, from 0 to 1: half for sharing the words of a
    /// changed file's name, and half for those of a changed function's or constant's. A word counts
    /// less the more of the suite has it.
    pub fn of<'a>(
        &self,
        suite: &[usize],
        paths: impl IntoIterator<Item = &'a str>,
        definitions: impl IntoIterator<Item = &'a str>,
    ) -> Vec<f64> {
        let files = self.best_shares(paths.into_iter().map(telling_name).map(words), suite);
        let within = self.best_shares(definitions.into_iter().map(words), suite);
        files.iter().zip(within).map(|(file, name)| (file.powi(WHOLE_NAME) + name) / 2.0).collect()
    }

    /// For each of `tests`, the greatest share that it has of the words of any `changed` name, with
    /// those of its file.
    pub(crate) fn shares(tests: &[&str], changed: &[&str]) -> Vec<f64> {
        let affinity =
            Self::of_words(tests.iter().map(|name| Words::from_iter(telling_words(name))));
        // A signature tells overloads apart, and no test is named after it.
        let changed = changed.iter().map(|name| name.split('(').next().unwrap_or(name));
        let suite = Vec::from_iter(0..tests.len());
        affinity.best_shares(changed.map(|name| Words::from_iter(telling_words(name))), &suite)
    }

    /// For each test of `suite`, the greatest share that it has of any of `names`.
    fn best_shares(&self, names: impl Iterator<Item = Words>, suite: &[usize]) -> Vec<f64> {
        let places: HashMap<usize, usize> = suite.iter().copied().zip(0..).collect();
        let mut holders_in_suite: HashMap<String, Vec<usize>> = HashMap::new();
        let mut best = vec![0.0_f64; suite.len()];
        let mut shared = vec![0.0; suite.len()];
        for name in names.collect::<BTreeSet<_>>() {
            let mut total = 0.0;
            for word in &name {
                let holders = holders_in_suite.entry(word.clone()).or_insert_with(|| {
                    let all = self.0.get(word).into_iter().flatten();
                    all.filter_map(|test| places.get(test).copied()).collect()
                });
                let held = if holders.is_empty() { suite.len() } else { holders.len() };
                let weight = (1.0 + suite.len() as f64 / held as f64).ln();
                total += weight;
                for &place in holders.iter() {
                    shared[place] += weight;
                }
            }
            for &place in name.iter().flat_map(|word| &holders_in_suite[word]) {
                best[place] = best[place].max(std::mem::take(&mut shared[place]) / total);
            }
        }
        best
    }
}

/// The words of `shop/cart.py::Cart.total` but for the folders, which all code or all tests tend to
/// share.
pub(crate) fn telling_words(name: &str) -> Vec<String> {
    let (path, within) = name.split_once("::").unwrap_or((name, ""));
    let mut words = words_in_order(if path.contains('/') { telling_name(path) } else { path });
    words.extend(words_in_order(within));
    words
}

fn telling_name(path: &str) -> &str {
    let name = stem(path);
    if !ROLES.contains(&name) {
        return name;
    }
    path.rsplit('/').skip(1).find(|folder| *folder != "src").unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_named_after_its_role_goes_by_its_folder() {
        assert_eq!(telling_name("shop/cart/src/lib.rs"), "cart");
    }

    #[test]
    fn a_whole_name_counts_and_a_part_hardly_does() {
        let ids = ["TestBlockManager", "TestBlockCache", "TestLogin", "TestKeyManager"];
        let affinity = Affinity::new(ids.map(|id| TestName { id, file: None }));
        let found = affinity.of(&[2, 1, 0], ["src/BlockManager.java"], []);
        assert!(
            found[0] == 0.0 && (1e-9..0.01).contains(&found[1]) && found[2] == 0.5,
            "{found:?}"
        );
    }
}
