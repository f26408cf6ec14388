use std::collections::HashSet;

use crate::{Evidence, Faults, Matrix, Names, Release, Subject, Subset, Suite, Version, Weights};

/// One suite run against one version: what is known before, and what is found after.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The id of each of the suite's tests.
    pub tests: Vec<&'a str>,
    /// What a technique may see.
    pub evidence: Evidence,
    /// What it is judged against, if the subject says.
    pub faults: Option<Faults>,
    /// The function that each of those faults lies in, where that is known.
    pub fault_functions: Vec<Option<usize>>,
}

impl Step<'_> {
    /// What is left of a `later` step's suite once this one's was cut down to `subset` for good.
    /// Tests that were added in between are kept.
    pub fn carry_over(&self, subset: &Subset, later: &Step<'_>) -> Subset {
        let discarded: HashSet<&str> =
            subset.left_out().iter().map(|&test| self.tests[test]).collect();
        Subset::from_fn(later.tests.len(), |test| !discarded.contains(later.tests[test]))
    }
}

impl Subject {
    /// The step that runs `suite`, or else every test, against `version`.
    ///
    /// With no version it takes the only one if there is just one. Otherwise it takes the newest
    /// release's tests against every fault of every release, and knows of no change. Where the
    /// release has no [`Names`], its ids serve as them.
    ///
    /// # Panics
    ///
    /// If `version` names a release or a fault that this subject lacks.
    pub fn step(&self, suite: Option<&Suite>, version: Option<&Version>) -> Step<'_> {
        let version = match (version, self.versions()) {
            (None, [only]) => Some(only),
            _ => version,
        };
        let release = match version {
            Some(version) => &self.releases()[version.release],
            None => self.latest_release(),
        };
        let members: Vec<usize> = match suite {
            Some(suite) => {
                suite.tests.iter().filter_map(|id| release.tests().position(id)).collect()
            }
            None => (0..release.tests().len()).collect(),
        };
        let tests: Vec<&str> = members.iter().map(|&test| &release.tests()[test]).collect();
        let mut evidence =
            release.evidence().select_tests(&members).expect("members are its own tests");
        if evidence.names().is_none() {
            let ids = Names::new(tests.iter().copied(), release.functions().iter());
            evidence = evidence.with_names(ids).expect("each member has an id");
        }
        let Some(version) = version else {
            let (faults, fault_functions) = self.every_fault(&tests);
            return Step { tests, evidence, faults, fault_functions };
        };
        let functions = version.faults.iter().map(|&fault| release.fault_functions()[fault]);
        Step {
            tests,
            evidence: with_version(evidence, version),
            faults: release
                .faults()
                .map(|all| all.select_tests(&members).select_faults(&version.faults)),
            fault_functions: functions.collect(),
        }
    }

    /// All releases' faults side by side, with tests and functions matched by their ids.
    fn every_fault(&self, tests: &[&str]) -> (Option<Faults>, Vec<Option<usize>>) {
        if self.releases().iter().all(|release| release.faults().is_none()) {
            return (None, Vec::new());
        }
        let mut rows = vec![Vec::new(); tests.len()];
        let mut severities = Vec::new();
        let mut functions = Vec::new();
        for release in self.releases() {
            let Some(faults) = release.faults() else { continue };
            let earlier_faults = severities.len();
            for (row, id) in rows.iter_mut().zip(tests) {
                if let Some(test) = release.tests().position(id) {
                    row.extend(faults.detections().row(test).map(|fault| earlier_faults + fault));
                }
            }
            severities.extend_from_slice(faults.severities());
            for function in release.fault_functions() {
                functions.push(function.and_then(|function| self.in_latest(release, function)));
            }
        }
        let faults = Matrix::from_rows(severities.len(), rows)
            .and_then(|detections| Faults::new(detections, Weights::new(severities)?))
            .expect("each release's faults were checked");
        (Some(faults), functions)
    }

    fn in_latest(&self, release: &Release, function: usize) -> Option<usize> {
        let latest = self.latest_release();
        if std::ptr::eq(release, latest) {
            return Some(function);
        }
        latest.functions().position(release.functions().iter().nth(function)?)
    }
}

fn with_version(mut evidence: Evidence, version: &Version) -> Evidence {
    if let Some(change) = &version.change {
        evidence = evidence.with_change(change.clone());
    }
    if let Some(fault_index) = &version.fault_index {
        evidence = evidence.with_fault_index(fault_index.clone());
    }
    if let Some(metrics) = &version.code_metrics {
        evidence = evidence.with_code_metrics(metrics.clone());
    }
    evidence
}
