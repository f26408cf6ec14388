//! Whether the severity of a file's earlier faults predicts that of its next.

use prio_core::FaultReport;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::file_record::FileRecord;
use crate::seed::Stream;
use crate::stats::mean;

const PERMUTATIONS: usize = 4999;

/// A fault in a file that had one before, and what the strictly earlier fixes foretold of it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Forecast<'a> {
    /// The fault's id.
    pub fault: &'a str,
    /// Its severity.
    pub severity: f64,
    /// The mean severity of the earlier faults of its file, among which [`Self::by_program`] counts
    /// as one more. Of several files it is the mean.
    pub by_file: f64,
    /// The mean severity of all the program's earlier faults.
    pub by_program: f64,
}

/// A forecast of each of one program's `reports` that follows another in some file, oldest first.
pub fn forecasts(reports: &[FaultReport]) -> Vec<Forecast<'_>> {
    forecast(&Timeline::of(reports))
}

/// How well files foretell severity, over one or more programs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// How many faults were reported.
    pub reported: usize,
    /// How many of them have a [`Forecast`].
    pub forecast: usize,
    /// The root of the mean squared error of the forecasts by file.
    pub error_by_file: f64,
    /// The same for the program's running mean.
    pub error_by_program: f64,
    /// The share of the running mean's squared error that the files take away. Below 0 they add to it.
    pub skill: f64,
    /// The chance of at least that skill, were each program's severities dealt to its faults at random.
    pub p: f64,
}

impl Prediction {
    /// Judges the forecasts within each of `programs` together, on the current rayon pool. `None`
    /// if there is no forecast, or the running mean is never wrong.
    pub fn of(programs: &[&[FaultReport]], seed: u64) -> Option<Self> {
        let timelines: Vec<Timeline> = programs.iter().map(|it| Timeline::of(it)).collect();
        let found = Errors::of(&timelines)?;
        let skill = found.skill()?;
        let as_good = (0..PERMUTATIONS).into_par_iter().filter(|&number| {
            let mut random = Stream::Permutation.at(seed, [number, 0]);
            let mut dealt = timelines.clone();
            for timeline in &mut dealt {
                timeline.severities.shuffle(&mut random);
            }
            // A skill that is equal on paper must count, whatever its last digit.
            Errors::of(&dealt).and_then(Errors::skill).is_none_or(|it| it >= skill - 1e-12)
        });
        Some(Self {
            reported: programs.iter().map(|reports| reports.len()).sum(),
            forecast: found.forecasts,
            error_by_file: found.by_file.sqrt(),
            error_by_program: found.by_program.sqrt(),
            skill,
            p: (as_good.count() + 1) as f64 / (PERMUTATIONS + 1) as f64,
        })
    }
}

/// A program's reports, oldest first, and a severity for each.
#[derive(Clone)]
struct Timeline<'a> {
    reports: Vec<&'a FaultReport>,
    severities: Vec<f64>,
}

impl<'a> Timeline<'a> {
    fn of(reports: &'a [FaultReport]) -> Self {
        let mut reports: Vec<&FaultReport> = reports.iter().collect();
        reports.sort_by_key(|report| report.fixed());
        Self { severities: reports.iter().map(|report| report.severity()).collect(), reports }
    }
}

fn forecast<'a>(Timeline { reports, severities }: &Timeline<'a>) -> Vec<Forecast<'a>> {
    let mut record = FileRecord::default();
    let mut learnt = 0;
    let mut forecasts = Vec::new();
    for (report, &severity) in reports.iter().zip(severities) {
        while reports[learnt].fixed() < report.fixed() {
            record.add(reports[learnt].files(), severities[learnt]);
            learnt += 1;
        }
        let files = report.files();
        if files.iter().any(|file| record.knows(file))
            && let Some(by_file) = mean(files.iter().map(|file| record.expected_of(file)))
        {
            let fault = report.fault();
            forecasts.push(Forecast { fault, severity, by_file, by_program: record.mean() });
        }
    }
    forecasts
}

/// Mean squared errors.
#[derive(Clone, Copy)]
struct Errors {
    forecasts: usize,
    by_file: f64,
    by_program: f64,
}

impl Errors {
    fn of(timelines: &[Timeline]) -> Option<Self> {
        let all: Vec<Forecast> = timelines.iter().flat_map(forecast).collect();
        Some(Self {
            forecasts: all.len(),
            by_file: mean(all.iter().map(|it| (it.by_file - it.severity).powi(2)))?,
            by_program: mean(all.iter().map(|it| (it.by_program - it.severity).powi(2)))?,
        })
    }

    fn skill(self) -> Option<f64> {
        (self.by_program > 1e-18).then(|| 1.0 - self.by_file / self.by_program)
    }
}
