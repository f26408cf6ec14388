//! The test runner adapters behind the prio command. Not a stable interface.
//!
//! [`run`] starts the user's own command. Each runner process that it starts is a suite of its
//! own. Once that has listed its tests, a [`Planner`] turns the listing into a schedule; the runner
//! follows it, and what it reported comes back as a [`SuiteRun`]. The runner keeps its stdout, its
//! exit code and its configuration.

mod command;
mod ctest;
mod description;
mod ending;
mod error;
mod go_test;
mod gradle;
mod inputs;
mod interrupts;
mod jest;
mod jvm;
mod lookup;
mod make;
mod maven;
mod members;
mod mocha;
mod nextest;
mod node;
mod observer;
mod other;
mod paths;
mod planner;
mod playwright;
mod preserved;
mod process;
mod protocol;
mod pytest;
mod ran;
mod recipe;
mod reports;
mod request;
mod run;
mod runner;
mod scratch;
mod script;
mod stand_in;
mod users_cache;
mod users_reports;
mod vitest;
mod warning;

pub use command::Commands;
pub use description::{Advice, Control, Coverage, Description, Replaceable};
pub use error::{CannotControl, Error};
pub use lookup::{detect, named, names_a_runner, of_scope};
pub use paths::{path_from, resolve};
pub use planner::Planner;
pub use process::run_unchanged;
pub use ran::{Ran, SuiteRun, Traced, UnownedFailure};
pub use recipe::{
    Check, Downloads, Recipe, ToolCache, Toolchain, broken_manifests, plain_names_in, read_yaml,
};
pub use reports::{BadGlob, check_glob};
pub use request::{Request, Tracing};
pub use run::run;
pub use runner::Runner;
pub use script::Script;
pub use stand_in::{StandIns, act_as_stand_in};
pub use warning::Warning;

/// Every runner. The last takes the commands that no other knows.
pub const RUNNERS: &[&dyn Runner] = &[
    &pytest::Pytest,
    &nextest::Nextest,
    &vitest::VITEST,
    &jest::JEST,
    &playwright::PLAYWRIGHT,
    &mocha::MOCHA,
    &go_test::GoTest,
    &ctest::CTest,
    &maven::Maven,
    &gradle::Gradle,
    &node::Node,
    &other::Other,
];

/// Reads three files as if a process of the runner called `name` had left them.
#[cfg(feature = "fuzzing")]
pub fn read_for_fuzzing(name: &[u8], files: [&[u8]; 3]) -> Option<SuiteRun> {
    match name {
        b"nextest" => nextest::read_for_fuzzing(files),
        b"go-test" => go_test::read_for_fuzzing(files),
        b"ctest" => ctest::read_for_fuzzing(files),
        _ => protocol::read_sample(files),
    }
}
