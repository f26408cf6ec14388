//! What both studies do with a subject before they start.

use prio_core::{Faults, Level, Step, Subject, Suite, Version};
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
        let releases = subject.releases();
        if releases.iter().all(|release| release.faults().is_none())
            || versions.iter().any(|version| releases[version.release].faults().is_none())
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

    /// Whether each version's release has coverage at `level`.
    pub(crate) fn has_coverage(&self, level: Level) -> bool {
        let releases = self.subject.releases();
        self.versions
            .iter()
            .all(|version| releases[version.release].evidence().coverage(level).is_some())
    }
}

pub(crate) fn left_out(technique: &str, cause: MissingEvidence) -> String {
    format!("`{technique}` {cause}, and is left out.")
}
