//! The laboratory: it runs other projects' tests, to make subjects and to judge selection. Run as
//! `cargo xtask NAME`.

mod commits;
mod faults;
mod fixes;
mod measure;
mod remembered;
mod series;
mod syntax;
mod trial;
mod tune;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Measure(measure::Args),
    Commits(commits::Args),
    Faults(faults::Args),
    Fixes(fixes::Args),
    Tune(tune::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Measure(args) => measure::run(args),
        Task::Commits(args) => commits::run(args),
        Task::Faults(args) => faults::run(args),
        Task::Fixes(args) => fixes::run(args),
        Task::Tune(args) => tune::run(args),
    }
}
