//! Runs every version of one subject.

use std::collections::HashSet;

use prio_core::{FaultReport, Release, Subject};
use prio_techniques::{Contender, MissingEvidence};
use rayon::prelude::*;

use super::criticality::Reported;
use super::measure::{Measure, Scale};
use super::scores::RealScores;
use super::trial::{SHUFFLES, Trial};
use crate::design::{Design, left_out};
use crate::{DEFAULT_SEED, Error, Scoreboard};

/// One contender's score on one version under each measure.
type Column = Result<Vec<Option<f64>>, MissingEvidence>;

/// Each version of a subject, run as its whole suite, under each [`Measure`]. It runs on the current
/// rayon pool, and gives the same result on any.
#[must_use]
pub struct RealStudy<'a> {
    subject: &'a Subject,
    seed: u64,
    contenders: Vec<Contender<'a>>,
    /// Those that were asked for by name, and so are missed.
    named: Vec<&'a str>,
    progress: &'a (dyn Fn(usize) + Sync),
}

impl<'a> RealStudy<'a> {
    /// Over how many shuffles of a suite each score is the mean. They break the techniques' ties.
    pub const SHUFFLES: usize = SHUFFLES;

    /// The study with `optimal` and every built-in technique that scales to large suites. One that
    /// lacks its evidence in any version is left out. `random` is the exact mean over all orders.
    pub fn new(subject: &'a Subject) -> Self {
        let contenders = Contender::all().filter(scales).collect();
        Self { subject, seed: DEFAULT_SEED, contenders, named: Vec::new(), progress: &|_| () }
    }

    /// Sets the seed of the shuffles.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds a technique, unless the study has one of its name. The others' results stay as they are.
    pub fn contender(mut self, contender: Contender<'a>) -> Self {
        self.named.push(contender.name());
        self.add(contender);
        self
    }

    /// Adds the built-in techniques that take long on large suites.
    pub fn all_techniques(mut self) -> Self {
        Contender::all().for_each(|contender| self.add(contender));
        self
    }

    /// Calls `progress`, from any thread, for each version that is done, with how many there are.
    pub fn progress(self, progress: &'a (dyn Fn(usize) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Makes the scores.
    ///
    /// # Panics
    ///
    /// If an added technique returns an order of a suite of another size.
    pub fn run(&self) -> Result<RealScores, Error> {
        let design = Design::new(self.subject, Vec::new(), self.seed)?;
        let has_levels = has_levels(self.subject);
        let versions = design.versions.par_iter().enumerate().with_max_len(1);
        let columns = versions.map(|(number, version)| {
            let (step, faults) = design.step([0, number]);
            let reported = Reported::of(self.subject, version);
            let trial =
                Trial::new((step.evidence, faults), reported, has_levels, (self.seed, number));
            let columns = self.contenders.par_iter().map(|it| trial.scores(it)).collect();
            (self.progress)(design.versions.len());
            columns
        });
        let columns: Vec<Vec<Column>> = columns.collect();

        let mut scores = describe(self.subject, &design);
        let mut usable = Vec::new();
        for (at, contender) in self.contenders.iter().enumerate() {
            match columns.iter().find_map(|version| version[at].as_ref().err()) {
                None => usable.push((at, contender.name())),
                Some(&cause) if self.named.contains(&contender.name()) => {
                    scores.notes.push(left_out(contender.name(), cause));
                }
                Some(_) => {}
            }
        }
        for measure in 0..Measure::ALL.len() {
            scores.boards.push(board(&design, &columns, &usable, measure));
        }
        match design.versions.len() - scores.board(Measure::REAL).units().len() {
            0 => {}
            all if all == design.versions.len() => return Err(Error::NothingDetected),
            some => scores.notes.push(format!(
                "In {some} of {} versions there is no fault to find or no cost to spend. They are \
                 left out.",
                design.versions.len()
            )),
        }
        Ok(scores)
    }

    fn add(&mut self, contender: Contender<'a>) {
        if self.contenders.iter().all(|other| other.name() != contender.name()) {
            self.contenders.push(contender);
        }
    }
}

fn scales(contender: &Contender) -> bool {
    match contender {
        Contender::Technique(technique) => technique.scales_to_large_suites(),
        _ => true,
    }
}

/// Whether every severity that the subject gives is one of the 2001 paper's levels.
fn has_levels(subject: &Subject) -> bool {
    let faults = subject.releases().iter().filter_map(Release::faults);
    let of_faults = faults.flat_map(|faults| faults.severities().iter().copied());
    of_faults.chain(subject.reports().iter().map(FaultReport::severity)).all(Scale::is_level)
}

/// The scores' counts, with no board yet.
fn describe(subject: &Subject, design: &Design) -> RealScores {
    let mut scores = RealScores {
        faults: 0,
        tests: 0,
        mixed_versions: 0,
        notes: Vec::new(),
        boards: Vec::new(),
    };
    let mut detected = HashSet::new();
    for version in &design.versions {
        let release = &subject.releases()[version.release];
        let Some(faults) = release.faults() else { continue };
        let detectors = faults.detections().column_counts();
        let own: Vec<usize> =
            version.faults.iter().copied().filter(|&fault| detectors[fault] > 0).collect();
        let severities = faults.severities();
        if own.iter().any(|&fault| severities[fault] != severities[own[0]]) {
            scores.mixed_versions += 1;
        }
        scores.tests = scores.tests.max(release.tests().len());
        for fault in own {
            // Releases number their faults afresh, but a report names the same one in all.
            let id = &release.fault_ids()[fault];
            let is_reported = subject.reports().iter().any(|report| report.fault() == id);
            detected.insert((id, if is_reported { None } else { Some(version.release) }));
        }
    }
    scores.faults = detected.len();
    if subject.versions().is_empty() {
        scores.notes.push("The subject has no versions, so 10 of 1 to 8 faults were drawn.".into());
    }
    scores
}

/// The `usable` contenders under the measure numbered `measure`.
fn board(
    design: &Design,
    columns: &[Vec<Column>],
    usable: &[(usize, &str)],
    measure: usize,
) -> Scoreboard {
    let mut board = Scoreboard::new();
    for (version, columns) in design.versions.iter().zip(columns) {
        let mut scores = Vec::new();
        for &(at, name) in usable {
            // A version without the main score, which comes first, counts under no measure.
            if let Ok(column) = &columns[at]
                && column[0].is_some()
                && let Some(score) = column[measure]
            {
                scores.push((name, score));
            }
        }
        if !scores.is_empty() {
            board.push(&version.name, scores);
        }
    }
    board
}
