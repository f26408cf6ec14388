//! The laboratory: it runs other projects' tests, to make subjects and to judge selection. Run as
//! `cargo xtask NAME`.

mod commits;
mod faults;
mod measure;
mod remembered;
mod series;
mod syntax;
mod trial;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Measure(measure::Args),
    Commits(commits::Args),
    Faults(faults::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Measure(args) => measure::run(args),
        Task::Commits(args) => commits::run(args),
        Task::Faults(args) => faults::run(args),
    }
}
