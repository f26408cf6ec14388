use std::path::PathBuf;

/// Measure costs, coverage, changes and seeded faults on the releases of a pytest project
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cargo xtask measure marshmallow 4.3.0 4.3.1 4.4.0 --with tzdata

It runs the package's own code. After an interruption, the same command goes on where it stopped.")]
pub struct Args {
    /// The package's name on PyPI. Its source packages must hold its tests
    pub(super) package: String,
    /// Two or more of its releases, oldest first
    #[arg(value_name = "VERSION", num_args = 2.., required = true)]
    pub(super) versions: Vec<String>,
    /// Something else that the tests need, beyond the package's extra or group for tests
    #[arg(long, value_name = "REQUIREMENT")]
    pub(super) with: Vec<String>,
    /// The folder for the series, which must not exist [default: target/measure/PACKAGE/series]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// How many runs a test's cost is the median of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) repeats: u16,
    /// The most faults to seed in one release
    #[arg(long, default_value_t = 12)]
    pub(super) faults: usize,
    /// Chooses the faults and the suites
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,
    /// The Python to measure with, 3.11 or newer
    #[arg(long, default_value = "python3")]
    pub(super) python: String,
    /// Arguments for pytest, such as the folder of the tests
    #[arg(last = true, value_name = "PYTEST_ARGS")]
    pub(super) pytest: Vec<String>,
}
