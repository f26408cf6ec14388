//! What both studies do with a subject before they start.

use prio_core::{Evidence, Faults, Step, Subject, Suite, Version};
use prio_techniques::MissingEvidence;

use crate::Error;
use crate::draw::draw_versions;

/// The seed of a study for which none is chosen.
pub const DEFAULT_SEED: u64 = 1;

/// The suites and versions that a study crosses.
pub(crate) struct Design<'a> {
    subject: &'a Subject,
    suites: Vec<Suite>,
    pub(crate) versions: Vec<Version>,
}

impl<'a> Design<'a> {
    /// With no suites it runs every test as one, and with no versions it draws some from `seed`.
    pub(crate) fn new(subject: &'a Subject, suites: Vec<Suite>, seed: u64) -> Result<Self, Error> {
        let mut versions = subject.versions().to_vec();
        let unknown = |release: usize| subject.releases()[release].faults().is_none();
        if (0..subject.releases().len()).all(unknown)
            || versions.iter().any(|it| unknown(it.release))
        {
            return Err(Error::FaultsUnknown);
        }
        if versions.is_empty() {
            versions = draw_versions(subject, seed);
        }
        if versions.is_empty() {
            return Err(Error::NothingDetected);
        }
        Ok(Self { subject, suites, versions })
    }

    pub(crate) fn suite_names(&self) -> Vec<String> {
        match self.suites.as_slice() {
            [] => vec!["all".into()],
            suites => suites.iter().map(|suite| suite.name.clone()).collect(),
        }
    }

    pub(crate) fn version_names(&self) -> Vec<String> {
        self.versions.iter().map(|version| version.name.clone()).collect()
    }

    /// Each suite's number with that of each of the first `versions`.
    pub(crate) fn cases(&self, versions: usize) -> Vec<[usize; 2]> {
        let suites = 0..self.suites.len().max(1);
        suites.flat_map(|suite| (0..versions).map(move |version| [suite, version])).collect()
    }

    pub(crate) fn step(&self, [suite, version]: [usize; 2]) -> (Step<'a>, Faults) {
        let step = self.subject.step(self.suites.get(suite), Some(&self.versions[version]));
        let faults = step.faults.clone().expect("each version's release has faults");
        (step, faults)
    }

    /// What is known in each version's release.
    pub(crate) fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        self.versions.iter().map(|version| self.subject.releases()[version.release].evidence())
    }
}

pub(crate) fn left_out(technique: &str, cause: MissingEvidence) -> String {
    format!("`{technique}` {cause}, and is left out.")
}
