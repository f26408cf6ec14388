//! The study over all its subjects: its findings, and its files for programs.

use prio_study::real::{Measure, RealStudy};
use serde_json::{Map, Value, json};

use super::criticality::{self, Worth};
use super::measures::Measures;
use super::prediction::{self, Predictions};
use super::studied::RealSubject;
use super::waits::Waits;
use crate::data::{self, optional};
use crate::words::counted;
use crate::{File, Sheet, Table};

/// The study of real faults, with each subject as one unit.
pub struct RealReport<'a> {
    pub(super) subjects: Vec<&'a RealSubject>,
    pub(super) seed: u64,
    pub(super) waits: Waits,
    /// The same on the subjects that the featured technique was not tuned on.
    pub(super) held_out: Option<Waits>,
    pub(super) measures: Measures,
    pub(super) predictions: Option<Predictions>,
    pub(super) worths: Vec<Worth>,
}

impl<'a> RealReport<'a> {
    /// Compares `subjects`, on the current rayon pool. `seed` is the one that they were scored with.
    pub fn new(subjects: &'a [RealSubject], seed: u64) -> Self {
        let subjects: Vec<&RealSubject> = subjects.iter().collect();
        let waits = Waits::of(&subjects);
        let featured = waits.contest.featured();
        let mut unseen = subjects.clone();
        unseen.retain(|subject| subject.is_held_out_from(featured));
        let techniques = Vec::from_iter(waits.contest.best_first().into_iter().map(|it| it.0));
        Self {
            held_out: if unseen.is_empty() { None } else { Some(Waits::of(&unseen)) },
            measures: Measures::of(&subjects),
            predictions: Predictions::of(&subjects, seed),
            worths: Worth::all(&subjects, &techniques, featured),
            waits,
            subjects,
            seed,
        }
    }

    /// What was found, in plain sentences.
    pub fn findings(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.main_finding());
        lines.extend(self.waits.closer_rival());
        lines.extend(self.held_out.as_ref().and_then(|it| it.finding(&on_held_out(it))));
        lines.extend(self.measures.finding());
        lines.extend(self.predictions.as_ref().map(Predictions::finding));
        lines.extend(criticality::finding(&self.worths, self.waits.contest.featured()));
        lines
    }

    /// The same in fewer words, for an index.
    fn headlines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.main_finding());
        lines.extend(self.held_out.as_ref().and_then(|it| it.ratio_alone(&on_held_out(it))));
        lines.extend(self.measures.headline());
        if let Some(predictions) = &self.predictions {
            let mut sentences = vec![format!("{}.", predictions.answer())];
            sentences.extend(criticality::headline(&self.worths, self.waits.contest.featured()));
            lines.push(sentences.join(" "));
        }
        lines
    }

    fn main_finding(&self) -> Option<String> {
        let faults = counted(self.subjects.iter().map(|it| it.scores.faults).sum(), "real fault");
        self.waits.finding(&format!("On {faults} of {}", self.waits.contest.units()))
    }

    /// What was left out of each subject, or made up for it.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for RealSubject { name, scores, .. } in &self.subjects {
            notes.extend(scores.notes.iter().map(|note| format!("{name}: {note}")));
        }
        notes
    }

    /// The waits over all subjects, and the best rival on each.
    pub fn tables(&self) -> Vec<Table> {
        vec![self.waits.rivals_table("waits", "subjects"), self.waits.subjects_table()]
    }

    /// The fields of `summary.json`, after its schema.
    pub fn summary(&self) -> Map<String, Value> {
        data::object([
            ("study", json!("real-faults")),
            ("seed", json!(self.seed)),
            ("shuffles", json!(RealStudy::SHUFFLES)),
            ("subjects", self.subjects.iter().map(|it| describe(it)).collect()),
            ("findings", json!(self.findings())),
            ("headlines", json!(self.headlines())),
            ("notes", json!(self.notes())),
            ("comparison", json!(self.waits)),
            ("held_out", json!(self.held_out)),
            ("measures", json!(self.measures)),
            ("prediction", json!(self.predictions)),
            ("criticality", json!(self.worths)),
        ])
    }

    /// The page, its figures and tables, each version's scores, the forecasts, and the summary.
    pub fn files(&self) -> Vec<File> {
        let mut files = self.page().files();
        files.extend(self.sheets().into_iter().map(Sheet::file));
        files.push(data::summary(self.summary()));
        files
    }

    /// Each version's scores, and the forecasts if any subject has reports.
    pub fn sheets(&self) -> Vec<Sheet> {
        let mut sheets = vec![self.versions()];
        sheets.extend(prediction::sheet(&self.subjects));
        sheets
    }

    fn versions(&self) -> Sheet {
        let mut rows = Vec::new();
        for subject in &self.subjects {
            for &measure in Measure::ALL {
                let board = subject.scores.board(measure);
                for technique in board.techniques() {
                    for (version, &score) in board.units().iter().zip(board.scores(technique)) {
                        rows.push(vec![
                            subject.name.clone(),
                            version.clone(),
                            measure.name().into(),
                            technique.clone(),
                            optional(score),
                        ]);
                    }
                }
            }
        }
        let header = ["subject", "version", "measure", "technique", "apfdc"];
        Sheet::new("versions", &header, rows.into_iter())
    }
}

fn on_held_out(waits: &Waits) -> String {
    format!("On the {} held out from its tuning", waits.contest.units())
}

fn describe(subject: &RealSubject) -> Value {
    json!({
        "subject": subject.name,
        "tests": subject.scores.tests,
        "versions": subject.versions(),
        "faults": subject.scores.faults,
        "mixed_versions": subject.scores.mixed_versions,
        "reports": subject.reports.len(),
        "held_out": subject.provenance.held_out,
    })
}
