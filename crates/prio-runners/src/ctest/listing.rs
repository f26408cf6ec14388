//! CTest's tests as a listing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use indexmap::IndexMap;
use prio_suite::{Listing, Test, TestId};

use super::arguments::Arguments;
use super::own_order::{self, COST_DATA};
use super::test_entry::TestEntry;
use super::test_list::TestList;
use crate::paths::{listed_file, path_from};

pub(super) const RUNNER: &str = "ctest";
const SHUFFLE: &str = "--schedule-random";

pub(super) fn of(list: &TestList, arguments: &Arguments, build: &Path, root: &Path) -> Listing {
    let project = source_folder(build).and_then(|folder| path_from(root, &folder));
    let mut listing = Listing {
        runner: RUNNER.into(),
        project: project.unwrap_or_default(),
        workers: arguments.workers(),
        filtered: arguments.has_filter(),
        ..Listing::default()
    };
    if arguments.has(SHUFFLE) {
        listing.ordered_by = Some(SHUFFLE.into());
    }

    let plannable = list.plannable();
    for (entry, tie) in plannable.values().zip(ties(list, &plannable)) {
        let id = TestId {
            text: entry.name.clone(),
            junit: Some(format!("{0}::{0}", entry.name)),
            file: list.file_of(entry).map(|file| listed_file(root, file)),
        };
        listing.tests.push(Test {
            id,
            tie: tie.map(|number| number.to_string()),
            setups: entry.requires().into_iter().map(String::from).collect(),
            ..Test::default()
        });
    }
    if listing.workers > 1
        && let Ok(cost_data) = fs::read_to_string(build.join(COST_DATA))
    {
        let entries = Vec::from_iter(plannable.into_values());
        listing.cached_order = Some(own_order::parallel(&entries, &cost_data));
    }
    listing
}

/// For each of `tests`, a number that it shares with those that `DEPENDS` joins it to.
fn ties(list: &TestList, tests: &IndexMap<&str, &TestEntry>) -> Vec<Option<usize>> {
    let mut neighbours = neighbours(list, tests);
    let mut ties = vec![None; tests.len()];
    for first in 0..tests.len() {
        // Taking a test's neighbours away also marks it as visited.
        let mut pending = mem::take(&mut neighbours[first]);
        while let Some(test) = pending.pop() {
            ties[test] = Some(first);
            ties[first] = Some(first);
            pending.append(&mut neighbours[test]);
        }
    }
    ties
}

/// For each of `tests`, those that it depends on and those that depend on it.
fn neighbours(list: &TestList, tests: &IndexMap<&str, &TestEntry>) -> Vec<Vec<usize>> {
    let mut setups = HashMap::new();
    for helper in list.helpers() {
        if !helper.sets_up().is_empty() {
            setups.insert(helper.name.as_str(), helper);
        }
    }
    let mut neighbours = vec![Vec::new(); tests.len()];
    for (test, entry) in tests.values().enumerate() {
        let mut needed = entry.depends_on();
        // What the set-up of its fixture depends on, it does too.
        for name in entry.depends_on() {
            if let Some(setup) = setups.get(name) {
                needed.extend(setup.depends_on());
            }
        }
        for other in needed.iter().filter_map(|name| tests.get_index_of(name)) {
            neighbours[test].push(other);
            neighbours[other].push(test);
        }
    }
    neighbours
}

/// The folder of the top `CMakeLists.txt`, so that every build of a project has one history.
fn source_folder(build: &Path) -> Option<PathBuf> {
    let mut caches = build.ancestors().map(|folder| folder.join("CMakeCache.txt"));
    let cache = caches.find_map(|file| fs::read_to_string(file).ok())?;
    let folder =
        cache.lines().find_map(|line| line.strip_prefix("CMAKE_HOME_DIRECTORY:INTERNAL="))?;
    Some(folder.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_tied_by_what_they_and_their_set_ups_depend_on() {
        for (tests, expected) in [
            ("a, b, c DEPENDS=a", [Some(0), None, Some(0)]),
            ("a, b DEPENDS=a, c DEPENDS=b", [Some(0); 3]),
            ("a, b DEPENDS=gone, c", [None; 3]),
            (
                "a, b, up FIXTURES_SETUP=db DEPENDS=b, c FIXTURES_REQUIRED=db DEPENDS=up",
                [None, Some(1), Some(1)],
            ),
        ] {
            let list = TestList::of(tests);
            assert_eq!(ties(&list, &list.plannable()), expected, "{tests}");
        }
    }
}
