//! The tests that the plugin lists.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use prio_suite::{Listing, Pin, Test, TestId};
use serde::Deserialize;

use super::environment::Described;
use crate::path_from;
use crate::paths::listed_file;

/// An outlook lacks the fields that have a default.
#[derive(Deserialize)]
pub(super) struct Collected {
    project: PathBuf,
    filtered: bool,
    #[serde(default)]
    complete: BTreeSet<String>,
    #[serde(default)]
    filtered_out: Vec<String>,
    workers: usize,
    environment: Option<Described>,
    ordered_by: Option<String>,
    /// Each stretch of tests that lie in one file, in pytest's order.
    #[serde(default)]
    files: Vec<(PathBuf, Vec<String>)>,
    /// These three are by id, and have only the tests that they apply to.
    #[serde(default)]
    setups: HashMap<String, Vec<String>>,
    #[serde(default)]
    ties: HashMap<String, String>,
    #[serde(default)]
    pins: HashMap<String, Pin>,
}

impl Collected {
    pub(super) fn into_listing(mut self, root: &Path) -> Listing {
        let (mut tests, mut seen, mut files) = (Vec::new(), HashSet::new(), HashMap::new());
        for (path, ids) in &self.files {
            let file = files.entry(path.as_os_str()).or_insert_with(|| listed_file(root, path));
            // A file that is named twice can be collected twice.
            for id in ids.iter().filter(|id| seen.insert(*id)) {
                tests.push(Test {
                    id: TestId {
                        text: id.clone(),
                        junit: Some(junit_id(id)),
                        file: Some(file.clone()),
                    },
                    former: None,
                    package: None,
                    tie: self.ties.remove(id),
                    setups: self.setups.remove(id).unwrap_or_default(),
                    pin: self.pins.remove(id).unwrap_or_default(),
                });
            }
        }
        Listing {
            runner: "pytest".into(),
            project: path_from(root, &self.project).unwrap_or_default(),
            tests,
            filtered: self.filtered,
            complete: self.complete,
            filtered_out: self.filtered_out,
            workers: self.workers,
            environment: self.environment.map(Described::into_environment),
            shares_processes: true,
            ordered_by: self.ordered_by,
            ..Listing::default()
        }
    }
}

/// `classname::name` as `--junitxml` spells a node id. The way back is ambiguous.
fn junit_id(node_id: &str) -> String {
    let (address, parameters) = node_id.split_at(node_id.find('[').unwrap_or(node_id.len()));
    let (file, names) = address.split_once("::").unwrap_or((address, ""));
    let mut id = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    if let Some((classes, name)) = names.rsplit_once("::") {
        id.extend([".", &classes.replace("::", "."), "::", name]);
    } else if !names.is_empty() {
        id.extend(["::", names]);
    }
    id + parameters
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
