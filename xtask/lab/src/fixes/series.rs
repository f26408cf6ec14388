//! The measured bases as a series: each is a release, whose faults are dealt into versions.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use prio_core::{Change, Costs, Coverage, Evidence, FaultOrigin, Faults, Ids, Level, Matrix};
use prio_core::{Provenance, Release, Subject, Version, Weights};

use super::baseline::Baseline;
use super::fault::Fault;
use super::methods::INITIALIZER;
use super::report::Report;
use crate::measure::names::Names;

const SUITES: usize = 50;
const SEED: u64 = 1;
const FAULTS_IN_A_VERSION: usize = 3;
const NOTE: &str = "Each fault is a real fix taken back, with the tests kept. So each lies in the \
                    change, and most have a test that was written for them. A version's \
                    detections are the union of its faults' single detections.";

pub struct Measured<'a> {
    pub name: &'a str,
    pub baseline: Baseline,
    /// In the order of their fixes.
    pub faults: Vec<(&'a Report, Fault)>,
}

impl<'a> Measured<'a> {
    pub fn new(name: &'a str, baseline: Baseline) -> Self {
        Self { name, baseline, faults: Vec::new() }
    }

    /// Sorted, as their numbers are. No test covers an initializer, so it is not among them.
    fn functions(&self) -> BTreeSet<&str> {
        let methods = self.baseline.methods.iter().filter(|method| method.key != INITIALIZER);
        methods.map(|method| method.name.as_str()).collect()
    }

    fn positions(&self, methods: &[usize], functions: &Ids) -> BTreeSet<usize> {
        let names = methods.iter().map(|&method| &self.baseline.methods[method].name);
        names.filter_map(|name| functions.position(name)).collect()
    }

    fn release(&self, names: &mut Names) -> Result<Release> {
        let functions = Ids::from_iter(self.functions());
        let tests: Vec<_> = self.baseline.run.tests().collect();
        let costs = Costs::new(tests.iter().map(|it| (it.seconds * 1e6).round().max(1.0) / 1e6))?;
        let rows = tests.iter().map(|test| self.positions(&test.entered, &functions));
        let coverage = Coverage::new(Matrix::from_rows(functions.len(), rows)?);
        let evidence = Evidence::new(costs).with_coverage(Level::Function, coverage)?;

        let rows = tests.iter().map(|test| self.faults_detected_by(&test.name));
        let detections = Matrix::from_rows(self.faults.len(), rows)?;
        let severities = Weights::new(self.faults.iter().map(|(it, _)| it.severity.into()))?;
        let ids = self.faults.iter().map(|(report, _)| &report.fault).collect();
        let places = self.faults.iter().map(|(_, it)| self.place_of(it, &functions)).collect();

        let tests = names.of_tests(&tests.iter().map(|test| &test.name).collect());
        let release = Release::new(self.name, tests, evidence)?;
        let release = release.with_functions(names.of_functions(&functions));
        Ok(release.with_faults(ids, Faults::new(detections, severities)?, places)?)
    }

    fn faults_detected_by(&self, test: &str) -> Vec<usize> {
        (0..self.faults.len()).filter(|&at| self.faults[at].1.failing.contains(test)).collect()
    }

    /// A changed function, and if possible one that a failing test enters.
    fn place_of(&self, fault: &Fault, functions: &Ids) -> Option<usize> {
        let changed = self.positions(&fault.changed, functions);
        for test in self.baseline.run.tests().filter(|test| fault.failing.contains(&test.name)) {
            let entered = self.positions(&test.entered, functions);
            if let Some(&function) = changed.intersection(&entered).next() {
                return Some(function);
            }
        }
        changed.first().copied()
    }

    fn versions(&self, release: usize) -> Vec<Version> {
        let functions = Ids::from_iter(self.functions());
        let mut versions = Vec::new();
        for (number, group) in (1..).zip(groups(self.faults.len())) {
            let mut changed = BTreeSet::new();
            for (_, fault) in &self.faults[group.clone()] {
                changed.extend(self.positions(&fault.changed, &functions));
            }
            let name = format!("{}/{number}", self.name);
            let mut version = Version::new(name, release, group.collect());
            version.change = Some(Change::new(changed.into_iter().collect()));
            versions.push(version);
        }
        versions
    }
}

/// Consecutive, and as even as can be, so that only a release's sole fault stands alone.
fn groups(faults: usize) -> impl Iterator<Item = Range<usize>> {
    let count = faults.div_ceil(FAULTS_IN_A_VERSION);
    (0..count).map(move |group| group * faults / count..(group + 1) * faults / count)
}

pub fn write(name: &str, releases: &[Measured], notes: Vec<String>, folder: &Path) -> Result<()> {
    let (first, later) = releases.split_first().context("no fix gives a fault")?;
    let mut names = Names::default();
    // A class's methods get consecutive numbers, so that coverage is written as ranges.
    let functions: BTreeSet<&str> = releases.iter().flat_map(Measured::functions).collect();
    names.of_functions(&Ids::from_iter(functions));

    let mut provenance = Provenance::default();
    provenance.faults = Some(FaultOrigin::Real);
    provenance.notes.push(NOTE.into());
    provenance.notes.extend(notes);
    let mut subject = Subject::new(name, first.release(&mut names)?).with_provenance(provenance);
    for measured in later {
        subject.push_release(measured.release(&mut names)?);
    }
    for (number, measured) in releases.iter().enumerate() {
        for version in measured.versions(number) {
            subject.push_version(version)?;
        }
    }
    for suite in prio_study::draw_suites(&subject, SUITES, SEED) {
        subject.push_suite(suite);
    }
    prio_formats::write_subject(&subject, folder)?;
    names.write(folder)
}

#[cfg(test)]
mod tests {
    use super::groups;

    #[test]
    fn versions_hold_each_fault_once_and_none_alone() {
        for faults in 2..40 {
            assert!(groups(faults).flatten().eq(0..faults));
            assert!(groups(faults).all(|group| (2..=3).contains(&group.len())));
        }
    }
}
