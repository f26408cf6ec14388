//! One subject's results, with what its page, findings and data all tell of it.

use std::time::Duration;

use prio_core::{FaultOrigin, Provenance, Subject};
use prio_study::{Analysis, CostDistribution, Error, Example, Observations};

use super::claims::{self, Claim};
use super::results::Results;
use super::settings::StudySettings;
use crate::contest::Contest;
use crate::words::counted;

/// The suite in the 2001 paper's introduction takes this long.
const SEVEN_WEEKS: Duration = Duration::from_secs(7 * 7 * 86_400);

/// Both papers' studies of one subject, ready to be shown.
pub struct StudyReport {
    pub(super) subject: String,
    pub(super) provenance: Provenance,
    pub(super) results: Results,
    pub(super) analysis: Analysis,
    /// The techniques by version, under the study's main combinations.
    pub(crate) contest: Contest,
    pub(super) claims: Vec<Claim>,
    suite_time: Option<Duration>,
}

impl StudyReport {
    /// Runs the studies on the current rayon pool.
    pub fn run(subject: &Subject, settings: &StudySettings<'_>) -> Result<Self, Error> {
        let results = settings.results(subject)?;
        let other_seeds = (1..=settings.seeds).filter(|&seed| seed != settings.seed);
        let repeats = other_seeds.filter_map(|seed| settings.repeat(subject, seed, &results));
        let observations = &results.observations;
        let board = observations.scoreboard(observations.main_combinations());
        Ok(Self {
            subject: subject.name().into(),
            provenance: subject.provenance().clone(),
            analysis: Analysis::of(observations),
            contest: Contest::new("version", board, added(observations)),
            claims: claims::all(&results, repeats),
            suite_time: settings.suite_time,
            results,
        })
    }

    /// The subject and the size of the study, in a sentence.
    pub fn scope(&self) -> String {
        let it = self.observations();
        format!(
            "{}: {} × {} × {} × {} = {}, with seed {}.",
            self.name(),
            counted(it.suites().len(), "suite"),
            counted(it.versions().len(), "version"),
            counted(it.combinations().len(), "combination"),
            counted(it.techniques().len(), "technique"),
            counted(it.iter().len(), "observation"),
            it.seed()
        )
    }

    /// A sentence for each way in which the studies depart from the papers'.
    pub fn notes(&self) -> Vec<String> {
        let it = self.observations();
        let mut notes = it.notes().to_vec();
        let cases = it.suites().len() * it.versions().len();
        if it.defined_cases() < cases {
            notes.push(format!(
                "In {} of {cases} cases the suite detects no fault of the version. Their \
                 observations are undefined, and are left out of the means.",
                cases - it.defined_cases()
            ));
        }
        let of_2002 = self.results.experiments.notes.iter();
        notes.extend(of_2002.filter(|note| !it.notes().contains(note)).cloned());
        notes
    }

    pub(crate) fn observations(&self) -> &Observations {
        &self.results.observations
    }

    /// The techniques that are not the paper's.
    pub(crate) fn added(&self) -> &[String] {
        added(self.observations())
    }

    pub(crate) fn fault_origin(&self) -> &'static str {
        self.provenance.faults.map_or("not stated", FaultOrigin::name)
    }

    /// `name`, marked if the subject is simulated.
    pub(crate) fn labelled(&self, name: &str) -> String {
        display_name(name, self.is_simulated())
    }

    pub(super) fn is_simulated(&self) -> bool {
        self.provenance.faults == Some(FaultOrigin::Simulated)
    }

    /// Whether the 2002 paper comes first, as it does on its own program.
    pub(super) fn leads_with_2002(&self) -> bool {
        self.provenance.paper == Some(2002)
    }

    pub(super) fn name(&self) -> String {
        self.labelled(&self.subject)
    }

    /// The line under a figure's title.
    pub(super) fn source(&self, detail: &str) -> String {
        let subject = &self.subject;
        match self.provenance.faults {
            Some(FaultOrigin::Simulated) => format!("Simulated data: {subject}. {detail}"),
            Some(origin) => format!("{subject}, {} faults. {detail}", origin.name()),
            None => format!("Subject: {subject}. {detail}"),
        }
    }

    /// How many seconds the example's suite takes, and what that rests on.
    pub(super) fn suite_seconds(&self, example: &Example) -> (f64, &'static str) {
        match self.suite_time {
            Some(time) => (time.as_secs_f64(), "as given"),
            None if example.costs == CostDistribution::Measured => {
                (example.suite_cost, "with its measured costs read as seconds")
            }
            None => (SEVEN_WEEKS.as_secs_f64(), "as the one in the paper's introduction does"),
        }
    }
}

fn added(observations: &Observations) -> &[String] {
    &observations.techniques()[observations.paper_techniques().len()..]
}

pub(crate) fn display_name(subject: &str, simulated: bool) -> String {
    format!("{subject}{}", if simulated { " (simulated)" } else { "" })
}
