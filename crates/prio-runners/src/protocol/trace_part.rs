//! One line of a file of traces: what a tracer saw of some tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use prio_impact::{Input, Insight, Owner, Use};
use prio_source::language_of;
use serde::Deserialize;

/// Its numbers are positions in its own `uses` and `contexts`.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct TracePart {
    /// When the tracer began, in seconds since 1970.
    pub(super) started: Option<f64>,
    pub(super) uses: Vec<Use<u32>>,
    pub(super) contexts: Vec<PartContext>,
    /// Each test's own context, and then those that it shares.
    pub(super) tests: BTreeMap<String, Vec<usize>>,
    /// The source files that were loaded.
    pub(super) sources: BTreeSet<String>,
    /// The packages that were asked for, whether or not they are installed.
    pub(super) packages: BTreeSet<String>,
    /// The files that tests wrote, and then the same by id.
    pub(super) written: BTreeSet<String>,
    pub(super) written_by: BTreeMap<String, BTreeSet<String>>,
    /// By path, the installed file that was used in its place.
    pub(super) copies: BTreeMap<String, PathBuf>,
    pub(super) checks_types: bool,
    pub(super) insight: Insight,
}

#[derive(Deserialize)]
pub(super) struct PartContext {
    pub(super) owner: Owner<u32>,
    pub(super) uses: Vec<usize>,
    /// What it loaded for itself, from a tracer that sees modules and no single calls.
    #[serde(default)]
    pub(super) modules: BTreeMap<String, LoadedModule>,
}

#[derive(Deserialize)]
pub(super) struct LoadedModule {
    pub(super) imports: BTreeSet<String>,
    /// Whether the runner itself loaded it, as a test or a mock, even if a module imports it too.
    #[serde(default)]
    is_entry: bool,
    /// Its functions that did not run, if that is known.
    pub(super) idle: Option<Vec<String>>,
}

impl TracePart {
    /// Whether each of its numbers stands for something.
    pub(super) fn is_whole(&self) -> bool {
        self.contexts.iter().all(|context| are_below(&context.uses, self.uses.len()))
            && self.tests.values().all(|own| !own.is_empty() && are_below(own, self.contexts.len()))
    }
}

impl PartContext {
    /// The modules in a language that prio reads. Any other is a mere file.
    pub(super) fn source_modules(&self) -> impl Iterator<Item = (&String, &LoadedModule)> {
        self.modules.iter().filter(|(path, _)| language_of(path).is_some())
    }

    /// What loading its modules amounts to.
    pub(super) fn uses_of_modules(&self) -> Vec<Use<u32>> {
        let imported: BTreeSet<&String> =
            self.source_modules().flat_map(|(_, module)| &module.imports).collect();
        let mut uses = Vec::new();
        for (path, module) in &self.modules {
            if language_of(path).is_none() {
                uses.push(Use::Reads(Input::File(path.clone())));
                continue;
            }
            uses.push(Use::Imports(path.clone()));
            // No source shows which of its names the runner uses.
            if module.is_entry || !imported.contains(path) {
                uses.push(Use::ReadsNames(path.clone()));
            }
            if let Some(idle) = &module.idle {
                uses.push(Use::EntersAllBut(path.clone(), idle.clone()));
            }
        }
        uses
    }
}

fn are_below(numbers: &[usize], count: usize) -> bool {
    numbers.iter().all(|&number| number < count)
}
