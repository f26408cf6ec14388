//! The test files that a runner need not even load, since no test in them would be selected.
//!
//! That takes more than unreached tests. Loading the file must be sure to find the same tests, not
//! to fail, and to do nothing that another file's tests could miss.

use std::collections::{BTreeMap, BTreeSet};

use prio_source::{FileId, Role, Target};
use serde::Serialize;

use crate::changes::Changes;
use crate::effects::acts_on_others;
use crate::graph::Graph;
use crate::node::Node;
use crate::spread::Spread;

/// What a runner may leave unloaded.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Skippable {
    /// Each such file, with its tests.
    pub files: BTreeMap<String, Vec<String>>,
    /// The edited sources. Unless the other files load each of them, all files must be loaded, as
    /// any edit may keep a module from compiling.
    pub edited: Vec<String>,
}

/// The files that are safe to leave unloaded, and whose every test `is_left_out`.
pub(crate) fn skippable(
    spread: &Spread<'_, '_>,
    changes: &Changes,
    is_left_out: impl Fn(&str) -> bool,
) -> Skippable {
    let traces = spread.graph.traces;
    let mut files = BTreeMap::new();
    for path in files_that_load_as_before(spread, changes) {
        if !acts_when_loaded(spread.graph, path)
            && let Some(ids) = traces.whole_files[path].ids_in(&traces.tests)
            && ids.iter().all(|id| is_left_out(id))
        {
            files.insert(path.into(), ids.into_iter().map(String::from).collect());
        }
    }
    Skippable { files, edited: changes.sources().map(String::from).collect() }
}

/// The whole files whose loading nothing in `spread` can alter. There is none if it alters the
/// loading of any other module.
pub(crate) fn files_that_load_as_before<'a>(
    spread: &Spread<'_, 'a>,
    changes: &Changes,
) -> BTreeSet<&'a str> {
    let graph = spread.graph;
    let whole_files = &graph.traces.whole_files;
    let mut files: BTreeSet<&str> = whole_files.keys().map(String::as_str).collect();
    if files.is_empty() {
        return files;
    }
    let mut pending: Vec<FileId> =
        spread.reached.nodes().filter_map(|node| file_that_runs_on_load(graph, node)).collect();
    let mut altered = BTreeSet::new();
    while let Some(file) = pending.pop() {
        if !altered.insert(file) {
            continue;
        }
        if !whole_files.contains_key(graph.path(file)) {
            return BTreeSet::new();
        }
        files.remove(graph.path(file));
        for importer in graph.mentions_of(Target::Module(file)) {
            pending.extend(file_that_runs_on_load(graph, importer));
        }
    }
    for path in changes.sources() {
        files.remove(path);
    }
    files
}

/// The file whose loading runs `node`, if any does.
fn file_that_runs_on_load(graph: &Graph<'_>, node: Node<'_>) -> Option<FileId> {
    match node {
        Node::Target(Target::Module(file)) => Some(file),
        Node::Definition(file, key) => match graph.definition(file, key) {
            Some(definition) if definition.is_body() => None,
            _ => Some(file),
        },
        _ => None,
    }
}

/// Whether a statement at its top calls or alters something, such as the path of imports.
fn acts_when_loaded(graph: &Graph<'_>, path: &str) -> bool {
    let Some(file) = graph.id(path) else { return true };
    let module = graph.module(file);
    if module.is_opaque {
        return true;
    }
    module.definitions.iter().any(|definition| {
        definition.role == Role::Statement && definition.effects.iter().any(acts_on_others)
    })
}
