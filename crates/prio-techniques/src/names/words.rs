//! The words of a name, whatever its style of case.

use std::collections::BTreeSet;

/// Words that say nothing about what is tested.
const EMPTY_WORDS: [&str; 9] = ["test", "spec", "init", "call", "get", "py", "js", "ts", "java"];
/// Words count as the same if they begin alike, as `serialize` and `serialization` do.
const STEM_LETTERS: usize = 6;

pub(crate) type Words = BTreeSet<String>;

pub(crate) fn words(name: &str) -> Words {
    words_in_order(name).into_iter().collect()
}

/// A word stands here as often as it does in `name`.
pub(crate) fn words_in_order(name: &str) -> Vec<String> {
    let mut all = Vec::new();
    let mut word = String::new();
    let mut after_lower = false;
    for c in name.chars().chain([' ']) {
        if !c.is_alphabetic() || c.is_uppercase() && after_lower {
            let singular = word.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(&word);
            if singular.len() > 1 && !EMPTY_WORDS.contains(&singular) {
                all.push(singular.chars().take(STEM_LETTERS).collect());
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
    }
}
