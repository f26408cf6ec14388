//! The case study of Elbaum, Malishevsky and Rothermel (2001), section 4.

mod analysis;
mod case;
mod choose_example;
mod draws;
mod example;
mod observations;
mod withheld;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use analysis::{Analysis, Cell, Comparison, Factor, Fit, Labelled, Pair};
pub use draws::Draw;
pub use example::{Example, ExampleCurve};
pub use observations::{Observation, Observations};
use prio_core::{Level, Release, Subject};
use prio_techniques::{Contender, Technique};
use rayon::prelude::*;

use self::case::{Case, Column};
use self::choose_example::choose_example;
use self::withheld::Withheld;
use crate::design::{Design, left_out};
use crate::{
    Combination, CostDistribution, DEFAULT_SEED, Error, SeverityDistribution, draw_suites,
};

const DRAWN_SUITES: usize = 50;

/// The 2001 study: each suite and version, under each combination of distributions and each
/// technique. It runs on the current rayon pool, and gives the same result on any.
#[must_use]
pub struct CaseStudy<'a> {
    subject: &'a Subject,
    seed: u64,
    added: Vec<Contender<'a>>,
    adds_all: bool,
    withheld: Withheld,
    progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl<'a> CaseStudy<'a> {
    /// The study with the paper's techniques: `random`, `st-addtl`, `fn-addtl` and `fn-fi-addtl`.
    pub fn new(subject: &'a Subject) -> Self {
        Self {
            subject,
            seed: DEFAULT_SEED,
            added: Vec::new(),
            adds_all: false,
            withheld: Withheld::default(),
            progress: &|_, _| (),
        }
    }

    /// Sets the seed of every draw.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds a technique, on the same draws. The others' results stay as they are.
    pub fn technique(self, technique: &'a dyn Technique) -> Self {
        self.contender(Contender::Technique(technique))
    }

    /// Adds `optimal`, which sees the faults.
    pub fn optimal(self) -> Self {
        self.contender(Contender::Optimal)
    }

    /// Adds either.
    pub fn contender(mut self, contender: Contender<'a>) -> Self {
        self.added.push(contender);
        self
    }

    /// Adds every built-in technique that the subject has the evidence for, and `optimal`.
    pub fn all_techniques(self) -> Self {
        Self { adds_all: true, ..self }
    }

    /// Gives no technique the list of a version's changed functions. The fault index still tells of
    /// them, and a note says how much.
    pub fn without_change(mut self) -> Self {
        self.withheld.change = true;
        self
    }

    /// Gives no technique the fault index, or the code metrics that it is derived from.
    pub fn without_fault_index(mut self) -> Self {
        self.withheld.fault_index = true;
        self
    }

    /// Calls `progress`, from any thread, with how many cases are done and how many there are. A
    /// case is one suite with one version.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Makes the observations.
    ///
    /// # Panics
    ///
    /// If an added technique returns an order of a suite of another size.
    pub fn run(&self) -> Result<Observations, Error> {
        let mut notes = self.notes();
        let design = self.design(&mut notes)?;
        notes.extend(self.withheld.notes(&design));
        let (contenders, of_paper) = self.contenders(&design, &mut notes);
        let combinations = self.combinations();

        let positions = design.cases(design.versions.len());
        let done = AtomicUsize::new(0);
        let cases = positions.par_iter().with_max_len(1).map(|&position| {
            let columns = self.case(&design, position).observe(&combinations, &contenders);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, positions.len());
            columns
        });
        let cases: Vec<Vec<_>> = cases.collect();

        let mut observations = Observations::new(&design, self.seed, combinations, notes);
        for (at, contender) in contenders.iter().enumerate() {
            let name = contender.name();
            match cases.iter().map(|case| case[at].as_ref()).collect::<Result<Vec<&Column>, _>>() {
                Ok(columns) => observations.push(name, at < of_paper, &columns),
                Err(&cause) => observations.notes.push(left_out(name, cause)),
            }
        }
        if observations.defined_cases() == 0 {
            return Err(Error::NothingDetected);
        }
        observations.example =
            choose_example(&observations, &contenders, |at| self.case(&design, positions[at]));
        Ok(observations)
    }

    fn case(&self, design: &Design, position: [usize; 2]) -> Case {
        Case::draw(design, position, self.seed, self.withheld)
    }

    fn design(&self, notes: &mut Vec<String>) -> Result<Design<'a>, Error> {
        let mut suites = self.subject.suites().to_vec();
        if suites.is_empty() {
            suites = draw_suites(self.subject, DRAWN_SUITES, self.seed);
            let level = self.subject.releases().iter().find_map(|it| it.evidence().finest_level());
            notes.push(match level {
                Some(level) if !suites.is_empty() => format!(
                    "The subject has no suites, so {DRAWN_SUITES} were drawn that each keep all its \
                     {level} coverage."
                ),
                _ => "The subject has no suites or coverage, so all its tests are one suite.".into(),
            });
        }
        Design::new(self.subject, suites, self.seed)
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.subject.versions().is_empty() {
            notes.push(
                "The subject has no versions, so 10 of 1 to 8 faults were drawn. They may share \
                 faults, so intervals over them are too narrow."
                    .into(),
            );
        }
        if self.subject.releases().iter().any(has_own_severities) {
            notes.push(
                "The paper's three distributions take the place of the subject's own severities."
                    .into(),
            );
        }
        notes
    }

    /// The techniques, and how many of the first are the paper's.
    fn contenders(&self, design: &Design, notes: &mut Vec<String>) -> (Vec<Contender<'a>>, usize) {
        let mut names = ["random", "st-addtl", "fn-addtl", "fn-fi-addtl"];
        if !design.has_coverage(Level::Statement) && design.has_coverage(Level::Branch) {
            names[1] = "br-addtl";
            notes.push("Without statement coverage, `br-addtl` stands in for `st-addtl`.".into());
        }
        let mut contenders = names.map(|it| Contender::named(it).expect("it is built in")).to_vec();
        for added in &self.added {
            if contenders.iter().any(|it| it.name() == added.name()) {
                notes.push(format!("`{}` is in the study already, and runs once.", added.name()));
            } else {
                contenders.push(*added);
            }
        }
        if self.adds_all {
            let case = self.case(design, [0, 0]);
            for contender in Contender::all() {
                let is_new = contenders.iter().all(|other| other.name() != contender.name());
                if is_new && case.allows(&contender) {
                    contenders.push(contender);
                }
            }
        }
        (contenders, names.len())
    }

    fn combinations(&self) -> Vec<Combination> {
        let mut combinations = Combination::PAPER.to_vec();
        if self.subject.releases().iter().any(is_timed) {
            for &scale in SeverityDistribution::PAPER {
                combinations.push(Combination::new(CostDistribution::Measured, scale));
            }
        }
        combinations
    }
}

fn has_own_severities(release: &Release) -> bool {
    let Some(faults) = release.faults() else { return false };
    faults.severities().iter().any(|&severity| severity != 1.0)
}

/// Costs that are all 0 define no APFDc, and so count as none.
fn is_timed(release: &Release) -> bool {
    release.has_costs() && release.evidence().costs().total() > 0.0
}
