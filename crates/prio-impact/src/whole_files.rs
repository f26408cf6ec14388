//! The test files that a runner need not even load, since no test in them would be selected.
//!
//! That takes more than unreached tests. Loading the file must be sure to find the same tests, not
//! to fail, and to do nothing that another file's tests could miss.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::ops::Bound;

use prio_source::{Effect, FileId, Role, Target};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::difference::Kind;
use crate::graph::Node;
use crate::spread::Spread;
use crate::{Difference, Graph, Rules, Traces, Verdict};

/// All the tests of one file, as a runner has listed them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WholeFile {
    /// What their ids start with.
    start: String,
    digest: u64,
}

impl WholeFile {
    /// For the tests with these `ids`, which all begin with `start`.
    pub fn new<'a>(start: &str, ids: impl IntoIterator<Item = &'a str>) -> Self {
        Self { start: start.into(), digest: digest(BTreeSet::from_iter(ids)) }
    }

    /// The ids, if each has a trace.
    fn traced<'a>(&self, traces: &'a Traces) -> Option<Vec<&'a str>> {
        let later = traces.tests.range::<str, _>((Bound::Included(&*self.start), Bound::Unbounded));
        let ids = later.map(|(id, _)| id.as_str()).take_while(|id| id.starts_with(&self.start));
        Some(Vec::from_iter(ids)).filter(|ids| digest(ids.iter().copied()) == self.digest)
    }
}

fn digest<'a>(sorted_ids: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = XxHash64::with_seed(0);
    for id in sorted_ids {
        hasher.write(id.as_bytes());
        hasher.write_u8(0);
    }
    hasher.finish()
}

/// What a runner may leave unloaded.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Skippable {
    /// Each such file, with its tests.
    pub files: BTreeMap<String, Vec<String>>,
    /// The edited sources. Unless the other files load each of them, all files must be loaded, as
    /// any edit may keep a module from compiling.
    pub edited: Vec<String>,
}

impl Traces {
    /// The files in which `differences` reach no test, and which are safe to leave unloaded.
    pub fn skippable(&self, differences: &[Difference], rules: &dyn Rules) -> Skippable {
        let (graph, all) = (Graph::new(self, differences), Vec::from_iter(differences));
        let spread = graph.spread(&all);
        let mut files = graph.files_that_load_as_before(&spread, differences);
        files.retain(|path| !graph.acts_when_loaded(path));
        let traced = |path| Some((path, self.whole_files.get(path)?.traced(self)?));
        let files: Vec<(&str, Vec<&str>)> = files.into_iter().filter_map(traced).collect();

        let tests: Vec<&str> = files.iter().flat_map(|(_, ids)| ids).copied().collect();
        let impact = graph.judge(&spread, &all, &tests, rules);
        let mut skippable = Skippable::default();
        skippable.edited.extend(edited(differences).map(String::from));
        let mut verdicts = &impact.verdicts[..];
        for (path, ids) in files.into_iter().filter(|_| impact.everything.is_empty()) {
            let own = verdicts.split_off(..ids.len()).expect("each test has a verdict");
            if own.iter().all(|&verdict| verdict == Verdict::Unreached) {
                skippable.files.insert(path.into(), ids.into_iter().map(String::from).collect());
            }
        }
        skippable
    }
}

pub(crate) fn edited(differences: &[Difference]) -> impl Iterator<Item = &str> {
    differences.iter().filter_map(|Difference(kind)| match kind {
        Kind::Source { path, .. } => Some(path.as_str()),
        _ => None,
    })
}

impl<'a> Graph<'a> {
    /// The whole files whose loading nothing in `spread` can alter. There is none if it alters the
    /// loading of any other module.
    pub(crate) fn files_that_load_as_before(
        &self,
        spread: &Spread<'_, 'a>,
        differences: &[Difference],
    ) -> BTreeSet<&'a str> {
        let mut files: BTreeSet<&str> = self.traces.whole_files.keys().map(AsRef::as_ref).collect();
        let mut pending: Vec<FileId> =
            spread.reached.keys().filter_map(|&node| self.file_that_runs_on_load(node)).collect();
        let mut altered = BTreeSet::new();
        while let Some(file) = pending.pop() {
            if !altered.insert(file) {
                continue;
            }
            if !self.is_test_file(file) {
                return BTreeSet::new();
            }
            files.remove(self.files[file].0);
            let importers = self.mentions_of(Target::Module(file)).iter();
            pending.extend(importers.filter_map(|&node| self.file_that_runs_on_load(node)));
        }
        edited(differences).for_each(|path| _ = files.remove(path));
        files
    }

    /// The file whose loading runs `node`, if any does.
    fn file_that_runs_on_load(&self, node: Node<'a>) -> Option<FileId> {
        match node {
            Node::Target(Target::Module(file)) => Some(file),
            Node::Definition(file, key) => {
                let role = self.definition(file, key).map(|definition| &definition.role);
                (!matches!(role, Some(Role::Body { .. }))).then_some(file)
            }
            _ => None,
        }
    }

    fn is_test_file(&self, file: FileId) -> bool {
        self.traces.whole_files.contains_key(self.files[file].0)
    }

    /// Whether a statement at its top calls or alters something, as `sys.path.append(…)` does.
    fn acts_when_loaded(&self, path: &str) -> bool {
        let Some(module) = self.id(path).map(|file| self.files[file].1) else { return true };
        let statements = module.definitions.iter().filter(|it| it.role == Role::Statement);
        let acts = |effect: &Effect| matches!(effect, Effect::Alters { .. } | Effect::Calls { .. });
        module.is_opaque || statements.flat_map(|it| &it.effects).any(acts)
    }
}
