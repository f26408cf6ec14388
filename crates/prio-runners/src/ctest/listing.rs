//! The tests as `--show-only=json-v1` gives them.
//!
//! A test that sets up or cleans up a fixture is not prio's to plan: CTest adds it wherever a test
//! requires the fixture. So it counts as a shared set-up.

use std::collections::{HashMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use prio_suite::{Listing, Test, TestId};
use serde::Deserialize;
use serde_json::Value;

use super::Line;
use crate::path_from;
use crate::paths::listed_file;

const FILTERS: [&str; 12] = [
    "-R",
    "--tests-regex",
    "-E",
    "--exclude-regex",
    "-L",
    "--label-regex",
    "-LE",
    "--label-exclude",
    "-I",
    "--rerun-failed",
    "--tests-from-file",
    "--exclude-from-file",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tests {
    pub(super) tests: Vec<Entry>,
    backtrace_graph: Backtraces,
}

#[derive(Deserialize)]
pub(super) struct Entry {
    pub(super) name: String,
    backtrace: Option<usize>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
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

impl Entry {
    fn values(&self, property: &str) -> Vec<&str> {
        let lists = self.properties.iter().filter(|it| it.name == property);
        lists.filter_map(|it| it.value.as_array()).flatten().filter_map(Value::as_str).collect()
    }

    /// The fixtures that it sets up or cleans up.
    pub(super) fn serves(&self) -> Vec<&str> {
        [self.values("FIXTURES_SETUP"), self.values("FIXTURES_CLEANUP")].concat()
    }
}

impl Tests {
    /// The tests that serve a fixture which another requires.
    pub(super) fn helpers(&self) -> Vec<&Entry> {
        let required: HashSet<&str> =
            self.tests.iter().flat_map(|test| test.values("FIXTURES_REQUIRED")).collect();
        self.tests.iter().filter(|it| it.serves().iter().any(|it| required.contains(it))).collect()
    }

    /// The others by name. Two folders may each have a test of one name, and prio has them as one.
    fn own(&self) -> IndexMap<&str, &Entry> {
        let helpers: HashSet<&str> = self.helpers().iter().map(|it| it.name.as_str()).collect();
        let all = self.tests.iter().map(|test| (test.name.as_str(), test));
        all.filter(|(name, _)| !helpers.contains(name)).collect()
    }

    pub(super) fn are(&self, names: &[&str]) -> bool {
        let own = self.own();
        own.len() == names.len() && names.iter().all(|name| own.contains_key(name))
    }

    pub(super) fn listing(&self, line: &Line, build: &Path, root: &Path) -> Listing {
        let (own, graph) = (self.own(), &self.backtrace_graph);
        let test = |(entry, tie): (&&Entry, Option<usize>)| {
            let file = entry.backtrace.and_then(|at| graph.files.get(graph.nodes.get(at)?.file));
            let id = TestId {
                text: entry.name.clone(),
                junit: Some(format!("{0}::{0}", entry.name)),
                file: file.map(|file| listed_file(root, file)),
            };
            let setups = entry.values("FIXTURES_REQUIRED").into_iter().map(String::from).collect();
            Test { id, tie: tie.map(|it| it.to_string()), setups, ..Test::default() }
        };
        let level = env::var("CTEST_PARALLEL_LEVEL").ok();
        let workers = line.value(&["-j", "--parallel"]).or(level.as_deref());
        let filtered = line.has(&FILTERS);
        Listing {
            runner: "ctest".into(),
            project: source_folder(build).and_then(|it| path_from(root, &it)).unwrap_or_default(),
            tests: own.values().zip(self.ties(&own)).map(test).collect(),
            workers: workers.and_then(|it| it.parse().ok()).unwrap_or(1).max(1),
            ordered_by: line.has(&["--schedule-random"]).then(|| "--schedule-random".into()),
            filtered,
            ..Listing::default()
        }
    }

    /// For each of `own`, a number that it shares with those that `DEPENDS` joins it to.
    fn ties(&self, own: &IndexMap<&str, &Entry>) -> Vec<Option<usize>> {
        let helpers =
            self.helpers().into_iter().filter(|it| !it.values("FIXTURES_SETUP").is_empty());
        let setups: HashMap<&str, &Entry> = helpers.map(|it| (it.name.as_str(), it)).collect();
        let mut neighbours = vec![Vec::new(); own.len()];
        for (test, entry) in own.values().enumerate() {
            let mut needed = entry.values("DEPENDS");
            // What the set-up of its fixture depends on, it does too.
            let through: Vec<&Entry> =
                needed.iter().filter_map(|it| setups.get(it).copied()).collect();
            needed.extend(through.iter().flat_map(|setup| setup.values("DEPENDS")));
            for other in needed.iter().filter_map(|name| own.get_index_of(name)) {
                neighbours[test].push(other);
                neighbours[other].push(test);
            }
        }
        let mut ties = vec![None; own.len()];
        for first in 0..own.len() {
            let mut pending = std::mem::take(&mut neighbours[first]);
            while let Some(test) = pending.pop() {
                ties[test] = Some(first);
                ties[first] = Some(first);
                pending.append(&mut neighbours[test]);
            }
        }
        ties
    }
}

/// The folder of the top `CMakeLists.txt`, so that every build of a project has one history.
fn source_folder(build: &Path) -> Option<PathBuf> {
    let cache =
        build.ancestors().find_map(|it| std::fs::read_to_string(it.join("CMakeCache.txt")).ok())?;
    cache
        .lines()
        .find_map(|line| line.strip_prefix("CMAKE_HOME_DIRECTORY:INTERNAL="))
        .map(PathBuf::from)
}
