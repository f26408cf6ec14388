//! The page of `prio replay` on one history.

use prio_costmodels::Assessment;
use prio_study::replay::{BudgetScore, Replay, ReplayScore};
use serde_json::Value;

use super::{json, runs, verdicts};
use crate::page::{Block, Page};
use crate::plot::{Axis, Figure, Mark, Panel, Style, Swatch};
use crate::table::Grid;
use crate::verdict::Wording;
use crate::words::{amount, counted, duration, exact_percent, pays};
use crate::{File, Sheet};

/// The replay of one history, ready to be shown.
pub struct ReplayReport<'a> {
    name: &'a str,
    replay: &'a Replay,
    wording: &'a Wording,
}

impl<'a> ReplayReport<'a> {
    /// Of the history called `name`.
    pub fn new(name: &'a str, replay: &'a Replay, wording: &'a Wording) -> Self {
        Self { name, replay, wording }
    }

    /// The sentences that it ends in.
    pub fn verdicts(&self) -> Vec<String> {
        verdicts::all(self.replay, self.wording)
    }

    /// The same after one on the technique that turns a run red soonest.
    pub fn findings(&self) -> Vec<String> {
        [vec![soonest(self.replay)], self.verdicts()].concat()
    }

    /// The fields of its JSON, after the schema.
    pub fn summary(&self) -> Value {
        json::fields(self.replay, &self.verdicts(), self.wording)
    }

    /// Each technique's scores on each red run.
    pub fn sheet(&self) -> Sheet {
        runs::sheet([(self.name, self.replay)].into_iter())
    }

    /// The page with its figure and tables, and `runs.csv`.
    pub fn files(&self) -> Vec<File> {
        let name = self.name;
        let replay = self.replay;
        let runs = scope(replay);
        let page = Page {
            title: format!("Replay of {name}"),
            subtitle: format!("{runs}. Each run was ordered from the runs before it alone.").into(),
            warning: None,
            sections: vec![
                ("What was found", vec![Block::list(self.findings())]),
                ("Running the tests in another order", ordering(replay)),
                ("Running only some of them", budgets(name, replay)),
            ],
        };
        let mut files = page.files();
        files.push(self.sheet().file());
        files
    }
}

pub(super) fn scope(replay: &Replay) -> String {
    format!(
        "{} with {} of tests, of which {} had a failure and {} a new one",
        counted(replay.judged_runs, "run"),
        duration(replay.seconds),
        amount(replay.scored_runs as f64),
        amount(replay.runs_with_new_failures as f64),
    )
}

fn soonest(replay: &Replay) -> String {
    let waits = replay
        .scores
        .iter()
        .filter_map(|it| Some((it.technique.as_str(), it.seconds_to_first_failure?)));
    let usable = waits.clone().filter(|(name, _)| *name != "optimal");
    let Some((best, seconds)) = usable.min_by(|a, b| a.1.total_cmp(&b.1)).or(waits.clone().next())
    else {
        return "No run failed, so there was nothing to find sooner.".into();
    };
    let usual = waits.filter(|&(name, _)| name != best && ["original", "random"].contains(&name));
    let usual: String = usual
        .map(|(name, wait)| format!(" In the `{name}` order it takes {}.", duration(wait)))
        .collect();
    format!(
        "A run turns red soonest under `{best}`: after {} of tests, on average.{usual}",
        duration(seconds)
    )
}

fn skipping_pays(assessment: &Assessment) -> String {
    pays(assessment.verdict(), "a missed failure", |price| format!("{} of tests", duration(price)))
}

fn ordering_pays(assessment: Assessment) -> String {
    pays(assessment.verdict(), "a second's wait", |price| format!("{} s of tests", amount(price)))
}

fn ordering_row(score: &ReplayScore) -> Vec<String> {
    vec![
        format!("`{}`", score.technique),
        score.ordering.map_or_else(|| "is the baseline".into(), ordering_pays),
        score.seconds_to_first_failure.map_or_else(|| "–".into(), duration),
        exact_percent(score.apfdc),
        exact_percent(score.apfdc_one_fault),
        exact_percent(score.apfdc_first_failures),
    ]
}

fn ordering(replay: &Replay) -> Vec<Block> {
    let caption = "Each technique's means over the red runs.";
    let head =
        ["Technique", "Ordering", "First failure after", "APFDc", "One fault", "First failures"];
    vec![
        Block::paragraph(
            "APFDc is the share of a run's test time that is still to come when the average failure \
             shows. The last two columns give it with a run's failures as one fault, and for tests \
             that never failed before. The verdict counts green runs too. It is an upper bound, \
             since it comes true only if someone acts on a failure as soon as it shows.",
        ),
        Block::Table(
            Grid::new(2, head, replay.scores.iter().map(ordering_row)).named("ordering", caption),
        ),
    ]
}

fn budgets(name: &str, replay: &Replay) -> Vec<Block> {
    if replay.runs_with_new_failures == 0 {
        return vec![Block::paragraph("No run had a new failure by which to judge a budget.")];
    }
    let caption = "Each point is one budget. A new failure is that of a test that is not flaky, after \
                   a pass or on its first run; a test that was red already is easy to catch.";
    let figure = Block::figure("budgets", &curves(name, replay), caption);
    [figure].into_iter().chain(replay.scores.iter().map(budget_table)).collect()
}

fn budget_table(score: &ReplayScore) -> Block {
    let head = ["Budget", "Skipping", "Time saved", "Runs caught", "New failures caught"];
    let grid = Grid::new(2, head, score.budgets.iter().map(budget_row));
    let name = &score.technique;
    Block::Table(grid.named(format!("budgets-{name}"), format!("Each budget under `{name}`.")))
}

fn budget_row(score: &BudgetScore) -> Vec<String> {
    let shares = [score.time_saved, score.runs_caught, score.new_failures_caught];
    let words = [score.budget.to_string(), skipping_pays(&score.assessment)];
    words.into_iter().chain(shares.map(exact_percent)).collect()
}

fn curves(name: &str, replay: &Replay) -> Figure {
    let styles = Style::of_techniques(replay.scores.iter().map(|it| it.technique.as_str()));
    let series: Vec<(&ReplayScore, Style)> = replay.scores.iter().zip(styles).collect();
    Figure {
        title: "What a budget would have caught".into(),
        source: format!(
            "{} in {}, of {name}",
            counted(replay.new_failures, "new failure"),
            counted(replay.runs_with_new_failures, "run")
        ),
        legend: series
            .iter()
            .map(|(score, style)| (score.technique.clone(), *style, Swatch::MarkedLine))
            .collect(),
        panels: vec![
            panel("(a) At least one in a run", "Runs caught (%)", &series, |score| {
                score.runs_caught
            }),
            panel("(b) Each new failure", "New failures caught (%)", &series, |score| {
                score.new_failures_caught
            }),
        ],
        columns: 2,
        height: 260.0,
    }
}

/// For each technique, the share that each budget `caught` against the time that it spent.
fn panel(
    title: &str,
    label: &str,
    series: &[(&ReplayScore, Style)],
    caught: fn(&BudgetScore) -> Option<f64>,
) -> Panel {
    let mut marks = Vec::new();
    for &(score, style) in series {
        let mut points = Vec::new();
        for budget in &score.budgets {
            if let Some(saved) = budget.time_saved
                && let Some(caught) = caught(budget)
            {
                points.push((100.0 - saved * 100.0, caught * 100.0));
            }
        }
        let to_the_end = points.iter().copied().chain([(100.0, 100.0)]).collect();
        marks.push(Mark::Line(to_the_end, style));
        marks.push(Mark::Markers(points, style));
    }
    Panel::new(title, Axis::up_to("Test time spent (%)", 100.0), Axis::up_to(label, 100.0), marks)
}
