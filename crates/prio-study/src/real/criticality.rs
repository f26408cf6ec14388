//! A criticality for each function, from the reports of the faults in its file.

use std::collections::HashSet;

use prio_core::{FaultReport, Release, Subject, Version, Weights};

use super::file_record::FileRecord;
use super::measure::Scale;

/// The reports of a subject, as they bear on one of its versions.
pub(super) struct Reported<'a> {
    all: &'a [FaultReport],
    /// Those of the version's faults.
    own: Vec<&'a FaultReport>,
    /// Each function's file as the reports call it, or an empty name.
    files: Vec<&'a str>,
}

impl<'a> Reported<'a> {
    /// `None` if no fault of `version` has a report, or no function lies in a reported file.
    pub(super) fn of(subject: &'a Subject, version: &Version) -> Option<Self> {
        let release = &subject.releases()[version.release];
        let all = subject.reports();
        let ids: HashSet<&str> =
            version.faults.iter().map(|&fault| &release.fault_ids()[fault]).collect();
        let own: Vec<&FaultReport> = all.iter().filter(|it| ids.contains(it.fault())).collect();
        if own.is_empty() {
            return None;
        }
        let known: HashSet<&str> =
            all.iter().flat_map(FaultReport::files).map(String::as_str).collect();
        let functions = 0..release.functions().len();
        let files: Vec<&str> = functions.map(|it| file_of(name_of(release, it), &known)).collect();
        files.iter().any(|file| !file.is_empty()).then_some(Self { all, own, files })
    }

    /// From the faults that were fixed before any of the version's, so that none of those leaks.
    pub(super) fn learnt(&self, scale: Scale) -> Weights {
        let first_fix = self.own.iter().map(|report| report.fixed()).min();
        let earlier = self.all.iter().filter(|report| Some(report.fixed()) < first_fix);
        let record = record_of(earlier, scale);
        weights(self.files.iter().map(|file| record.expected_of(file)))
    }

    /// From the version's own faults. Any other file gets their mean, so as not to give them away.
    pub(super) fn oracle(&self, scale: Scale) -> Weights {
        let record = record_of(self.own.iter().copied(), scale);
        weights(self.files.iter().map(|file| record.mean_of(file)))
    }
}

fn name_of(release: &Release, function: usize) -> &str {
    match release.evidence().names().map(|names| names.function(function)) {
        None | Some("") => &release.functions()[function],
        Some(name) => name,
    }
}

/// The longest end of the path in `path/of/File.java::name` that is `known`.
fn file_of<'a>(function: &str, known: &HashSet<&'a str>) -> &'a str {
    let mut path = function.split_once("::").map_or(function, |(path, _)| path);
    loop {
        if let Some(file) = known.get(path) {
            return file;
        }
        let Some((_, rest)) = path.split_once('/') else { return "" };
        path = rest;
    }
}

fn record_of<'a>(reports: impl Iterator<Item = &'a FaultReport>, scale: Scale) -> FileRecord<'a> {
    let mut record = FileRecord::default();
    for report in reports {
        record.add(report.files(), scale.worth(report.severity()));
    }
    record
}

fn weights(means: impl Iterator<Item = f64>) -> Weights {
    // Rounding may lift a mean of the greatest amounts above them.
    Weights::new(means.map(|mean| mean.min(prio_core::MAX_AMOUNT))).expect("they are amounts")
}
