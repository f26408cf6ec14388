//! What names tell: `test_cart.py` is likely to test `cart.py`, and `test_total` `Cart.total`.

use std::collections::{BTreeSet, HashMap};

use super::test_name::{TestName, stem};
use super::words::words;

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
        let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
        for (number, test) in tests.into_iter().enumerate() {
            let file = test.path().filter(|file| !test.id.contains(file)).map(stem);
            let all = words(&format!("{} {}", file.unwrap_or_default(), test.id));
            all.into_iter().for_each(|word| holders.entry(word).or_default().push(number));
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
        let places = suite.iter().enumerate().map(|(place, &test)| (test, place)).collect();
        let files = self.best_shares(paths.into_iter().map(telling_name), &places);
        let within = self.best_shares(definitions.into_iter(), &places);
        files.iter().zip(within).map(|(file, name)| (file.powi(WHOLE_NAME) + name) / 2.0).collect()
    }

    /// For each place in the suite, the greatest share that its test has of any of `names`.
    fn best_shares<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
        places: &HashMap<usize, usize>,
    ) -> Vec<f64> {
        let mut best = vec![0.0_f64; places.len()];
        for name in names.map(words).collect::<BTreeSet<_>>() {
            let mut total = 0.0;
            let mut shared = HashMap::<usize, f64>::new();
            for word in &name {
                let holders = self.0.get(word).into_iter().flatten();
                let holders: Vec<usize> =
                    holders.filter_map(|it| places.get(it).copied()).collect();
                let held = if holders.is_empty() { places.len() } else { holders.len() };
                let weight = (1.0 + places.len() as f64 / held as f64).ln();
                total += weight;
                holders.into_iter().for_each(|place| *shared.entry(place).or_default() += weight);
            }
            for (place, weight) in shared {
                best[place] = best[place].max(weight / total);
            }
        }
        best
    }
}

pub(super) fn telling_name(path: &str) -> &str {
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
