//! Keeps a series small, by the order of its functions and the length of its tests' names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::regression::Test;
use crate::trial::distinct;

/// The characters that are kept of a test's parameters or title.
const LONGEST_ENDING: usize = 80;

/// All functions that `tests` enter, each followed by the one whose tests are most like its own.
/// Numbered so, what a test covers falls into few ranges.
pub(super) fn in_order_of_likeness<'a>(tests: &[&'a Test]) -> Vec<&'a String> {
    let mut columns: BTreeMap<&String, Vec<u64>> = BTreeMap::new();
    for (at, test) in tests.iter().enumerate() {
        for function in &test.entered {
            let words =
                columns.entry(function).or_insert_with(|| vec![0; tests.len().div_ceil(64)]);
            words[at / 64] |= 1 << (at % 64);
        }
    }
    let mut order = Vec::new();
    let mut last = vec![u64::MAX; tests.len().div_ceil(64)];
    while let Some((&nearest, _)) = columns.iter().min_by_key(|(_, words)| distance(&last, words)) {
        order.push(nearest);
        last = columns.remove(nearest).unwrap_or_default();
    }
    order
}

fn distance(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum()
}

/// For each name of `tests`, one of bounded length on one line. No two get the same.
pub(super) fn short_names<'a>(tests: &[&'a Test]) -> HashMap<&'a String, String> {
    let mut taken = BTreeSet::new();
    let mut names = HashMap::new();
    for test in tests {
        names.entry(&test.name).or_insert_with(|| distinct(clipped(&test.name), &mut taken));
    }
    names
}

fn clipped(name: &str) -> String {
    let start = name.find('[').or(name.rfind("::")).unwrap_or(0);
    let mut kept = name.to_string();
    if let Some((length, _)) = name[start..].char_indices().nth(LONGEST_ENDING) {
        kept.truncate(start + length);
        kept.push_str(if name.ends_with(']') { "…]" } else { "…" });
    }
    kept.replace(char::is_control, " ").trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(name: &str, entered: &[&str]) -> Test {
        let entered = entered.iter().map(|function| function.to_string()).collect();
        Test { name: name.into(), seconds: 1.0, detects: false, entered }
    }

    #[test]
    fn functions_of_the_same_tests_are_neighbours() {
        let tests = [test("1", &["a", "c"]), test("2", &["a", "c"]), test("3", &["b", "d"])];
        assert_eq!(in_order_of_likeness(&tests.each_ref()), ["a", "c", "b", "d"]);
    }

    #[test]
    fn clipped_names_stay_distinct_and_the_same_in_every_release() {
        let long = "é".repeat(100);
        let first = format!("a.py::test[{long}::1]");
        let second = format!("a.py::test[{long}::2]");
        let tests = [&first, &second, &first, "a.js::two\nlines"].map(|name| test(name, &[]));
        let names = short_names(&tests.each_ref());
        let short = format!("a.py::test[{}…]", "é".repeat(79));
        assert_eq!(names[&first], short);
        assert_eq!(names[&second], format!("{short} #2"));
        assert_eq!(names[&tests[3].name], "a.js::two lines");
    }
}
