mod args;
mod commits;
mod report;
mod versions;

use anyhow::Result;
use prio_report::verdict::{Unit, Wording};

pub(crate) use self::args::Args;
use crate::subject_args::read_subject;

pub(crate) fn run(args: Args) -> Result<()> {
    let (prices, money) = args.prices.resolve()?;
    let Some(subject) = &args.subject else {
        return commits::assess(&args, prices, &Wording { unit: Unit::Seconds, money });
    };
    let subject = read_subject(subject)?;
    let assessed = versions::assess(&args, &subject, &prices)?;
    let has_costs = subject.releases().iter().any(|release| release.has_costs());
    let unit = if has_costs { Unit::Unknown } else { Unit::TestRuns };
    Ok(report::print(&args, &assessed, &Wording { unit, money })?)
}
