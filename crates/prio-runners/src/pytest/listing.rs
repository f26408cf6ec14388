//! The tests that the plugin lists.

use std::path::PathBuf;

use serde::Deserialize;

use crate::{ListedTest, Listing, Place, Runner};

#[derive(Deserialize)]
pub(super) struct Collected {
    project: PathBuf,
    filtered: bool,
    workers: usize,
    ordered_by: Option<String>,
    tests: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    id: String,
    file: PathBuf,
    setups: Vec<String>,
    unit: Option<String>,
    #[serde(default)]
    place: Place,
}

impl From<Collected> for Listing {
    fn from(Collected { project, filtered, workers, ordered_by, tests }: Collected) -> Self {
        let listed = |Item { id, file, setups, unit, place }| ListedTest {
            junit_id: Some(junit_id(&id)),
            file: Some(file),
            id,
            unit,
            setups,
            place,
        };
        let tests = tests.into_iter().map(listed).collect();
        Self {
            runner: Runner::Pytest,
            project,
            tests,
            filtered,
            workers,
            shares_processes: true,
            ordered_by,
        }
    }
}

/// `classname::name` as `--junitxml` spells a node id. The way back is ambiguous.
fn junit_id(node_id: &str) -> String {
    let (address, parameters) = node_id.split_at(node_id.find('[').unwrap_or(node_id.len()));
    let mut names: Vec<&str> = address.split("::").collect();
    let module = names[0].strip_suffix(".py").unwrap_or(names[0]).replace('/', ".");
    names[0] = &module;
    let name = names.pop().unwrap_or_default();
    match names.join(".") {
        class if class.is_empty() => format!("{name}{parameters}"),
        class => format!("{class}::{name}{parameters}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn classes_join_the_module_and_parameters_stay_whole() {
        assert_eq!(
            super::junit_id("tests/test_a.py::Outer::Inner::test_x[a/b.py::c]"),
            "tests.test_a.Outer.Inner::test_x[a/b.py::c]"
        );
    }
}
