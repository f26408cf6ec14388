//! The page of the study of real faults.

use prio_study::real::{RealScores, RealStudy};
use prio_techniques::TECHNIQUES;

use super::report::RealReport;
use super::studied::RealSubject;
use super::{criticality, figures};
use crate::page::{Block, Page};
use crate::table::Grid;
use crate::words::{listed, number};

const MEASURES: &str = "APFD takes every test to cost the same and every fault to be as severe. The \
    techniques are told the costs that they are scored with, except in the row “with the same \
    orders”, where only the scoring changes. A distance is that of one technique on one version. A \
    swap is clear if the two techniques are a point or more apart both before and after. τ is \
    Kendall's rank correlation, which is 1 for the same ranking.";

const PREDICTION: &str = "A file stands for a class. Each fault is forecast from strictly earlier fixes: \
    by the mean severity of the program's faults, and by that of its file's, among which the \
    program's mean counts as one more. The skill is the share of the squared error that the file \
    takes away. Its p is the chance of as much skill, were each program's severities dealt to its \
    faults at random.";

const CRITICALITY: &str = "The learnt criticality of a function is that forecast for its file, from the \
    faults that were fixed before any of the version's. The oracle gives each faulty file the \
    severity of its faults in the version, as the 2001 paper assumed that one could.";

impl RealReport<'_> {
    pub(super) fn page(&self) -> Page {
        Page {
            title: "Real faults, real costs and real severities".into(),
            subtitle: "The study that the 2001 paper left to be done.".into(),
            warning: None,
            sections: vec![
                ("What was found", vec![Block::list(self.findings())]),
                ("The wait for a fault", self.waits_section()),
                ("Held-out subjects", self.held_out_section()),
                ("Does APFDc differ from APFD?", self.measures_section()),
                ("Can severity be predicted?", self.prediction_section()),
                ("The subjects", self.subjects_section()),
            ],
        }
    }

    fn waits_section(&self) -> Vec<Block> {
        let method = format!(
            "The wait is 100% less APFDc: the share of the suite's time that is spent until the \
             average fault shows, with faults weighted by severity. Each version runs its whole suite, \
             in {} shuffles that break ties (seed {}). A subject counts once, with the mean over its \
             versions. A difference is significant if Wilcoxon's signed-rank test gives p < 0.05 \
             after Holm's correction for the number of rivals. The intervals are not corrected.",
            RealStudy::SHUFFLES,
            self.seed
        );
        let mut blocks = vec![Block::paragraph(method), figures::waits(&self.waits)];
        blocks.push(Block::list([self.waits.losses()].into_iter().chain(self.not_run())));
        blocks.extend(self.tables().into_iter().map(Block::Table));
        blocks.push(Block::Table(self.waits.contest.scores("scores", "mean APFDc")));
        blocks
    }

    fn not_run(&self) -> Option<String> {
        let mut slow = Vec::new();
        for technique in TECHNIQUES.iter().filter(|it| !it.scales_to_large_suites()) {
            if self.waits.contest.board.mean(technique.name()).is_none() {
                slow.push(format!("`{}`", technique.name()));
            }
        }
        if slow.is_empty() {
            return None;
        }
        Some(format!(
            "The slow techniques take part only on request, and have no score here: {}.",
            listed(slow)
        ))
    }

    fn held_out_section(&self) -> Vec<Block> {
        let Some(waits) = &self.held_out else { return Vec::new() };
        let which = format!(
            "`{}` was fixed before its scores were known on {}. Any other subject may have shaped it.",
            waits.contest.featured(),
            listed(waits.contest.board.units().iter().cloned())
        );
        vec![
            Block::paragraph(which),
            Block::list(waits.closer_rival().into_iter().chain([waits.losses()])),
            Block::Table(waits.rivals_table("waits-held-out", "held-out subjects")),
        ]
    }

    fn measures_section(&self) -> Vec<Block> {
        let answers = self.measures.finding().into_iter().chain(self.measures.details());
        let mut blocks = vec![Block::list(answers), figures::measures(&self.subjects)];
        blocks.push(Block::paragraph(MEASURES));
        blocks.extend(self.measures.tables());
        blocks
    }

    fn prediction_section(&self) -> Vec<Block> {
        let mut blocks = match &self.predictions {
            Some(predictions) => vec![
                Block::list([predictions.finding(), predictions.details()]),
                Block::paragraph(PREDICTION),
                Block::Table(predictions.table()),
            ],
            None => vec![Block::paragraph(
                "These subjects cannot say. It takes a `reports.tsv` in which severities differ, and \
                 some file has had more than one fault.",
            )],
        };
        if let Some(table) = criticality::table(&self.worths) {
            blocks.push(Block::Heading("What a learnt criticality is worth".into()));
            blocks.push(Block::list(criticality::finding(
                &self.worths,
                self.waits.contest.featured(),
            )));
            blocks.push(Block::paragraph(CRITICALITY));
            blocks.push(Block::Table(table));
        }
        blocks
    }

    fn subjects_section(&self) -> Vec<Block> {
        let head = ["Subject", "Tests", "Faults", "Versions", "With mixed severities", "Reports"];
        let grid = Grid::new(1, head, self.subjects.iter().map(|it| subject_row(it)));
        // Subjects that were made alike say the same of themselves.
        let mut notes: Vec<(&String, Vec<String>)> = Vec::new();
        for RealSubject { name, provenance, scores, .. } in &self.subjects {
            for note in provenance.regenerated.iter().chain(&provenance.notes).chain(&scores.notes)
            {
                match notes.iter_mut().find(|(said, _)| *said == note) {
                    Some((_, subjects)) => subjects.push(name.clone()),
                    None => notes.push((note, vec![name.clone()])),
                }
            }
        }
        let lines = notes.into_iter().map(|(note, names)| format!("{}: {note}", listed(names)));
        vec![Block::Table(grid.named("subjects", "What was studied.")), Block::list(lines)]
    }
}

fn subject_row(subject: &RealSubject) -> Vec<String> {
    let RealScores { tests, faults, mixed_versions, .. } = subject.scores;
    let counts = [tests, faults, subject.versions(), mixed_versions, subject.reports.len()];
    let mut row = vec![subject.name.clone()];
    row.extend(counts.map(|count| number(count as f64, 0)));
    row
}
