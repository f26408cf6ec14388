//! What each selection and budget misses, and the cost model's verdict on it.

use prio_accounts::{LimitFindings, Miss, Rate, Statement};

use super::figures;
use super::wording::{date, label, table, whole_percent};
use crate::page::Block;
use crate::text::Text;
use crate::verdict::{Stake, Wording};
use crate::words::counted;

const MISSES_SHOWN: usize = 10;

pub(super) fn misses(statement: &Statement) -> Vec<Block> {
    if statement.limits.iter().all(|limit| limit.shadow_runs == 0) {
        return vec![Block::paragraph(
            "No run had `--shadow`, so nothing is known of misses. Give it to the default branch's runs.",
        )];
    }
    let caption = "Measured in the runs under `--shadow`. A red run is missed if every test that \
                   failed would have been left out. The intervals are Wilson's, at 95%.";
    let head = ["Limits", "Runs", "Time left out", "Red runs missed", "Rate", "Failures missed"];
    let tried = Vec::from_iter(statement.limits.iter().filter(|limit| limit.shadow_runs > 0));
    let mut blocks = vec![table(caption, 1, &head, tried.iter().map(|limit| row(limit)).collect())];
    blocks.extend(figures::miss_rates(&tried));
    if !statement.misses.is_empty() {
        let rows = statement.misses.iter().take(MISSES_SHOWN).map(miss_row).collect();
        let head = ["Date", "Commit", "Limits", "Verdict", "First test missed", "Missed"];
        blocks.push(table("The latest failures that would have been left out, and the run's verdict without them.", 5, &head, rows));
    }
    blocks
}

fn row(limit: &LimitFindings) -> Vec<Text> {
    let Rate { count, out_of, interval } = limit.missed_runs;
    let rate = match interval {
        Some([low, high]) => format!(
            "{} ({} to {})",
            whole_percent(count as f64 / out_of as f64),
            whole_percent(low),
            whole_percent(high)
        ),
        None => "no red run".into(),
    };
    vec![
        label(limit).into(),
        limit.shadow_runs.to_string().into(),
        whole_percent(limit.left_out).into(),
        format!("{count} of {out_of}").into(),
        rate.into(),
        format!("{} of {}", limit.missed_failures, limit.failures).into(),
    ]
}

fn miss_row(miss: &Miss) -> Vec<Text> {
    vec![
        Text::name(&date(miss.time)),
        Text::name(&format!("{:.8}", miss.commit.as_deref().unwrap_or("none"))),
        Text::name(&miss.flags),
        if miss.would_be_green { "green" } else { "red" }.into(),
        Text::name(miss.tests.first().map_or("", String::as_str)),
        miss.count.to_string().into(),
    ]
}

pub(super) fn verdicts(statement: &Statement, wording: &Wording) -> Vec<Block> {
    if statement.limits.is_empty() {
        return vec![Block::paragraph(
            "No run had a selection or a budget. `--shadow` tries both, and still runs every test.",
        )];
    }
    let mut blocks = Vec::new();
    for limit in &statement.limits {
        blocks.push(Block::paragraph(verdict(limit, wording)));
    }
    blocks.push(Block::paragraph(
        "These are the verdicts of the 2002 paper's cost model, against running every test. prio's \
         own time and tracing count as costs, and each missed run as one fault. The prices come from \
         `prio.toml` and from flags such as `--fault-cost`.",
    ));
    blocks
}

pub(super) fn verdict(limit: &LimitFindings, wording: &Wording) -> String {
    let runs = if limit.shadow_runs > 0 { limit.shadow_runs } else { limit.applied_runs };
    let start = format!("Over {}, {}", counted(runs, "run"), label(limit));
    let saved = limit.assessment.savings_ignoring_faults();
    if saved <= 0.0 {
        let lost = wording.cost(-saved);
        return format!("{start} loses {lost}, and does not pay even if it misses nothing.");
    }
    let Some(cautious) = limit.cautious_break_even() else {
        return format!(
            "{start} saves {}. No red run under `--shadow` has shown what it misses, and it pays \
             unless that costs more.",
            wording.cost(saved)
        );
    };
    let at_worst = format!(
        "At the top of its interval of misses, it pays while one costs less than {}.",
        wording.cost(cautious)
    );
    if limit.missed_runs.count == 0 {
        return format!("{start} saves {} and misses no run. {at_worst}", wording.cost(saved));
    }
    format!("{start} {}. {at_worst}", wording.sentence(&limit.assessment, Stake::MissedFault))
}
