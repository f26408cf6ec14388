//! Selection on this repository's last commits.

use anyhow::Result;
use prio_accounts::USUAL_TRACING;
use prio_core::{Costs, Faults, Matrix, Subset};
use prio_costmodels::{Assessment, Price, Prices, selection};
use prio_report::verdict::{Figures, Wording};
use prio_session::{Estimate, EstimatedCommit};
use prio_techniques::{about_seconds, counted};
use serde::Serialize;
use serde_json::json;

use super::args::{Args, Model};
use crate::failure::bad_input;
use crate::output;

const CAUSES_SHOWN: usize = 8;
const SUBJECT_LENGTH: usize = 50;

#[derive(Serialize)]
struct Row<'a> {
    commit: &'a str,
    subject: &'a str,
    tests: usize,
    seconds: f64,
    /// Of the whole suite's time.
    share: f64,
    /// The same under `--select=direct`.
    direct_share: f64,
    keeps_all_because: Vec<String>,
    #[serde(flatten)]
    figures: Figures,
    #[serde(skip)]
    assessment: Assessment,
}

#[derive(Serialize)]
struct RankedCause {
    cause: String,
    /// In all the commits.
    seconds: f64,
    /// Of the time that they take without selection.
    share: f64,
    remedy: String,
}

pub(super) fn assess(args: &Args, prices: Prices, wording: &Wording) -> Result<()> {
    if args.model != Model::Selection || !args.technique.is_empty() {
        return Err(bad_input(
            "name a subject; without one, only `selection` by traces can be assessed",
        ));
    }
    let opened = args.store.open()?;
    let estimate = opened.ask(|suite| prio_session::estimate(suite, args.commits.get()))?;
    let mut rows = Vec::new();
    for commit in &estimate.commits {
        rows.push(row(&estimate, commit, prices, wording)?);
    }
    let total: Assessment = rows.iter().map(|row| row.assessment).sum();
    let share = rows.iter().map(|row| row.share).sum::<f64>() / rows.len() as f64;
    let direct_share = rows.iter().map(|row| row.direct_share).sum::<f64>() / rows.len() as f64;
    let verdict = verdict(&total, rows.len(), wording);
    if args.format.json {
        let ranking = [json!({ "technique": "modified", "share": share, "verdict": verdict })];
        let page = json!({
            "causes": ranked_causes(&estimate),
            "commits": rows,
            "cost_of_tracing": estimate.cost_of_tracing,
            "direct_share": direct_share,
            "own_seconds": estimate.own_seconds,
            "total": wording.figures(&total),
            "ranking": ranking,
        });
        return Ok(output::json(&page)?);
    }
    output::table(
        &["commit", ">tests", ">test time", ">direct", "subject"],
        rows.iter().map(cells),
    )?;
    output::lines([String::new()])?;
    output::table(
        &[">test time", "cause of keeping tests", "remedy"],
        ranked_causes(&estimate)
            .into_iter()
            .take(CAUSES_SHOWN)
            .map(|it| vec![percent(it.share), it.cause, it.remedy]),
    )?;
    let mut lines = explanation(&estimate, share, direct_share);
    lines.push(verdict);
    Ok(output::lines(lines)?)
}

fn cells(row: &Row<'_>) -> Vec<String> {
    let subject = row.subject.chars().take(SUBJECT_LENGTH).collect();
    vec![
        format!("{:.8}", row.commit),
        row.tests.to_string(),
        percent(row.share),
        percent(row.direct_share),
        subject,
    ]
}

fn ranked_causes(estimate: &Estimate) -> Vec<RankedCause> {
    let whole = estimate.costs.iter().sum::<f64>() * estimate.commits.len() as f64;
    let mut ranked = Vec::new();
    for (cause, seconds) in &estimate.causes {
        ranked.push(RankedCause {
            cause: cause.to_string(),
            seconds: *seconds,
            share: seconds / whole.max(f64::MIN_POSITIVE),
            remedy: cause.remedy(),
        });
    }
    ranked
}

/// The lines between the tables and the verdict.
fn explanation(estimate: &Estimate, share: f64, direct_share: f64) -> Vec<String> {
    let mut lines = vec![String::new()];
    if estimate.untraced > 0 {
        let tests = counted(estimate.untraced, "test");
        lines.push(format!("Always selected, for want of a trace of a pass: {tests}."));
    }
    lines.push(format!(
        "On average {} of the suite's {} would have run, and {} under `--select=direct`. This is an estimate from today's traces and costs.",
        percent(share),
        about_seconds(estimate.costs.iter().sum()),
        percent(direct_share),
    ));
    let own = about_seconds(estimate.own_seconds);
    lines.push(match estimate.cost_of_tracing {
        Some(cost) => {
            format!("prio's own time counts, as measured: {own} a run, and {} for tracing.", percent(cost))
        }
        None => format!(
            "prio's own time counts: {own} a run as measured, and an assumed {} for tracing. To measure that, run the whole suite once with `--no-trace`.",
            percent(USUAL_TRACING)
        ),
    });
    lines
}

/// `sum` would give -0 for no tests.
fn seconds_of(tests: &Subset, costs: &Costs) -> f64 {
    tests.kept().iter().fold(0.0, |sum, &test| sum + costs[test])
}

fn row<'a>(
    estimate: &Estimate,
    commit: &'a EstimatedCommit,
    mut prices: Prices,
    wording: &Wording,
) -> Result<Row<'a>> {
    let costs = &estimate.costs;
    let kept = commit.selected.kept();
    let whole = costs.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let seconds = seconds_of(&commit.selected, costs);
    prices.fixed_selection = Price::new(prices.fixed_selection.get() + estimate.own_seconds)?;
    let tracing = estimate.cost_of_tracing.unwrap_or(USUAL_TRACING) * seconds;
    prices.fixed_analysis = Price::new(prices.fixed_analysis.get() + tracing)?;
    let no_faults = Faults::equally_severe(Matrix::from_rows(0, costs.iter().map(|_| []))?);
    let assessment = selection(costs, &no_faults, &commit.selected, &prices);
    Ok(Row {
        commit: &commit.commit.id,
        subject: &commit.commit.subject,
        tests: kept.len(),
        seconds,
        share: seconds / whole,
        direct_share: seconds_of(&commit.direct, costs) / whole,
        keeps_all_because: commit.keeps_all.iter().map(ToString::to_string).collect(),
        figures: wording.figures(&assessment),
        assessment,
    })
}

/// No fault is known here, so the break-even is that of one missed fault in all these commits.
fn verdict(total: &Assessment, commits: usize, wording: &Wording) -> String {
    let over = format!("Over {}, selection", counted(commits, "commit"));
    match total.savings() {
        saved if saved > 0.0 => format!(
            "{over} saves {}. It pays unless the faults that it misses in that time cost more.",
            wording.cost(saved)
        ),
        saved => format!(
            "{over} loses {}, and does not pay even if it misses no fault.",
            wording.cost(-saved)
        ),
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
