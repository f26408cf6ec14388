//! The flags that `order` and `run` share.

use prio_plan::Options;
use prio_techniques::{Budget, RISK, Shard, Share, TECHNIQUES, Technique, technique};

use crate::names::one_of;

#[derive(clap::Args)]
pub(crate) struct PlanArgs {
    /// How to order the tests
    #[arg(long, value_name = "NAME", default_value = RISK.name(),
        value_parser = one_of(TECHNIQUES.iter().map(|it| it.name()), technique))]
    pub(crate) technique: &'static dyn Technique,

    /// The seed for the techniques that draw, such as `random`
    #[arg(long, default_value_t = 0)]
    pub(crate) seed: u64,

    /// Keep only what fits: a time (90s, 10m), a share of the suite (20%) or a cost
    #[arg(long, allow_hyphen_values = true)]
    pub(crate) budget: Option<Budget>,

    /// Take the budget that, by past runs, should catch this share of the runs with a new failure,
    /// such as 95%
    #[arg(long, value_name = "SHARE", conflicts_with = "budget")]
    pub(crate) catch: Option<Share>,

    /// Keep only part I of N parts that cost about the same
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,

    /// Where the change starts that guides the order; a selection also keeps what it reaches
    /// [default: the merge base with the default branch]
    #[arg(long, value_name = "REV")]
    pub(crate) since: Option<String>,
}

impl PlanArgs {
    pub(crate) fn options(&self) -> Options<'static> {
        let Self { technique, seed, budget, catch, shard, since: _ } = *self;
        Options { technique, seed, budget, catch, shard, ..Options::default() }
    }
}
