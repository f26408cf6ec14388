//! Writes real regressions as a series: each is a release with one version and one fault.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use prio_core::{CodeMetrics, Costs, Coverage, Evidence, FaultOrigin, Faults, Ids, Level, Matrix};
use prio_core::{Provenance, Release, Subject, Version};

use super::code::{self, Change, Functions};
use super::numbering;
use super::regression::{Regression, Test};
use crate::measure::names::Names;
use crate::trial::Trial;

const SUITES: usize = 50;
const SEED: u64 = 1;
const NOTE: &str = "Each fault is a real commit's code taken back, with its tests kept. So each lies \
                    in the change, and has a test that was written for it.";

pub(super) fn write(
    trial: &Trial,
    regressions: &[Regression],
    with_metrics: bool,
    folder: &Path,
) -> Result<()> {
    let all_tests = Vec::from_iter(regressions.iter().flat_map(|regression| &regression.tests));
    let short_names = numbering::short_names(&all_tests);
    let code = Vec::from_iter(regressions.iter().map(|it| code::functions_of(trial, it)));
    let mut order = numbering::in_order_of_likeness(&all_tests);
    order.retain(|id| code.iter().any(|functions| functions.contains_key(*id)));
    let mut names = Names::default();
    names.of_functions(&order.iter().collect());

    let mut releases = Vec::new();
    let mut versions = Vec::new();
    for (regression, functions) in regressions.iter().zip(&code) {
        let ids = order.iter().filter(|id| functions.contains_key(**id)).collect();
        let step = Step { name: &regression.commit[..8], tests: &regression.tests, functions, ids };
        versions.push(step.version(releases.len(), with_metrics)?);
        releases.push(step.release(&short_names, &mut names)?);
    }
    prio_formats::write_subject(&subject_of(&trial.name, releases, versions)?, folder)?;
    names.write(folder)
}

fn subject_of(name: &str, releases: Vec<Release>, versions: Vec<Version>) -> Result<Subject> {
    let mut provenance = Provenance::default();
    provenance.faults = Some(FaultOrigin::Real);
    provenance.notes.push(NOTE.into());
    let mut releases = releases.into_iter();
    let first = releases.next().context("a series needs a release")?;
    let mut subject = Subject::new(name, first).with_provenance(provenance);
    for release in releases {
        subject.push_release(release);
    }
    for version in versions {
        subject.push_version(version)?;
    }
    for suite in prio_study::draw_suites(&subject, SUITES, SEED) {
        subject.push_suite(suite);
    }
    Ok(subject)
}

/// From a commit to the same with its code taken back.
struct Step<'a> {
    name: &'a str,
    tests: &'a [Test],
    functions: &'a Functions,
    /// Those of `functions`, in the order of the series.
    ids: Ids,
}

impl Step<'_> {
    fn release(
        &self,
        short_names: &HashMap<&String, String>,
        names: &mut Names,
    ) -> Result<Release> {
        let rows = self.tests.iter().map(|test| self.entered_by(test));
        let coverage = Coverage::new(Matrix::from_rows(self.ids.len(), rows)?);
        let costs = self.tests.iter().map(|test| (test.seconds * 1e6).round().max(1.0) / 1e6);
        let evidence =
            Evidence::new(Costs::new(costs)?).with_coverage(Level::Function, coverage)?;

        let detections = self.tests.iter().map(|test| test.detects.then_some(0));
        let faults = Faults::equally_severe(Matrix::from_rows(1, detections)?);
        let place = code::place_of_fault(self.functions, self.tests);
        let place = place.and_then(|id| self.ids.position(id));

        let tests = self.tests.iter().map(|test| &short_names[&test.name]).collect();
        let release = Release::new(self.name, names.of_tests(&tests), evidence)?;
        let release = release.with_functions(names.of_functions(&self.ids));
        Ok(release.with_faults(Ids::from_iter(["1"]), faults, vec![place])?)
    }

    fn entered_by(&self, test: &Test) -> Vec<usize> {
        test.entered.iter().filter_map(|id| self.ids.position(id)).collect()
    }

    fn version(&self, release: usize, with_metrics: bool) -> Result<Version> {
        let functions = Vec::from_iter(self.ids.iter().map(|id| &self.functions[id]));
        let changed = (0..functions.len()).filter(|&at| functions[at].change != Change::None);
        let mut version = Version::new(self.name, release, vec![0]);
        version.change = Some(prio_core::Change::new(changed.collect()));
        if with_metrics {
            let before = functions.iter().map(|it| Some(it.metrics_at_commit.clone())).collect();
            let after = functions.iter().map(|it| it.metrics_taken_back.clone()).collect();
            version.code_metrics = Some(Arc::new(CodeMetrics::new(before, after)?));
        }
        Ok(version)
    }
}
