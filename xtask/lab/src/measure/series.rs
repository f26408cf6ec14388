//! Turns the measurements into a series.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use prio_core::{Change, CodeMetrics, Costs, Evidence, FaultOrigin, Faults, Ids, Matrix};
use prio_core::{Provenance, Release, Subject, Version};

use super::baseline::Baseline;
use super::elements;
use super::names::{Names, write_table};
use super::program::{Program, function_id};
use super::seeding::{Fault, Seeded};

const SUITES: usize = 50;
const SEEDING: &str = "A tool seeded the faults, all in changed functions. That favours the \
                       techniques that know the change.";

/// From one release to the next.
pub struct Step<'a> {
    old: &'a Baseline,
    pub new: &'a Baseline,
    pub seeded: Seeded,
    /// The tests that both have, in the older one's order.
    tests: Ids,
    /// The functions that either has.
    functions: Ids,
    changed: BTreeSet<String>,
}

impl<'a> Step<'a> {
    pub fn new(old: &'a Baseline, new: &'a Baseline, seeded: Seeded) -> Self {
        let tests = old.tests.iter().filter(|test| new.tests.position(test).is_some()).collect();
        let functions = old.program.functions().chain(new.program.functions());
        let functions = functions.map(|(id, _)| id).collect();
        let changed = new.program.changed_since(&old.program);
        Self { old, new, seeded, tests, functions, changed }
    }

    fn release(&self, names: &mut Names) -> Result<Release> {
        let functions = &self.functions;
        let in_old = self.tests.iter().filter_map(|test| self.old.tests.position(test));
        let mut evidence = Evidence::new(Costs::new(in_old.map(|test| self.old.costs[test]))?);
        for (level, coverage) in
            elements::coverage(&self.old.program, &self.old.coverage, &self.tests, functions)?
        {
            evidence = evidence.with_coverage(level, coverage)?;
        }

        let faults = &self.seeded.faults;
        let rows = self.tests.iter().map(|test| self.faults_detected_by(test));
        let detections = Matrix::from_rows(faults.len(), rows)?;
        let places = faults.iter().map(|fault| function_id(&fault.path, &fault.mutant.function));
        let places = places.map(|function| functions.position(&function)).collect();
        let ids = (1..=faults.len()).map(|number| number.to_string()).collect();
        let tests = names.of_tests(&self.tests);
        let release = Release::new(&self.new.checkout.version, tests, evidence)?;
        let release = release.with_functions(names.of_functions(functions));
        Ok(release.with_faults(ids, Faults::equally_severe(detections), places)?)
    }

    fn faults_detected_by(&self, test: &str) -> Vec<usize> {
        let faults = &self.seeded.faults;
        (0..faults.len()).filter(|&fault| faults[fault].failing.contains(test)).collect()
    }

    /// A row for each function of both releases, empty where `program` lacks it.
    fn metrics(&self, program: &Program) -> Vec<Option<Vec<f64>>> {
        let mut rows = vec![None; self.functions.len()];
        for (id, function) in program.functions() {
            let row = self.functions.position(&id).expect("both releases' functions are listed");
            rows[row] = Some(function.metrics.to_vec());
        }
        rows
    }

    fn version(&self, number: usize) -> Result<Version> {
        let functions = &self.functions;
        let faults = (0..self.seeded.faults.len()).collect();
        let mut version = Version::new(&self.new.checkout.version, number, faults);
        let changed = (0..functions.len()).filter(|&at| self.changed.contains(&functions[at]));
        version.change = Some(Change::new(changed.collect()));
        let metrics =
            CodeMetrics::new(self.metrics(&self.old.program), self.metrics(&self.new.program))?;
        version.code_metrics = Some(Arc::new(metrics));
        Ok(version)
    }

    /// Where each fault lies, which with the seeder is enough to make it again.
    fn write_places(&self, path: &Path) -> Result<()> {
        let mut rows = Vec::new();
        for (number, Fault { path, mutant, .. }) in (1..).zip(&self.seeded.faults) {
            rows.push([
                format!("{number}"),
                path.clone(),
                mutant.line.to_string(),
                mutant.bytes.start.to_string(),
                format!("{:?}", mutant.kind).to_lowercase(),
            ]);
        }
        write_table(path, ["fault", "file", "line", "byte", "kind"], rows.into_iter())
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faults = &self.seeded.faults;
        let detected =
            faults.iter().filter(|it| self.tests.iter().any(|test| it.failing.contains(test)));
        write!(
            f,
            "{}: {} tests, {} changed functions, {} of {} faults detected, {} more discarded",
            self.new.checkout.version,
            self.tests.len(),
            self.changed.len(),
            detected.count(),
            faults.len(),
            self.seeded.discarded
        )
    }
}

pub fn write(name: &str, steps: &[Step], seed: u64, folder: &Path) -> Result<()> {
    let (first, later) = steps.split_first().context("a series needs two releases")?;
    let mut names = Names::default();
    let mut provenance = Provenance::default();
    provenance.faults = Some(FaultOrigin::Seeded);
    provenance.notes.push(SEEDING.into());
    let mut subject = Subject::new(name, first.release(&mut names)?).with_provenance(provenance);
    for step in later {
        subject.push_release(step.release(&mut names)?);
    }
    for (number, step) in steps.iter().enumerate() {
        subject.push_version(step.version(number)?)?;
    }
    for suite in prio_study::draw_suites(&subject, SUITES, seed) {
        subject.push_suite(suite);
    }
    prio_formats::write_subject(&subject, folder)?;
    names.write(folder)?;
    for step in steps {
        // One step alone is written as a plain subject.
        let own =
            if later.is_empty() { folder.into() } else { folder.join(&step.new.checkout.version) };
        step.write_places(&own.join("seeded.tsv"))?;
    }
    Ok(())
}
