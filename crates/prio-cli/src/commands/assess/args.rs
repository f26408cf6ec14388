//! The flags of `prio assess`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use prio_console::names::level_parser;
use prio_console::output::Format;
use prio_core::Level;

use crate::price_args::PriceArgs;
use crate::store_args::StoreArgs;
use crate::subject_args::{SUBJECT_HELP, SubjectArgs};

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
    pub(super) model: Model,

    #[arg(help = SUBJECT_HELP, conflicts_with_all = ["commits", "store", "scope"])]
    pub(super) subject: Option<PathBuf>,

    /// How many of the repository's last commits to look at, where there is no subject
    #[arg(long, value_name = "N", default_value = "50")]
    pub(super) commits: NonZeroUsize,

    /// A technique of `prio select`, `reduce` or `score`; repeat it to rank several [default:
    /// modified, ghs or risk]
    #[arg(long, value_name = "NAME")]
    pub(super) technique: Vec<String>,

    /// How many versions a reduced suite serves (g)
    #[arg(long, value_name = "G", default_value = "3")]
    pub(super) runs: NonZeroUsize,

    /// The coverage that a reduction keeps
    #[arg(long, default_value_t = Level::Function, value_parser = level_parser())]
    pub(super) level: Level,

    #[command(flatten)]
    pub(super) step: SubjectArgs,
    #[command(flatten)]
    pub(super) store: StoreArgs,
    #[command(flatten)]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) prices: PriceArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Model {
    /// Running the tests that a change reaches, against running all
    Selection,
    /// Discarding tests for good, against keeping all
    Reduction,
    /// Running the best tests first, against a random order
    Prioritization,
}
