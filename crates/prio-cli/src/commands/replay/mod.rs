mod json;
mod text;

use std::path::PathBuf;

use anyhow::Result;
use prio_core::History;
use prio_study::replay::{BudgetScore, ENOUGH_SCORED_RUNS, Options, Replay, ReplayScore, replay};
use prio_techniques::{Budget, Contender, RISK};

use crate::failure::{bad_input, explain_format};
use crate::names::contender_parser;
use crate::out_dir;
use crate::output::{self, Format};
use crate::price_args::PriceArgs;
use crate::store_args::{StoreArgs, explain};
use crate::verdict::{Stake, Unit, Wording};

/// The verdict is on the smallest budget that caught a new failure in this share of the runs.
const SAFE_SHARE: f64 = 0.95;
/// It takes 1 / (1 - `SAFE_SHARE`) runs with a new failure to tell whether a budget does.
const ENOUGH_NEW_FAILURES: usize = 20;

/// Show what each technique would have saved on past runs
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Each run is ordered from the runs before it alone. With no HISTORY it replays this repository's store.

Examples:
  prio replay --out replay
  prio replay history.csv --technique risk --budget 10m --fault-cost 3600"
)]
pub(crate) struct Args {
    /// A CSV file with the columns build, test, duration and outcome
    #[arg(conflicts_with_all = ["store", "scope"])]
    history: Option<PathBuf>,

    /// A technique to replay; may be repeated [default: all that need no coverage]
    #[arg(long, value_name = "NAME", value_parser = contender_parser())]
    technique: Vec<Contender<'static>>,

    /// A budget to try; may be repeated [default: 5%, and 10% to 90%]
    #[arg(long)]
    budget: Vec<Budget>,

    /// The seed for the shuffles that `random`'s budgets cut
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Write a page with the curves into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    prices: PriceArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (prices, money) = args.prices.resolve()?;
    let (name, history) = read(&args)?;
    let mut options = Options::default();
    (options.seed, options.prices) = (args.seed, prices);
    if !args.budget.is_empty() {
        options.budgets.clone_from(&args.budget);
    }
    let contenders = match args.technique.as_slice() {
        [] => Contender::all().filter(Contender::needs_only_a_history).collect(),
        asked => asked.to_vec(),
    };
    if let Some(unfit) = contenders.iter().find(|contender| !contender.needs_only_a_history()) {
        return Err(bad_input(format_args!(
            "`{}` needs coverage, and a history has none",
            unfit.name()
        )));
    }
    let replayed = replay(&history, &contenders, &options)?;
    let wording = Wording { unit: Unit::Seconds, money };
    let verdicts = verdicts(&replayed, &wording);
    if let Some(out) = &args.out {
        out_dir::write(out, prio_report::replay_files(&name, &replayed, &verdicts))?;
        output::say(format_args!("wrote {}", out.join("report.html").display()));
    }
    if args.format.json {
        return Ok(json::print(&replayed, &verdicts, &wording)?);
    }
    Ok(text::print(&replayed, &verdicts)?)
}

fn read(args: &Args) -> Result<(String, History)> {
    if let Some(path) = &args.history {
        let history = prio_formats::read_history(path).map_err(explain_format)?.warn(output::warn);
        return Ok((path.file_stem().unwrap_or_default().to_string_lossy().into(), history));
    }
    let opened = args.store.open()?;
    let history = opened.store.history(&opened.scope).map_err(explain)?;
    if history.runs.is_empty() {
        return Err(bad_input(opened.nothing_recorded()));
    }
    Ok((opened.repo.root().file_name().unwrap_or_default().to_string_lossy().into(), history))
}

/// The technique that the verdicts are about: the one that `prio run` uses, or else the best of those
/// that could be used.
fn featured(replay: &Replay) -> Option<&ReplayScore> {
    let usable = replay
        .scores
        .iter()
        .filter(|it| it.ordering.is_some() && it.technique != Contender::Optimal.name());
    let merit = |score: &ReplayScore| {
        if score.technique == RISK.name() { 2.0 } else { score.apfdc.unwrap_or(0.0) }
    };
    usable.max_by(|a, b| merit(a).total_cmp(&merit(b)))
}

fn verdicts(replay: &Replay, wording: &Wording) -> Vec<String> {
    let (judged, red, new) =
        (replay.judged_runs, replay.scored_runs, replay.runs_with_new_failures);
    let mut verdicts = Vec::new();
    if red < ENOUGH_SCORED_RUNS {
        verdicts.push(format!(
            "There are too few failures to tell the techniques apart: it takes about {ENOUGH_SCORED_RUNS} red runs, and this history has {red}."
        ));
    }
    if new < ENOUGH_NEW_FAILURES {
        verdicts.push(format!(
            "There are too few new failures to tell whether a budget is safe: it takes {ENOUGH_NEW_FAILURES} runs with one, and this history has {new}."
        ));
    }
    let Some(score) = featured(replay).filter(|_| red > 0) else { return verdicts };
    let name = &score.technique;
    verdicts.extend(score.ordering.map(|ordering| {
        format!(
            "Ordering: over all {judged} runs and against a random order, `{name}` {}.",
            wording.sentence(&ordering, Stake::Waiting)
        )
    }));
    let saved = |a: &&BudgetScore, b: &&BudgetScore| {
        a.time_saved.unwrap_or(0.0).total_cmp(&b.time_saved.unwrap_or(0.0))
    };
    let safe = score.budgets.iter().filter(|it| it.runs_caught >= Some(SAFE_SHARE)).max_by(saved);
    verdicts.extend(safe.or(score.budgets.iter().min_by(saved)).filter(|_| new > 0).map(|it| {
        let (budget, missed) = (it.budget, it.assessment.missed_faults());
        let sentence = wording.sentence(&it.assessment, Stake::MissedFault);
        format!("Skipping: `{name}` with a budget of {budget} misses the new failures of {missed} of {new} runs. Over all {judged} runs it {sentence}.")
    }));
    verdicts
}
