//! All that `prio study` writes.

mod claims;
mod data;
mod figures;
mod findings;
mod sections;

use std::time::Duration;

use prio_core::Subject;
use prio_study::stats::mean;
use prio_study::{Analysis, Combination, CostDistribution, Example, Experiments, Observations};
use serde_json::{Map, Value};

use self::claims::Claim;
use crate::File;
use crate::words::counted;

/// The suite in the 2001 paper's introduction takes this long.
const SEVEN_WEEKS: Duration = Duration::from_secs(7 * 7 * 86_400);

/// Both papers' studies of one subject, ready to be shown.
pub struct StudyReport {
    subject: String,
    simulated: bool,
    observations: Observations,
    analysis: Analysis,
    experiments: Experiments,
    suite_time: Option<Duration>,
    claims: Vec<Claim>,
}

impl StudyReport {
    /// `suite_time` is how long a suite takes, for Figure 7's axis in real time. Without it measured
    /// costs are read as seconds, and a suite with none is supposed to take seven weeks.
    pub fn new(
        subject: &Subject,
        observations: Observations,
        experiments: Experiments,
        suite_time: Option<Duration>,
    ) -> Self {
        let mut report = Self {
            subject: subject.name().into(),
            simulated: subject.is_simulated(),
            analysis: Analysis::of(&observations),
            observations,
            experiments,
            suite_time,
            claims: Vec::new(),
        };
        report.claims = claims::all(&report);
        report
    }

    /// The subject and the size of the study, in a sentence.
    pub fn scope(&self) -> String {
        let it = &self.observations;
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

    /// What was found, in plain sentences.
    pub fn findings(&self) -> Vec<String> {
        findings::all(self)
    }

    /// A sentence for each way in which the studies depart from the papers'.
    pub fn notes(&self) -> Vec<String> {
        let it = &self.observations;
        let mut notes = it.notes().to_vec();
        let cases = it.suites().len() * it.versions().len();
        if it.defined_cases() < cases {
            notes.push(format!(
                "In {} of {cases} cases the suite detects no fault of the version. Their \
                 observations are undefined, and are left out of the means.",
                cases - it.defined_cases()
            ));
        }
        notes.extend(
            self.experiments.notes.iter().filter(|note| !it.notes().contains(note)).cloned(),
        );
        notes
    }

    /// The fields of `summary.json`, after its schema.
    pub fn summary(&self) -> Map<String, Value> {
        data::summary(self)
    }

    /// The page, its figures, the tables and the summary.
    pub fn files(&self) -> Vec<File> {
        let mut files = sections::page(self).files();
        files.extend(data::files(self));
        files
    }

    fn name(&self) -> String {
        display_name(&self.subject, self.simulated)
    }

    /// The line under a figure's title.
    fn source(&self, detail: &str) -> String {
        let kind = if self.simulated { "Simulated data" } else { "Subject" };
        format!("{kind}: {}. {detail}", self.subject)
    }

    /// The paper's techniques, less `random`.
    fn heuristics(&self) -> &[String] {
        &self.observations.paper_techniques()[1..]
    }

    /// The cost distributions, with `measured` last if there is one.
    fn cost_distributions(&self) -> Vec<CostDistribution> {
        let at_unit = self.observations.combinations().iter().filter(|it| **it == costs(it.costs));
        at_unit.map(|it| it.costs).collect()
    }

    /// The subject's own costs, if it has any, or else unit ones.
    fn own_costs(&self) -> Combination {
        let measured = costs(CostDistribution::Measured);
        if self.observations.combinations().contains(&measured) {
            measured
        } else {
            Combination::UNIT
        }
    }

    /// Only measured costs can leave all of a combination undefined, and then this is 0.
    fn mean(&self, combination: Combination, technique: &str) -> f64 {
        self.analysis.summary(combination, technique).map_or(0.0, |it| it.mean)
    }

    /// The mean over the paper's techniques.
    fn overall_mean(&self, combination: Combination) -> f64 {
        let techniques = self.observations.paper_techniques();
        mean(techniques.iter().map(|it| self.mean(combination, it))).unwrap_or(0.0)
    }

    /// How far each case's APFDc under `combination` lies from that at unit costs and severities.
    fn distances(&self, combination: Combination, technique: &str) -> Vec<f64> {
        let pairs =
            self.observations.paired((Combination::UNIT, technique), (combination, technique));
        pairs.into_iter().map(|(unit, other)| (other - unit).abs()).collect()
    }

    /// How many seconds the example's suite takes, and what that rests on.
    fn suite_seconds(&self, example: &Example) -> (f64, &'static str) {
        match self.suite_time {
            Some(time) => (time.as_secs_f64(), "as given"),
            None if example.costs == CostDistribution::Measured => {
                (example.suite_cost, "with its measured costs read as seconds")
            }
            None => (SEVEN_WEEKS.as_secs_f64(), "as the one in the paper's introduction does"),
        }
    }
}

pub(crate) fn display_name(subject: &str, simulated: bool) -> String {
    format!("{subject}{}", if simulated { " (simulated)" } else { "" })
}

/// These costs at unit severities.
fn costs(costs: CostDistribution) -> Combination {
    Combination { costs, ..Combination::UNIT }
}

/// These severities at unit costs.
fn severities(severities: prio_study::SeverityDistribution) -> Combination {
    Combination { severities, ..Combination::UNIT }
}

/// Each item with its value, highest first. Ties keep their order.
fn ranked<T>(items: impl IntoIterator<Item = T>, value: impl Fn(&T) -> f64) -> Vec<(T, f64)> {
    let mut ranked: Vec<_> =
        items.into_iter().map(|it| (value(&it), it)).map(|(a, b)| (b, a)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().reduce(f64::max).unwrap_or(0.0)
}
