//! The tests as a plugin lists them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use prio_suite::{Environment, Granularity, Listing, Test, TestId};
use serde::Deserialize;

use crate::path_from;
use crate::paths::listed_file;

#[derive(Deserialize)]
pub(super) struct Found {
    runner: String,
    project: PathBuf,
    workers: usize,
    filtered: bool,
    ordered_by: Option<String>,
    by_file: bool,
    tests: Vec<Entry>,
    environment: Option<Described>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    file: PathBuf,
    junit: Option<String>,
    tie: Option<String>,
}

#[derive(Deserialize)]
struct Described {
    interpreter: String,
    settings: BTreeMap<String, String>,
}

impl Found {
    pub(super) fn into_listing(self, root: &Path) -> Listing {
        let Self { runner, project, workers, filtered, ordered_by, by_file, tests, environment } =
            self;
        let test = |Entry { id, file, junit, tie }| {
            let id = TestId { text: id, junit, file: Some(listed_file(root, &file)) };
            Test { id, tie, ..Test::default() }
        };
        let described = |Described { interpreter, settings }| Environment { interpreter, settings };
        Listing {
            runner,
            project: path_from(root, &project).unwrap_or_default(),
            granularity: if by_file { Granularity::File } else { Granularity::Test },
            tests: tests.into_iter().map(test).collect(),
            workers,
            filtered,
            ordered_by,
            environment: environment.map(described),
            ..Listing::default()
        }
    }
}
