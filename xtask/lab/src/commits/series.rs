//! Real regressions as a series: each is a release with one version and one fault.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use prio_core::{
    Change, CodeMetrics, Costs, Coverage, Evidence, FaultOrigin, Faults, Ids, Level, Matrix,
};
use prio_core::{Provenance, Release, Subject, Version};
use prio_impact::Traces;
use prio_source::{Module, difference};
use prio_store::{Choice, Store};

use super::commit::{Commit, Entered, Selected};
use crate::measure::names::Names;
use crate::trial::{Trial, is_of_tests};

const SUITES: usize = 50;
const SEED: u64 = 1;
const NOTE: &str = "Each fault is a real commit's code taken back, with its tests kept. So each lies \
                    in the change, and has a test that was written for it.";

/// By the traces in prio's store.
pub(super) fn entered(store: &Path) -> Result<Entered> {
    let store = Store::open(store)?;
    let bytes = store
        .traces(&store.choose_scope(None)?, None, Choice::NEWEST)?
        .context("prio left no traces")?;
    let traces = Traces::from_bytes(&bytes).map_err(|cause| anyhow!(cause))?;
    let mut entered = Entered::new();
    for (test, functions) in traces.entered() {
        let own = functions.into_iter().filter(|(path, _)| !is_of_tests(path));
        entered.insert(test.into(), own.map(|(path, name)| format!("{path}::{name}")).collect());
    }
    Ok(entered)
}

pub(super) fn write(
    trial: &Trial,
    commits: &[Commit],
    selected: &[Selected],
    folder: &Path,
) -> Result<()> {
    let mut names = Names::default();
    let mut releases = Vec::new();
    let mut versions = Vec::new();
    for (commit, Selected { entered, .. }) in commits.iter().zip(selected) {
        let Some(faulty) = commit.regression() else { continue };
        let passed: Vec<&(String, f64)> =
            commit.usual.ran.iter().filter(|it| entered.contains_key(&it.0)).collect();
        let tests: Ids = passed.iter().map(|(test, _)| test).collect();
        if !tests.iter().any(|test| faulty.failed.contains(test)) {
            continue;
        }
        let code = Code::of(trial, commit, entered);
        let rows = tests.iter().map(|test| code.numbers_of(&entered[test]));
        let coverage = Coverage::new(Matrix::from_rows(code.functions.len(), rows)?);
        let costs =
            Costs::new(passed.iter().map(|(_, seconds)| (seconds * 1e6).round().max(1.0) / 1e6))?;
        let evidence = Evidence::new(costs).with_coverage(Level::Function, coverage)?;
        let detections = tests.iter().map(|test| faulty.failed.contains(test).then_some(0));
        let faults = Faults::equally_severe(Matrix::from_rows(1, detections)?);

        let name = &commit.id[..8];
        let release = Release::new(name, names.of_tests(&tests), evidence)?;
        let release = release.with_functions(names.of_functions(&code.functions));
        let mut version = Version::new(name, releases.len(), vec![0]);
        releases.push(release.with_faults(Ids::from_iter(["1"]), faults, vec![None])?);
        version.change = Some(Change::new(code.changed));
        version.code_metrics = Some(Arc::new(CodeMetrics::new(code.before, code.after)?));
        versions.push(version);
    }

    let mut provenance = Provenance::default();
    provenance.faults = Some(FaultOrigin::Real);
    provenance.notes.push(NOTE.into());
    let mut releases = releases.into_iter();
    let first = releases.next().context("there is no real regression")?;
    let mut subject = Subject::new(&trial.name, first).with_provenance(provenance);
    for release in releases {
        subject.push_release(release);
    }
    for version in versions {
        subject.push_version(version)?;
    }
    for suite in prio_study::draw_suites(&subject, SUITES, SEED) {
        subject.push_suite(suite);
    }
    prio_formats::write_subject(&subject, folder)?;
    names.write(folder)
}

/// The functions that tests entered, with their metrics at the commit and once it is taken back.
#[derive(Default)]
struct Code {
    functions: Ids,
    changed: Vec<usize>,
    before: Vec<Option<Vec<f64>>>,
    after: Vec<Option<Vec<f64>>>,
}

impl Code {
    fn numbers_of(&self, ids: &BTreeSet<String>) -> Vec<usize> {
        ids.iter().filter_map(|id| self.functions.position(id)).collect()
    }

    fn of(trial: &Trial, commit: &Commit, entered: &Entered) -> Self {
        let ids: BTreeSet<&String> = entered.values().flatten().collect();
        let paths: BTreeSet<&str> = ids.iter().filter_map(|id| id.split("::").next()).collect();
        let mut code = Self::default();
        for path in paths {
            let at_commit = trial.file_at(&commit.id, path);
            let taken_back = commit.code.iter().find(|(changed, _)| changed == path);
            let before = parse(&at_commit);
            let after = parse(taken_back.map_or(&at_commit, |(_, bytes)| bytes));
            let found = difference(&before, &after);
            let users: Vec<&String> = before.users_of(&found.names).map(|it| &it.name).collect();
            for function in before.functions() {
                let name = &function.name;
                let id = format!("{path}::{name}");
                if !ids.contains(&id) {
                    continue;
                }
                let number = code.functions.intern(&id);
                let is_changed = found.edited.contains(name)
                    || found.removed.contains(name)
                    || users.contains(&name);
                if is_changed {
                    code.changed.push(number);
                }
                code.before.push(Some(function.metrics.to_vec()));
                code.after.push(after.function(name).map(|it| it.metrics.to_vec()));
            }
        }
        code
    }
}

/// A file that is not there counts as empty.
fn parse(bytes: &Option<Vec<u8>>) -> Module {
    Module::parse_with_statements("a.py", bytes.as_deref().unwrap_or_default())
}
