//! One subject of the study of real faults.

use std::fmt;

use prio_core::{FaultOrigin, FaultReport, Provenance, Subject};
use prio_study::real::{Measure, RealScores, RealStudy};
use prio_study::{Error, Scoreboard};

use crate::StudySettings;

/// Why a subject has no place in the study.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unreal {
    /// Its provenance does not say that its faults are real.
    Faults,
    /// Some release has no measured costs.
    Costs,
}

impl Unreal {
    /// What keeps `subject` out, if anything does.
    pub fn of(subject: &Subject) -> Option<Self> {
        if subject.provenance().faults != Some(FaultOrigin::Real) {
            return Some(Self::Faults);
        }
        let is_timed = subject.releases().iter().all(|release| release.has_costs());
        if is_timed { None } else { Some(Self::Costs) }
    }
}

impl fmt::Display for Unreal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Faults => "no provenance.tsv gives its `faults` as `real`",
            Self::Costs => "it has no measured costs",
        })
    }
}

/// A subject's scores, with what the report needs of the subject itself.
pub struct RealSubject {
    pub(super) name: String,
    pub(super) provenance: Provenance,
    pub(super) reports: Vec<FaultReport>,
    pub(super) scores: RealScores,
}

impl RealSubject {
    /// Scores `subject` on the current rayon pool. Of `settings` it reads the seed, the techniques
    /// and the progress.
    pub fn run(name: &str, subject: &Subject, settings: &StudySettings<'_>) -> Result<Self, Error> {
        let mut study = RealStudy::new(subject).seed(settings.seed).progress(settings.progress);
        for &contender in &settings.added {
            study = study.contender(contender);
        }
        if settings.all_techniques {
            study = study.all_techniques();
        }
        Ok(Self {
            name: name.into(),
            provenance: subject.provenance().clone(),
            reports: subject.reports().into(),
            scores: study.run()?,
        })
    }

    pub(super) fn versions(&self) -> usize {
        self.scores.board(Measure::REAL).units().len()
    }

    pub(super) fn is_held_out_from(&self, technique: &str) -> bool {
        self.provenance.held_out.iter().any(|name| name == technique)
    }
}

/// Those of `subjects` in which severities can change a score.
pub(super) fn with_severities<'a>(subjects: &[&'a RealSubject]) -> Vec<&'a RealSubject> {
    subjects.iter().copied().filter(|subject| subject.scores.mixed_versions > 0).collect()
}

/// A board on which each of `subjects` is one unit, with the mean over its versions.
pub(super) fn across(subjects: &[&RealSubject], measure: Measure) -> Scoreboard {
    let mut board = Scoreboard::new();
    for subject in subjects {
        board.push(&subject.name, subject.scores.board(measure).means());
    }
    board
}
