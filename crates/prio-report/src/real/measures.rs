//! The first open question: how far APFDc under real costs and severities is from APFD.

use prio_study::real::{Measure, Reranking};
use prio_study::stats::mean;
use serde::Serialize;

use super::studied::{RealSubject, across, with_severities};
use crate::page::Block;
use crate::study::greatest;
use crate::table::{Grid, Table};
use crate::words::{DASH, counted, number, signed_points};

/// A label, and the measures from which and to which it goes.
type Step = (&'static str, Measure, Measure);

const COSTS: Step = ("Costs alone", Measure::APFD, Measure::COSTS);
const REAL: Step = ("Both, linear", Measure::APFD, Measure::REAL);
const LINEAR: Step = ("Severities alone, linear", Measure::APFD, Measure::SEVERITIES);
const EXPONENTIAL: Step =
    ("Severities alone, exponential", Measure::APFD, Measure::SEVERITIES_EXPONENTIAL);
const ON_ALL: [Step; 3] =
    [COSTS, REAL, ("Both, with the same orders", Measure::APFD_OF_REAL_ORDERS, Measure::REAL)];
const WITH_SEVERITIES: [Step; 5] = [
    COSTS,
    LINEAR,
    EXPONENTIAL,
    REAL,
    ("Both, exponential", Measure::APFD, Measure::REAL_EXPONENTIAL),
];

/// What changes from APFD to each kind of APFDc.
#[derive(Serialize)]
pub(super) struct Measures {
    all: Vec<Contrast>,
    /// On the subjects in which severities can matter.
    with_severities: Vec<Contrast>,
    /// How many versions of those have faults that differ in severity, and how many they have.
    #[serde(skip)]
    mixed_versions: (usize, usize),
}

/// One measure against another.
#[derive(Serialize)]
struct Contrast {
    #[serde(skip)]
    label: &'static str,
    from: &'static str,
    to: &'static str,
    /// Of the means over the subjects.
    across: Option<Reranking>,
    by_subject: Vec<OnSubject>,
}

#[derive(Serialize)]
struct OnSubject {
    subject: String,
    #[serde(flatten)]
    reranking: Reranking,
}

impl Contrast {
    fn of(subjects: &[&RealSubject], (label, from, to): Step) -> Option<Self> {
        let mut allowing = Vec::new();
        let mut by_subject = Vec::new();
        for &subject in subjects {
            let scores = &subject.scores;
            if let Some(reranking) = Reranking::between(scores.board(from), scores.board(to)) {
                allowing.push(subject);
                by_subject.push(OnSubject { subject: subject.name.clone(), reranking });
            }
        }
        if by_subject.is_empty() {
            return None;
        }
        let across = Reranking::between(&across(&allowing, from), &across(&allowing, to));
        Some(Self { label, from: from.name(), to: to.name(), across, by_subject })
    }

    fn each(&self) -> impl Iterator<Item = &Reranking> {
        self.by_subject.iter().map(|it| &it.reranking)
    }

    /// In points, as a mean over the subjects.
    fn distance(&self) -> f64 {
        100.0 * mean(self.each().map(|it| it.distance)).unwrap_or(0.0)
    }

    fn greatest_distance(&self) -> f64 {
        100.0 * greatest(self.each().map(|it| it.greatest_distance))
    }

    fn new_winners(&self) -> usize {
        self.each().filter(|it| it.changes_the_winner()).count()
    }

    fn total(&self, count: fn(&Reranking) -> usize) -> usize {
        self.each().map(count).sum()
    }

    fn row(&self) -> Vec<String> {
        vec![
            self.label.into(),
            signed_points(mean(self.each().map(|it| it.shift)).unwrap_or(0.0)),
            number(self.distance(), 2),
            number(self.greatest_distance(), 1),
            format!("{} of {}", self.new_winners(), self.by_subject.len()),
            format!("{} of {}", self.total(|it| it.swapped), self.total(|it| it.pairs)),
            self.total(|it| it.clearly_swapped).to_string(),
            tau_cell(mean(self.each().filter_map(|it| it.tau))),
        ]
    }

    /// Whether and how much the ranking changes, as the end of a sentence.
    fn ranking_words(&self) -> String {
        let subjects = counted(self.by_subject.len(), "subject");
        match self.total(|it| it.swapped) {
            0 => format!("no two techniques swap places on {subjects}"),
            swapped => format!(
                "the best technique changes on {} of {subjects}, and {swapped} of {} of techniques \
                 swap places",
                self.new_winners(),
                counted(self.total(|it| it.pairs), "pair")
            ),
        }
    }
}

fn tau_cell(tau: Option<f64>) -> String {
    tau.map_or_else(|| DASH.into(), |tau| number(tau, 2))
}

fn find(contrasts: &[Contrast], (label, ..): Step) -> Option<&Contrast> {
    contrasts.iter().find(|contrast| contrast.label == label)
}

impl Measures {
    pub(super) fn of(subjects: &[&RealSubject]) -> Self {
        let severe = with_severities(subjects);
        let with_severities = WITH_SEVERITIES.iter().filter_map(|&it| Contrast::of(&severe, it));
        Self {
            all: ON_ALL.iter().filter_map(|&step| Contrast::of(subjects, step)).collect(),
            with_severities: with_severities.collect(),
            mixed_versions: (
                severe.iter().map(|it| it.scores.mixed_versions).sum(),
                severe.iter().map(|it| it.versions()).sum(),
            ),
        }
    }

    /// The answer in the fewest words.
    pub(super) fn headline(&self) -> Option<String> {
        let real = find(&self.all, REAL)?;
        let severities = find(&self.with_severities, LINEAR)
            .map(|it| format!(", and real severities by {}", number(it.distance(), 1)));
        Some(format!(
            "Real costs move a score by {} points on average{}. APFDc and APFD pick different \
             winners on {} of {}.",
            number(find(&self.all, COSTS)?.distance(), 1),
            severities.unwrap_or_default(),
            real.new_winners(),
            counted(real.by_subject.len(), "subject")
        ))
    }

    pub(super) fn finding(&self) -> Option<String> {
        let real = find(&self.all, REAL)?;
        let start = format!(
            "Real costs and severities move a score by {} points from APFD on average; {}.",
            number(real.distance(), 1),
            real.ranking_words()
        );
        let shares = find(&self.with_severities, COSTS).zip(find(&self.with_severities, LINEAR));
        let Some((costs, severities)) = shares else { return Some(start) };
        Some(format!(
            "{start} Where there are both, costs alone move it by {} points, and severities alone by {}.",
            number(costs.distance(), 1),
            number(severities.distance(), 1)
        ))
    }

    pub(super) fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(real) = find(&self.all, REAL)
            && let Some(Reranking { winners: [before, after], .. }) = &real.across
        {
            let winner = if before == after {
                format!("`{after}` has the best mean under both")
            } else {
                format!("`{before}` has the best mean APFD, and `{after}` the best APFDc")
            };
            lines.push(format!(
                "A single version's APFDc lies up to {} points from its APFD. Over all subjects, \
                 {winner}.",
                number(real.greatest_distance(), 1)
            ));
        }
        lines.push(match self.mixed_versions {
            (0, _) => "No version has faults that differ in severity, so only costs matter.".into(),
            (mixed, all) => format!(
                "Severities matter only where a version's faults differ in them. In the subjects that \
                 have severities, that is so in {mixed} of {}; the means are over them all.",
                counted(all, "version")
            ),
        });
        for (step, scale) in [(LINEAR, "linear"), (EXPONENTIAL, "exponential")] {
            if let Some(contrast) = find(&self.with_severities, step) {
                lines.push(format!(
                    "With severities alone on the {scale} scale, a score moves by {} points on \
                     average; {}.",
                    number(contrast.distance(), 1),
                    contrast.ranking_words()
                ));
            }
        }
        lines
    }

    pub(super) fn tables(&self) -> Vec<Block> {
        let groups = [
            (&self.all, "measures", "all subjects"),
            (
                &self.with_severities,
                "measures-with-severities",
                "the subjects that have severities",
            ),
        ];
        let head = [
            "APFDc with",
            "Mean shift",
            "Mean distance",
            "Greatest distance",
            "Another winner",
            "Pairs that swap",
            "Clear swaps",
            "Mean τ",
        ];
        let mut tables = Vec::new();
        for (contrasts, name, subjects) in groups {
            if !contrasts.is_empty() {
                let caption = format!("From APFD to APFDc, in points, on {subjects}.");
                let grid = Grid::new(1, head, contrasts.iter().map(Contrast::row));
                tables.push(grid.named(name, caption));
            }
        }
        tables.extend(find(&self.all, REAL).map(subjects_table));
        tables.into_iter().map(Block::Table).collect()
    }
}

fn subjects_table(real: &Contrast) -> Table {
    let mut rows = Vec::new();
    for OnSubject { subject, reranking } in &real.by_subject {
        rows.push(vec![
            subject.clone(),
            format!("`{}`", reranking.winners[0]),
            format!("`{}`", reranking.winners[1]),
            number(100.0 * reranking.distance, 2),
            format!("{} of {}", reranking.swapped, reranking.pairs),
            tau_cell(reranking.tau),
        ]);
    }
    let head =
        ["Subject", "Best by APFD", "Best by APFDc", "Mean distance", "Pairs that swap", "τ"];
    let caption = "From APFD to APFDc under both real costs and severities, on each subject.";
    Grid::new(3, head, rows).named("measures-by-subject", caption)
}
