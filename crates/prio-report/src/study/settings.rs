//! Runs both papers' studies as the user asked.

use std::time::Duration;

use prio_core::Subject;
use prio_study::{CaseStudy, DEFAULT_SEED, Error, Experiments, Observations};
use prio_techniques::Contender;

use super::results::Results;

/// What may be chosen about a study.
#[derive(Clone)]
pub struct StudySettings<'a> {
    /// The seed of every draw.
    pub seed: u64,
    /// The papers' claims are judged again with each seed from 1 to this.
    pub seeds: u64,
    /// The techniques that join the 2001 paper's.
    pub added: Vec<Contender<'a>>,
    /// See [`CaseStudy::all_techniques`].
    pub all_techniques: bool,
    /// See [`CaseStudy::without_change`].
    pub without_change: bool,
    /// See [`CaseStudy::without_fault_index`].
    pub without_fault_index: bool,
    /// How long a suite takes, for Figure 7's axis in real time. Without it measured costs are read
    /// as seconds, and a suite with none is supposed to take seven weeks.
    pub suite_time: Option<Duration>,
    /// Hears, from any thread, of each case that is done: how many one seed has.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

impl Default for StudySettings<'_> {
    fn default() -> Self {
        Self {
            seed: DEFAULT_SEED,
            seeds: Self::SEEDS,
            added: Vec::new(),
            all_techniques: false,
            without_change: false,
            without_fault_index: false,
            suite_time: None,
            progress: &|_| (),
        }
    }
}

impl StudySettings<'_> {
    /// The default of [`Self::seeds`].
    pub const SEEDS: u64 = 10;

    /// With how many seeds the cases are observed.
    pub fn rounds(&self) -> u64 {
        self.seeds + u64::from(!(1..=self.seeds).contains(&self.seed))
    }

    pub(super) fn results(&self, subject: &Subject) -> Result<Results, Error> {
        let observations = self.observe(subject, self.seed, true)?;
        Ok(Results { observations, experiments: Experiments::run(subject, self.seed)? })
    }

    /// The results of the papers' own techniques with another seed than that of `first`.
    pub(super) fn repeat(&self, subject: &Subject, seed: u64, first: &Results) -> Option<Results> {
        // The experiments draw nothing but versions.
        let experiments = match subject.versions() {
            [] => Experiments::run(subject, seed).ok()?,
            _ => first.experiments.clone(),
        };
        Some(Results { observations: self.observe(subject, seed, false).ok()?, experiments })
    }

    fn observe(
        &self,
        subject: &Subject,
        seed: u64,
        with_added: bool,
    ) -> Result<Observations, Error> {
        let mut study = CaseStudy::new(subject).seed(seed);
        if with_added {
            study = self.added.iter().copied().fold(study, CaseStudy::contender);
            study = if self.all_techniques { study.all_techniques() } else { study };
        }
        if self.without_change {
            study = study.without_change();
        }
        if self.without_fault_index {
            study = study.without_fault_index();
        }
        study.progress(&|_, cases| (self.progress)(cases)).run()
    }
}
