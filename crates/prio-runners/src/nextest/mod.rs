//! cargo-nextest. prio lists the tests first, gives the order as priorities in a tool config, and
//! reads the results from nextest's JUnit report.

mod arguments;
mod artifacts;
mod build;
mod dep_info;
mod environment;
mod error;
mod filters;
mod flags;
mod instrument;
mod listing;
mod profiles;
mod recipe;
mod results;
mod run;
mod tool_config;
mod traces;
mod user_config;
mod workspace;

use std::path::Path;

#[cfg(feature = "fuzzing")]
pub(crate) use self::run::read_for_fuzzing;
use crate::{
    Advice, CannotControl, Control, Coverage, Description, Planner, Ran, Recipe, Replaceable,
    Request, Runner,
};

const DESCRIPTION: Description = Description {
    name: listing::RUNNER,
    commands: arguments::COMMANDS,
    control: Control::Arguments,
    coverage: Coverage::Lines,
    advice: Advice {
        how_to_trace: Some("`prio run --coverage` leaves traces"),
        replaces: Some(Replaceable {
            matches: is_cargo_test,
            message: "`cargo test` ran unchanged; with `cargo nextest run`, prio would order, \
                      select, shard and record its tests",
        }),
        ..Advice::DEFAULT
    },
    ..Description::DEFAULT
};

fn is_cargo_test(words: &[&str]) -> bool {
    let ["cargo", arguments @ ..] = words else { return false };
    let verb = arguments.iter().find(|word| !word.starts_with(['+', '-']));
    matches!(verb, Some(&("test" | "t")))
}

pub(crate) struct Nextest;

impl Runner for Nextest {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn recipe(&self, folder: &Path) -> Option<Recipe> {
        recipe::of(folder)
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        run::run(request, planner)
    }
}
