use std::sync::Arc;

use crate::error::{check_index, check_length};
use crate::{
    Change, CodeMetrics, Error, Evidence, FaultOrigin, FaultReport, Faults, Ids, Provenance,
    Weights,
};

/// A program under study: its tests, what is known about them, and its faulty versions.
///
/// A plain subject has one [`Release`], which all its versions share. A series has several.
#[derive(Debug, Clone, PartialEq)]
pub struct Subject {
    name: String,
    provenance: Provenance,
    releases: Vec<Release>,
    suites: Vec<Suite>,
    versions: Vec<Version>,
    reports: Vec<FaultReport>,
}

impl Subject {
    /// A subject of one release, with no suites or versions.
    pub fn new(name: impl Into<String>, release: Release) -> Self {
        Self {
            name: name.into(),
            provenance: Provenance::default(),
            releases: vec![release],
            suites: Vec::new(),
            versions: Vec::new(),
            reports: Vec::new(),
        }
    }

    /// Marks the data as simulated, so that reports say so.
    pub fn simulated(mut self) -> Self {
        self.provenance.faults = Some(FaultOrigin::Simulated);
        self
    }

    /// Says where the data comes from.
    pub fn with_provenance(self, provenance: Provenance) -> Self {
        Self { provenance, ..self }
    }

    /// Sets the faults that were reported in the program.
    pub fn with_reports(self, reports: Vec<FaultReport>) -> Self {
        Self { reports, ..self }
    }

    /// Adds a newer release, and returns its number.
    pub fn push_release(&mut self, release: Release) -> usize {
        self.releases.push(release);
        self.releases.len() - 1
    }

    /// Adds a suite.
    pub fn push_suite(&mut self, suite: Suite) {
        self.suites.push(suite);
    }

    /// Adds a newer version. Refuses one that names a release or a fault that does not exist.
    pub fn push_version(&mut self, mut version: Version) -> Result<(), Error> {
        check_index("release", version.release, self.releases.len())?;
        let count = self.releases[version.release].fault_ids.len();
        version.faults.iter().try_for_each(|&fault| check_index("fault", fault, count))?;
        version.faults.sort_unstable();
        version.faults.dedup();
        self.versions.push(version);
        Ok(())
    }

    /// The subject's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the data was simulated and not measured.
    pub fn is_simulated(&self) -> bool {
        self.provenance.faults == Some(FaultOrigin::Simulated)
    }

    /// Where the data comes from, as far as the subject says.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The releases, oldest first. There is at least one.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    /// The newest release.
    pub fn latest_release(&self) -> &Release {
        &self.releases[self.releases.len() - 1]
    }

    /// The suites, if the subject has any of its own.
    pub fn suites(&self) -> &[Suite] {
        &self.suites
    }

    /// The versions, oldest first, if the subject has any of its own.
    pub fn versions(&self) -> &[Version] {
        &self.versions
    }

    /// The faults that were reported in the program, as far as the subject says.
    pub fn reports(&self) -> &[FaultReport] {
        &self.reports
    }
}

/// The tests of one release, with what is known about them and the faults that they detect.
#[derive(Debug, Clone, PartialEq)]
pub struct Release {
    name: String,
    tests: Ids,
    evidence: Evidence,
    functions: Ids,
    faults: Option<Faults>,
    fault_ids: Ids,
    fault_functions: Vec<Option<usize>>,
}

impl Release {
    /// A release whose faults are not known. `evidence` goes by the numbers of `tests`.
    pub fn new(name: impl Into<String>, tests: Ids, evidence: Evidence) -> Result<Self, Error> {
        check_length("test ids", evidence.test_count(), tests.len())?;
        Ok(Self {
            name: name.into(),
            tests,
            evidence,
            functions: Ids::new(),
            faults: None,
            fault_ids: Ids::new(),
            fault_functions: Vec::new(),
        })
    }

    /// Names the functions.
    pub fn with_functions(mut self, functions: Ids) -> Self {
        self.functions = functions;
        self
    }

    /// Adds the faults of all the release's versions, with each one's id and, where that is known,
    /// the function that it lies in.
    pub fn with_faults(
        mut self,
        ids: Ids,
        faults: Faults,
        functions: Vec<Option<usize>>,
    ) -> Result<Self, Error> {
        check_length("rows of detections", self.tests.len(), faults.detections().rows())?;
        check_length("fault ids", faults.count(), ids.len())?;
        check_length("faults' functions", faults.count(), functions.len())?;
        self.fault_ids = ids;
        self.faults = Some(faults);
        self.fault_functions = functions;
        Ok(self)
    }

    /// The release's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tests, in their original order.
    pub fn tests(&self) -> &Ids {
        &self.tests
    }

    /// What is known whatever the version.
    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    /// Whether any test's cost is other than 1.
    pub fn has_costs(&self) -> bool {
        self.evidence.costs().iter().any(|&cost| cost != 1.0)
    }

    /// The functions' ids, if they were named.
    pub fn functions(&self) -> &Ids {
        &self.functions
    }

    /// The faults of all its versions, if they are known.
    pub fn faults(&self) -> Option<&Faults> {
        self.faults.as_ref()
    }

    /// The faults' ids.
    pub fn fault_ids(&self) -> &Ids {
        &self.fault_ids
    }

    /// The function that each fault lies in, where that is known.
    pub fn fault_functions(&self) -> &[Option<usize>] {
        &self.fault_functions
    }
}

/// Some of a subject's tests, in an order of their own. A release ignores those that it lacks.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Suite {
    /// The suite's name.
    pub name: String,
    /// Its tests.
    pub tests: Ids,
}

impl Suite {
    /// A suite of `tests`.
    pub fn new(name: impl Into<String>, tests: Ids) -> Self {
        Self { name: name.into(), tests }
    }
}

/// A changed program: the faults that the change brought, and what is known about the change.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Version {
    /// The version's name.
    pub name: String,
    /// The number of the release that has its tests and faults.
    pub release: usize,
    /// Its faults, by their numbers in that release.
    pub faults: Vec<usize>,
    /// What changed.
    pub change: Option<Change>,
    /// Each function's fault index.
    pub fault_index: Option<Weights>,
    /// The functions' code metrics before and after.
    pub code_metrics: Option<Arc<CodeMetrics>>,
}

impl Version {
    /// A version of which only the faults are known.
    pub fn new(name: impl Into<String>, release: usize, faults: Vec<usize>) -> Self {
        Self {
            name: name.into(),
            release,
            faults,
            change: None,
            fault_index: None,
            code_metrics: None,
        }
    }
}
