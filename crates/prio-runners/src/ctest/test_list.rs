//! The tests as `--show-only=json-v1` gives them.
//!
//! A test that sets up or cleans up a fixture is a helper, and not prio's to plan: CTest adds it
//! wherever a test requires the fixture. So it counts as a shared set-up.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;

use super::own_order;
use super::test_entry::TestEntry;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TestList {
    pub(super) tests: Vec<TestEntry>,
    backtrace_graph: Backtraces,
}

#[derive(Deserialize)]
struct Backtraces {
    files: Vec<PathBuf>,
    nodes: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    file: usize,
}

impl TestList {
    /// A script that discovers tests may print something first, and a post-test command after.
    pub(super) fn find_in(output: &[u8]) -> Option<Self> {
        let start = output.windows(2).position(|bytes| matches!(bytes, b"{\n" | b"{\r"));
        let json = &output[start.unwrap_or(0)..];
        serde_json::Deserializer::from_slice(json).into_iter().next()?.ok()
    }

    /// The CMake file that adds `test`.
    pub(super) fn file_of(&self, test: &TestEntry) -> Option<&Path> {
        let call = self.backtrace_graph.nodes.get(test.backtrace?)?;
        Some(self.backtrace_graph.files.get(call.file)?)
    }

    /// The tests that serve a fixture which another requires.
    pub(super) fn helpers(&self) -> Vec<&TestEntry> {
        let required: HashSet<&str> = self.tests.iter().flat_map(TestEntry::requires).collect();
        let mut helpers = Vec::new();
        for test in &self.tests {
            if test.serves().iter().any(|fixture| required.contains(fixture)) {
                helpers.push(test);
            }
        }
        helpers
    }

    /// The others by name, in CTest's order. Two folders may each have a test of one name, and prio
    /// has them as one.
    pub(super) fn plannable(&self) -> IndexMap<&str, &TestEntry> {
        let helpers: HashSet<&String> = self.helpers().iter().map(|test| &test.name).collect();
        let mut plannable = IndexMap::new();
        for test in own_order::serial(&self.tests) {
            if !helpers.contains(&test.name) {
                plannable.insert(test.name.as_str(), test);
            }
        }
        plannable
    }

    /// Whether it has these tests and no other, beside their helpers.
    pub(super) fn has_exactly(&self, names: &[&str]) -> bool {
        let plannable = self.plannable();
        plannable.len() == names.len() && names.iter().all(|name| plannable.contains_key(name))
    }

    /// Whether each of its tests is in `whole` too, and would run in the same way.
    pub(super) fn is_part_of(&self, whole: &Self) -> bool {
        let mut by_name: HashMap<&str, Vec<&TestEntry>> = HashMap::new();
        for test in &whole.tests {
            by_name.entry(&test.name).or_default().push(test);
        }
        for test in &self.tests {
            let Some(namesakes) = by_name.get(test.name.as_str()) else { return false };
            if !namesakes.iter().any(|namesake| test.runs_like(namesake)) {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
impl TestList {
    /// Commas part the tests. Each has a name, and then any `PROPERTY=value`.
    pub(super) fn of(text: &str) -> Self {
        use serde_json::json;

        let mut tests = Vec::new();
        for test in text.split(", ") {
            let words = Vec::from_iter(test.split(' '));
            let mut properties = Vec::new();
            for word in &words[1..] {
                let (name, value) = word.split_once('=').unwrap();
                let value = value.parse().map_or(json!([value]), |cost: f64| json!(cost));
                properties.push(json!({"name": name, "value": value}));
            }
            tests.push(json!({"name": words[0], "properties": properties}));
        }
        let list = json!({"tests": tests, "backtraceGraph": {"files": [], "nodes": []}});
        Self::find_in(format!("found {{some}}\n{list:#}\ndone").as_bytes()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_go_by_cost_after_what_they_depend_on_and_without_their_helpers() {
        for (tests, expected) in [
            ("a, b COST=2, c COST=1", "b c a"),
            ("a DEPENDS=c, b, c", "c a b"),
            ("a DEPENDS=b, b DEPENDS=a", "b a"),
            ("up FIXTURES_SETUP=db, a FIXTURES_REQUIRED=db, down FIXTURES_CLEANUP=db", "a"),
            ("up FIXTURES_SETUP=unused, a, a", "up a"),
        ] {
            let list = TestList::of(tests);
            assert_eq!(Vec::from_iter(list.plannable().into_keys()).join(" "), expected);
        }
    }

    #[test]
    fn a_test_may_differ_between_listings_only_in_what_orders_it() {
        let whole = TestList::of("a LABELS=x DEPENDS=b, b");
        for (part, expected) in [("a LABELS=x COST=3", true), ("a LABELS=y", false), ("c", false)] {
            assert_eq!(TestList::of(part).is_part_of(&whole), expected, "{part}");
        }
    }
}
