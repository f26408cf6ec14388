//! The project's chores but the study, run as `cargo xtask NAME`.

mod bench;
mod commits;
mod faults;
mod interfaces;
mod matrix;
mod measure;
mod median;
mod overhead;
mod syntax;
mod test;
mod trial;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Test(test::Args),
    Matrix(matrix::Args),
    Interfaces(interfaces::Args),
    Measure(measure::Args),
    Bench(bench::Args),
    Commits(commits::Args),
    Faults(faults::Args),
    Overhead(overhead::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test(args) => test::run(args),
        Task::Matrix(args) => matrix::run(args),
        Task::Interfaces(args) => interfaces::run(args),
        Task::Measure(args) => measure::run(args),
        Task::Bench(args) => bench::run(args),
        Task::Commits(args) => commits::run(args),
        Task::Faults(args) => faults::run(args),
        Task::Overhead(args) => overhead::run(args),
    }
}
