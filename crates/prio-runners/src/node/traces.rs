//! The traces that the workers leave, as those of one run.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::time::SystemTime;

use prio_impact::{Input, Use};
use prio_source::language_of;
use prio_suite::Listing;
use serde::Deserialize;

use super::listing::{OPTIONS, projects_of};
use super::settings;
use crate::Traced;
use crate::observer::{EVERYONE, Observer};

#[derive(Default)]
pub(super) struct Logged {
    pub(super) traces: Vec<Trace>,
    pub(super) shared: Option<Shared>,
    /// How often each file ran, as it may in several projects.
    pub(super) runs: HashMap<String, usize>,
}

/// One run of one test file.
#[derive(Deserialize)]
pub(super) struct Trace {
    id: String,
    file: String,
    /// Each module that it loaded, with those that the module imported.
    modules: BTreeMap<String, BTreeSet<String>>,
    /// The functions of each that did not run, if that is known.
    idle: Option<BTreeMap<String, Vec<String>>>,
    reads: Vec<String>,
    lists: Vec<String>,
    writes: Vec<String>,
    gaps: Vec<String>,
    checks_types: bool,
}

/// What the runner's own process used.
#[derive(Deserialize)]
pub(super) struct Shared {
    reads: Vec<String>,
    gaps: Vec<String>,
}

impl Logged {
    /// `None` if the runner did not get to its end.
    pub(super) fn into_traced(
        self,
        listing: &Listing,
        root: &Path,
        started: SystemTime,
    ) -> Option<Traced> {
        let shared = self.shared?;
        let environment = listing.environment.as_ref()?;
        let mut observer = Observer::reading(environment, |key| key == OPTIONS);
        let mut by_test: BTreeMap<&str, Vec<&Trace>> = BTreeMap::new();
        // A trace that lacks the test's own file comes from a pool that the tracer cannot see into.
        for trace in self.traces.iter().filter(|it| it.modules.contains_key(&it.file)) {
            by_test.entry(&trace.id).or_default().push(trace);
        }
        by_test.retain(|id, traces| self.runs.get(*id).is_some_and(|&runs| runs <= traces.len()));
        for (id, traces) in by_test {
            let context = observer.context();
            traces.iter().for_each(|trace| trace.add_to(&mut observer, context));
            let projects = projects_of(id);
            if environment.settings.contains_key(&projects) {
                observer.add(context, [Use::Reads(Input::Setting(projects))]);
            }
            observer.observed.tests.insert(id.into(), vec![context, EVERYONE]);
        }
        let settings =
            settings::of_packages(&listing.runner, root, observer.observed.sources.iter());
        let inputs = shared.reads.into_iter().map(Input::File).chain(settings);
        observer
            .add(EVERYONE, inputs.map(Use::Reads).chain(shared.gaps.into_iter().map(Use::Unseen)));
        let written = self.traces.into_iter().flat_map(|trace| trace.writes).collect();
        Some(Traced { written, ..Traced::new(observer.finish(), started) })
    }
}

impl Trace {
    fn add_to(&self, observer: &mut Observer, context: u32) {
        let is_source = |path: &String| language_of(path).is_some();
        let followed = self.modules.iter().filter(|(path, _)| is_source(path));
        let imported: BTreeSet<&String> = followed.flat_map(|(_, imports)| imports).collect();
        let mut uses = vec![Use::Names(self.file.clone(), String::new())];
        for (path, imports) in &self.modules {
            if !is_source(path) {
                uses.push(Use::Reads(Input::File(path.clone())));
                continue;
            }
            uses.push(Use::Imports(path.clone()));
            // The runner itself loaded it, as a test, a set-up or a mock.
            if !imported.contains(path) || *path == self.file || path.contains("__mocks__/") {
                uses.push(Use::ReadsNames(path.clone()));
            }
            if let Some(idle) = &self.idle {
                uses.push(Use::EntersAllBut(
                    path.clone(),
                    idle.get(path).cloned().unwrap_or_default(),
                ));
            }
            let observed = &mut observer.observed;
            observed.sources.insert(path.clone());
            observed.links.entry(path.clone()).or_default().extend(imports.iter().cloned());
        }
        let (folder, name) = self.file.split_at(self.file.rfind('/').map_or(0, |at| at + 1));
        let snapshots = format!("{folder}__snapshots__/{name}.snap");
        let files = self.reads.iter().cloned().chain([snapshots]).map(Input::File);
        uses.extend(files.chain(self.lists.iter().cloned().map(Input::Folder)).map(Use::Reads));
        uses.extend(self.gaps.iter().cloned().map(Use::Unseen));
        observer.add(context, uses);
        observer.observed.lacks_functions |= self.idle.is_none();
        observer.observed.checks_types |= self.checks_types;
    }
}
