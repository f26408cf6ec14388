mod commits;
mod report;
mod versions;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use prio_core::Level;

use crate::names::level_parser;
use crate::output::Format;
use crate::price_args::PriceArgs;
use crate::store_args::StoreArgs;
use crate::subject_args::{SUBJECT_HELP, SubjectArgs, read_subject};
use prio_report::verdict::{Unit, Wording};

/// Say for each version whether a technique pays, and up to what price
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
With no SUBJECT, `selection` estimates from one traced run what it would have saved on this
repository's last commits.

Examples:
  prio assess selection --price 0.002 --currency EUR
  prio assess selection my-subject --technique modified --technique modified-non-core
  prio assess reduction my-subject --runs 5 --fault-cost 1000 --price 0.02 --currency EUR
  prio assess prioritization my-subject --technique fn-addtl --analysis-cost 1 --waiting-cost 10"
)]
pub(crate) struct Args {
    /// Which cost model
    model: Model,

    #[arg(help = SUBJECT_HELP, conflicts_with_all = ["commits", "store", "scope"])]
    subject: Option<PathBuf>,

    /// How many of the repository's last commits to look at, where there is no subject
    #[arg(long, value_name = "N", default_value = "50")]
    commits: NonZeroUsize,

    /// A technique of `prio select`, `reduce` or `score`; repeat it to rank several [default:
    /// modified, ghs or risk]
    #[arg(long, value_name = "NAME")]
    technique: Vec<String>,

    /// How many versions a reduced suite serves (g)
    #[arg(long, value_name = "G", default_value = "3")]
    runs: NonZeroUsize,

    /// The coverage that a reduction keeps
    #[arg(long, default_value_t = Level::Function, value_parser = level_parser())]
    level: Level,

    #[command(flatten)]
    step: SubjectArgs,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    prices: PriceArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Model {
    /// Running the tests that a change reaches, against running all
    Selection,
    /// Discarding tests for good, against keeping all
    Reduction,
    /// Running the best tests first, against a random order
    Prioritization,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (prices, money) = args.prices.resolve()?;
    let Some(subject) = &args.subject else {
        return commits::assess(&args, prices, &Wording { unit: Unit::Seconds, money });
    };
    let subject = read_subject(subject)?;
    let assessed = versions::assess(&args, &subject, &prices)?;
    let has_costs = subject.releases().iter().any(|release| release.has_costs());
    let wording = Wording { unit: if has_costs { Unit::Unknown } else { Unit::TestRuns }, money };
    Ok(report::print(&args, &assessed, &wording)?)
}
