//! The second open question: whether a file's earlier faults predict the severity of its next.

use prio_core::FaultReport;
use prio_study::real::{Prediction, forecasts};
use prio_study::stats::ALPHA;
use serde::Serialize;

use super::studied::RealSubject;
use crate::Sheet;
use crate::table::{Grid, Table};
use crate::words::{amount, counted, number, p_cell, p_value, percent};

#[derive(Serialize)]
pub(super) struct Predictions {
    all: Prediction,
    /// The commonest severity, which is likely to be the tracker's default.
    usual_severity: f64,
    usual_share: f64,
    /// With only the faults of other severities, which somebody chose.
    without_usual: Option<Prediction>,
    by_subject: Vec<OnSubject>,
}

#[derive(Serialize)]
struct OnSubject {
    subject: String,
    #[serde(flatten)]
    prediction: Prediction,
}

impl Predictions {
    /// `None` if no fault follows another in its file, or severities never vary.
    pub(super) fn of(subjects: &[&RealSubject], seed: u64) -> Option<Self> {
        let subjects = with_own_reports(subjects);
        let programs: Vec<&[FaultReport]> = subjects.iter().map(|it| &it.reports[..]).collect();
        let all = Prediction::of(&programs, seed)?;
        let (usual_severity, usual_share) = commonest(&programs)?;
        let mut chosen = Vec::new();
        let mut by_subject = Vec::new();
        for subject in subjects {
            let mut reports = subject.reports.clone();
            reports.retain(|report| report.severity() != usual_severity);
            chosen.push(reports);
            if let Some(prediction) = Prediction::of(&[&subject.reports], seed) {
                by_subject.push(OnSubject { subject: subject.name.clone(), prediction });
            }
        }
        let without_usual = Prediction::of(&Vec::from_iter(chosen.iter().map(Vec::as_slice)), seed);
        Some(Self { all, usual_severity, usual_share, without_usual, by_subject })
    }

    /// The answer in the fewest words, with no full stop.
    pub(super) fn answer(&self) -> &'static str {
        let holds_without_usual = self.without_usual.is_some_and(|it| it.p < ALPHA);
        if self.all.p >= ALPHA {
            "There is no sign that a file's earlier faults predict the severity of its next"
        } else if self.all.skill <= 0.0 {
            "A file's faults are more alike in severity than by chance, but too little to forecast by"
        } else if holds_without_usual {
            "A file's earlier faults say something of the severity of its next"
        } else {
            "A file's earlier faults say something of the severity of its next, though not \
             significantly once the commonest severity is left out"
        }
    }

    pub(super) fn finding(&self) -> String {
        format!("{}. Over all reports, {}.", self.answer(), evidence(&self.all))
    }

    pub(super) fn details(&self) -> String {
        let without = match &self.without_usual {
            Some(prediction) => format!("Without them, {}.", evidence(prediction)),
            None => "Without them, there is nothing left to forecast.".into(),
        };
        format!(
            "{} of the reports have the severity {}, which may mean only that nobody changed the \
             tracker's default. {without}",
            percent(self.usual_share),
            amount(self.usual_severity)
        )
    }

    pub(super) fn table(&self) -> Table {
        let mut rows =
            Vec::from_iter(self.by_subject.iter().map(|it| row(&it.subject, &it.prediction)));
        rows.push(row("All", &self.all));
        let label = format!("All, without severity {}", amount(self.usual_severity));
        rows.extend(self.without_usual.iter().map(|it| row(&label, it)));
        let head =
            ["Subject", "Reports", "Forecasts", "Error by file", "Error by program", "Skill", "p"];
        let caption = "Forecasts of severity. An error is the root of the mean square. The p of a \
                       single subject is not corrected for their number.";
        Grid::new(1, head, rows).named("prediction", caption)
    }
}

/// Two series of one program have the same reports, which must count once.
fn with_own_reports<'a>(subjects: &[&'a RealSubject]) -> Vec<&'a RealSubject> {
    let mut distinct: Vec<&RealSubject> = Vec::new();
    for &subject in subjects {
        if !subject.reports.is_empty() && distinct.iter().all(|it| it.reports != subject.reports) {
            distinct.push(subject);
        }
    }
    distinct
}

/// The commonest severity, and its share.
fn commonest(programs: &[&[FaultReport]]) -> Option<(f64, f64)> {
    let mut all: Vec<f64> = programs.iter().copied().flatten().map(FaultReport::severity).collect();
    all.sort_by(f64::total_cmp);
    let most = all.chunk_by(|a, b| a == b).max_by_key(|equal| equal.len())?;
    Some((most[0], most.len() as f64 / all.len() as f64))
}

fn evidence(prediction: &Prediction) -> String {
    format!(
        "a forecast by file has {} {} squared error than the program's running mean ({}, {})",
        percent(prediction.skill.abs()),
        if prediction.skill > 0.0 { "less" } else { "more" },
        counted(prediction.forecast, "forecast"),
        p_value(prediction.p)
    )
}

fn row(label: &str, prediction: &Prediction) -> Vec<String> {
    vec![
        label.into(),
        prediction.reported.to_string(),
        prediction.forecast.to_string(),
        number(prediction.error_by_file, 2),
        number(prediction.error_by_program, 2),
        percent(prediction.skill),
        p_cell(prediction.p),
    ]
}

/// Every forecast, if any subject has reports.
pub(super) fn sheet(subjects: &[&RealSubject]) -> Option<Sheet> {
    let subjects = with_own_reports(subjects);
    if subjects.is_empty() {
        return None;
    }
    let mut rows = Vec::new();
    for subject in subjects {
        for it in forecasts(&subject.reports) {
            let mut row = vec![subject.name.clone(), it.fault.into()];
            row.extend([it.severity, it.by_file, it.by_program].map(|value| value.to_string()));
            rows.push(row);
        }
    }
    let header = ["subject", "fault", "severity", "by_file", "by_program"];
    Some(Sheet::new("forecasts", &header, rows.into_iter()))
}
