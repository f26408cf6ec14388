//! The project's tests, checks and benchmarks, run as `cargo xtask NAME`.

mod bench;
mod interfaces;
mod matrix;
mod overhead;
mod test;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Test(test::Args),
    Matrix(matrix::Args),
    Interfaces(interfaces::Args),
    Bench(bench::Args),
    Overhead(overhead::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test(args) => test::run(args),
        Task::Matrix(args) => matrix::run(args),
        Task::Interfaces(args) => interfaces::run(args),
        Task::Bench(args) => bench::run(args),
        Task::Overhead(args) => overhead::run(args),
    }
}
