//! What names tell: `test_cart.py` is likely to test `cart.py`, and `test_total` `Cart.total`.

use std::collections::{BTreeSet, HashMap};

use prio_store::ListedTest;

use super::change::FileChange;
use super::impact::differing;
use super::test_files::{file_of, stem};

/// Words that say nothing about what is tested.
const EMPTY_WORDS: [&str; 8] = ["test", "spec", "init", "call", "get", "py", "js", "ts"];
/// Files that are named after their role, so that their folder tells more.
const ROLES: [&str; 6] = ["__init__", "mod", "lib", "main", "index", "conftest"];
/// Words count as the same if they begin alike, as `serialize` and `serialization` do.
const STEM_LETTERS: usize = 6;

type Words = BTreeSet<String>;

/// For each test, from 0 to 1: half for sharing the words of a changed file's name, and half for
/// those of a changed function's or constant's. A word counts less the more tests have it.
pub(super) fn of(tests: &[ListedTest], change: &[FileChange]) -> Vec<f64> {
    let mut affinity = vec![0.0; tests.len()];
    if change.is_empty() {
        return affinity;
    }
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (number, test) in tests.iter().enumerate() {
        let file = file_of(test).filter(|file| !test.id.contains(file)).map(stem);
        let all = words(&format!("{} {}", file.unwrap_or_default(), test.id));
        all.into_iter().for_each(|word| holders.entry(word).or_default().push(number));
    }
    let files = change.iter().map(|file| words(telling_name(&file.path)));
    let within = change.iter().flat_map(|file| &file.code).flat_map(|code| {
        differing(code).map(|it| &it.name).chain(&code.difference.names).map(|name| words(name))
    });
    for topics in [files.collect::<BTreeSet<_>>(), within.collect()] {
        let mut best = vec![0.0_f64; tests.len()];
        for topic in topics {
            for (test, share) in shares(&topic, &holders, tests.len()) {
                best[test] = best[test].max(share);
            }
        }
        affinity.iter_mut().zip(best).for_each(|(sum, best)| *sum += best.min(1.0) / 2.0);
    }
    affinity
}

/// The share of `topic` that each test has, for those that have any.
fn shares(
    topic: &Words,
    holders: &HashMap<String, Vec<usize>>,
    tests: usize,
) -> HashMap<usize, f64> {
    let weight = |word: &String| {
        let held = holders.get(word).map_or(tests, Vec::len);
        (1.0 + tests as f64 / held as f64).ln()
    };
    let total: f64 = topic.iter().map(weight).sum();
    let mut shares = HashMap::new();
    for word in topic {
        let share = weight(word) / total;
        holders
            .get(word)
            .into_iter()
            .flatten()
            .for_each(|&it| *shares.entry(it).or_default() += share);
    }
    shares
}

fn telling_name(path: &str) -> &str {
    let folder = path.rsplit('/').skip(1).find(|folder| *folder != "src");
    folder.filter(|_| ROLES.contains(&stem(path))).unwrap_or(stem(path))
}

fn words(name: &str) -> Words {
    let (mut all, mut word, mut after_lower) = (Words::new(), String::new(), false);
    for c in name.chars().chain([' ']) {
        if !c.is_alphabetic() || c.is_uppercase() && after_lower {
            let singular = word.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(&word);
            if singular.len() > 1 && !EMPTY_WORDS.contains(&singular) {
                all.insert(singular.chars().take(STEM_LETTERS).collect());
            }
            word.clear();
        }
        word.extend(c.to_lowercase().filter(|c| c.is_alphabetic()));
        after_lower = c.is_lowercase();
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_the_same_in_any_case_style_and_number() {
        assert_eq!(words("TestLineItems.serialization"), words("tests/line_item.py::serialize_2"));
        assert_eq!(telling_name("shop/cart/src/lib.rs"), "cart");
    }
}
