//! What taking a commit's code back does to the functions that its tests enter.

use std::collections::{BTreeMap, BTreeSet};

use prio_source::{Module, difference};

use super::regression::{Regression, Test};
use crate::trial::Trial;

/// From the least sign of holding the fault to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    /// It uses a variable, import or class of its file that has changed.
    InWhatItUses,
    /// It is edited or gone.
    InItself,
}

pub(super) struct Function {
    pub(super) change: Change,
    pub(super) metrics_at_commit: Vec<f64>,
    pub(super) metrics_taken_back: Option<Vec<f64>>,
}

/// By `path::name`.
pub(super) type Functions = BTreeMap<String, Function>;

pub(super) fn functions_of(trial: &Trial, regression: &Regression) -> Functions {
    let entered: BTreeSet<&String> = regression.tests.iter().flat_map(|it| &it.entered).collect();
    let paths: BTreeSet<&str> = entered.iter().filter_map(|id| id.split("::").next()).collect();
    let mut functions = Functions::new();
    for path in paths {
        let at_commit = trial.file_at(&regression.commit, path);
        let edited = regression.taken_back.iter().find(|(changed, _)| changed == path);
        let taken_back = edited.map_or(&at_commit, |(_, bytes)| bytes);
        functions.extend(compare(path, at_commit.as_deref(), taken_back.as_deref()));
    }
    functions.retain(|id, _| entered.contains(id));
    functions
}

/// A file that is not there counts as empty.
fn compare(path: &str, at_commit: Option<&[u8]>, taken_back: Option<&[u8]>) -> Functions {
    let before = Module::parse_with_statements(path, at_commit.unwrap_or_default());
    let after = Module::parse_with_statements(path, taken_back.unwrap_or_default());
    let found = difference(&before, &after);
    let users: Vec<&String> = before.users_of(&found.names).map(|it| &it.name).collect();
    let mut functions = Functions::new();
    for function in before.functions() {
        let name = &function.name;
        let change = if found.edited.contains(name) || found.removed.contains(name) {
            Change::InItself
        } else if users.contains(&name) {
            Change::InWhatItUses
        } else {
            Change::None
        };
        let function = Function {
            change,
            metrics_at_commit: function.metrics.clone(),
            metrics_taken_back: after.function(name).map(|it| it.metrics.clone()),
        };
        functions.insert(format!("{path}::{name}"), function);
    }
    functions
}

/// The changed function that most of the detecting tests enter. An edited one wins a tie.
pub(super) fn place_of_fault<'a>(functions: &'a Functions, tests: &[Test]) -> Option<&'a String> {
    let changed = functions.iter().filter(|(_, function)| function.change != Change::None);
    let likeliest = changed.max_by_key(|(id, function)| {
        let detecting = tests.iter().filter(|test| test.detects && test.entered.contains(*id));
        (detecting.count(), function.change)
    });
    likeliest.map(|(id, _)| id)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXED: &[u8] = b"const RATE = 2\nfunction add(a) { return a + 1 }\n\
        function keep() {}\nfunction tax() { return RATE }\n";
    const FAULTY: &[u8] = b"const RATE = 3\nfunction add(a) { return a - 1 }\n\
        function keep() {}\nfunction tax() { return RATE }\n";

    fn place_if_detected_in(names: &[&str]) -> Option<String> {
        let entered = names.iter().map(|name| format!("a.js::{name}")).collect();
        let test = Test { name: "t".into(), seconds: 1.0, detects: true, entered };
        place_of_fault(&compare("a.js", Some(FIXED), Some(FAULTY)), &[test]).cloned()
    }

    #[test]
    fn a_function_changes_with_its_text_or_with_what_it_uses() {
        let functions = compare("a.js", Some(FIXED), Some(FAULTY));
        let changes = Vec::from_iter(functions.values().map(|function| function.change));
        assert_eq!(changes, [Change::InItself, Change::None, Change::InWhatItUses]);
    }

    #[test]
    fn the_fault_lies_in_a_changed_function_that_a_detecting_test_enters() {
        assert_eq!(place_if_detected_in(&["keep", "tax"]).unwrap(), "a.js::tax");
        assert_eq!(place_if_detected_in(&["add", "keep", "tax"]).unwrap(), "a.js::add");
        assert_eq!(place_of_fault(&compare("a.js", Some(FIXED), Some(FIXED)), &[]), None);
    }
}
