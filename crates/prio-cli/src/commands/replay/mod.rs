mod source;
mod text;

use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_console::failure::bad_input;
use prio_console::names::contender_parser;
use prio_console::out_dir;
use prio_console::output::{self, Format};
use prio_core::History;
use prio_report::verdict::{Unit, Wording};
use prio_report::{File, HistoriesReport, ReplayReport};
use prio_study::replay::{Options, Replay, replay};
use prio_techniques::{Budget, Contender};

use crate::price_args::PriceArgs;
use crate::store_args::StoreArgs;

/// Show what each technique would have saved on past runs
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Each run is ordered from the runs before it alone. With no HISTORY it replays this repository's store,
with the changes of its commits and the severities of prio.toml.

Examples:
  prio replay --out replay
  prio replay history.csv --technique risk --budget 10m --fault-cost 3600
  prio replay history.csv --changes changes.csv
  prio replay api.csv web.csv cli.csv --out all"
)]
pub(crate) struct Args {
    /// A CSV file with the columns build, test, duration and outcome, or a folder with history.csv
    /// and perhaps changes.csv. Several are compared
    #[arg(value_name = "HISTORY", conflicts_with_all = ["store", "scope"])]
    histories: Vec<PathBuf>,

    /// A CSV file with the columns build and path: what each build changed. Give one for each HISTORY
    #[arg(long, value_name = "FILE", requires = "histories")]
    changes: Vec<PathBuf>,

    /// A technique to replay; may be repeated [default: all that need no coverage]
    #[arg(long, value_name = "NAME", value_parser = contender_parser())]
    technique: Vec<Contender<'static>>,

    /// A budget to try; may be repeated [default: 5%, and 10% to 90%]
    #[arg(long)]
    budget: Vec<Budget>,

    /// The seed for the shuffles that `random`'s budgets cut
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Write a page with the curves, LaTeX tables and runs.csv into this folder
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
    let histories = match args.histories.as_slice() {
        [] => vec![source::store(&args.store)?],
        paths => source::files(paths, &args.changes)?,
    };
    let contenders = contenders(&args, &histories)?;
    let mut options = Options::default();
    options.seed = args.seed;
    options.prices = prices;
    if !args.budget.is_empty() {
        options.budgets.clone_from(&args.budget);
    }
    let mut replays = Vec::new();
    for (name, history) in histories {
        replays.push((name, replay(&history, &contenders, &options)?));
    }
    let wording = Wording { unit: Unit::Seconds, money };
    match replays.as_slice() {
        [(name, replayed)] => show_one(&args, name, replayed, &wording),
        several => show_several(&args, several, &wording),
    }
}

fn contenders(args: &Args, histories: &[(String, History)]) -> Result<Vec<Contender<'static>>> {
    if args.technique.is_empty() {
        return Ok(Contender::all().filter(Contender::needs_only_a_history).collect());
    }
    for contender in &args.technique {
        if !histories.iter().all(|(_, history)| contender.can_replay(history)) {
            return Err(bad_input(format_args!(
                "`{}` needs coverage, or changes and names, and the history has none",
                contender.name()
            )));
        }
    }
    Ok(args.technique.clone())
}

fn show_one(args: &Args, name: &str, replayed: &Replay, wording: &Wording) -> Result<()> {
    let report = ReplayReport::new(name, replayed, wording);
    if let Some(out) = &args.out {
        write_page(out, report.files())?;
    }
    if args.format.json {
        return Ok(output::json(&report.summary())?);
    }
    Ok(text::print(replayed, &report.verdicts())?)
}

fn show_several(args: &Args, replays: &[(String, Replay)], wording: &Wording) -> Result<()> {
    let comparison = HistoriesReport::new(replays);
    if let Some(out) = &args.out {
        for (name, replayed) in replays {
            let files = ReplayReport::new(name, replayed, wording).files();
            out_dir::write(&out.join(name), files)?;
        }
        write_page(out, comparison.files())?;
    }
    if !args.format.json {
        return Ok(output::comparison(&comparison.tables(), &comparison.findings())?);
    }
    let mut histories = Vec::new();
    for (name, replayed) in replays {
        let mut fields = ReplayReport::new(name, replayed, wording).summary();
        fields["history"] = name.as_str().into();
        histories.push(fields);
    }
    Ok(output::json(&serde_json::json!({
        "findings": comparison.findings(),
        "comparison": comparison.comparison(),
        "histories": histories,
    }))?)
}

fn write_page(out: &Path, files: Vec<File>) -> Result<()> {
    out_dir::write(out, files)?;
    output::say(format_args!("wrote {}", out.join("report.html").display()));
    Ok(())
}
