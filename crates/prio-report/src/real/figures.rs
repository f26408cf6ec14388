//! The figures of the study of real faults.

use prio_study::real::Measure;

use super::studied::{RealSubject, with_severities};
use super::waits::Waits;
use crate::contest::Verdict;
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Style, Swatch};

/// Each technique's wait, and the ratio of the featured one's to it, of those that every subject allows.
pub(super) fn waits(waits: &Waits) -> Block {
    let contest = &waits.contest;
    let mut names: Vec<&str> = contest.best_first().into_iter().map(|(name, _)| name).collect();
    names.retain(|name| contest.board.is_complete(name));
    let figure = Figure {
        title: "How long each technique waits for a real fault".into(),
        source: format!("Means and 95% intervals over {}, with measured costs.", contest.units()),
        legend: contest.legend(),
        panels: vec![contest.waits_panel("(a) The wait", &names), ratios(waits, &names)],
        columns: 2,
        height: (20.0 * names.len() as f64).max(120.0),
    };
    let caption = format!(
        "In (a) a shorter bar is better. In (b), `{}` waits less than the rival to the left of 1.",
        contest.featured()
    );
    Block::figure("waits", &figure, caption)
}

fn ratios(waits: &Waits, names: &[&str]) -> Panel {
    // With few subjects an interval may be long enough to squeeze all else into a corner.
    const FARTHEST: f64 = 3.0;
    let rows = Axis::rows(&vec![""; names.len()]);
    let mut marks = vec![Mark::Guides(vec![[(1.0, rows.range().0), (1.0, rows.range().1)]])];
    let mut ends = vec![0.0, 1.0];
    for (row, name) in (0..).map(f64::from).zip(names) {
        let Some(duel) = waits.rivals.iter().find(|it| it.lead.rival == *name) else { continue };
        let Some(ratio) = duel.ratio else { continue };
        let interval = ratio.interval.unwrap_or([ratio.ratio; 2]);
        let style = Verdict::of(&duel.lead).style();
        ends.extend([ratio.ratio, interval[1].min(FARTHEST)]);
        marks.push(Mark::Segments(vec![interval.map(|end| (end, row))], style));
        marks.push(Mark::Markers(vec![(ratio.ratio, row)], style));
    }
    let title = format!("(b) The wait of {} over the rival's", waits.contest.featured());
    Panel::new(&title, Axis::around("Ratio of mean waits", ends), rows, marks)
}

/// Each technique on each subject, by APFD and by APFDc.
pub(super) fn measures(subjects: &[&RealSubject]) -> Block {
    let mut panels = vec![scatter("(a) Costs alone", subjects, Measure::COSTS)];
    let severe = with_severities(subjects);
    if !severe.is_empty() {
        panels.push(scatter("(b) Severities alone, linear", &severe, Measure::SEVERITIES));
    }
    let figure = Figure {
        title: "APFDc against APFD".into(),
        source: String::new(),
        legend: vec![(
            "one technique on one subject".into(),
            Style::nth(0).hollow(),
            Swatch::Marker,
        )],
        panels,
        columns: 2,
        height: 280.0,
    };
    Block::figure("measures", &figure, "On the thin line the two are equal.")
}

fn scatter(title: &str, subjects: &[&RealSubject], measure: Measure) -> Panel {
    let mut points = Vec::new();
    for subject in subjects {
        for (technique, apfd) in subject.scores.board(Measure::APFD).means() {
            if let Some(apfdc) = subject.scores.board(measure).mean(technique) {
                points.push((100.0 * apfd, 100.0 * apfdc));
            }
        }
    }
    let marks = [
        Mark::Guides(vec![[(0.0, 0.0), (100.0, 100.0)]]),
        Mark::Markers(points, Style::nth(0).hollow()),
    ];
    Panel::new(title, Axis::up_to("APFD (%)", 100.0), Axis::up_to("APFDc (%)", 100.0), marks)
}
