//! CTest. It starts tests by their `COST`, so for another order than its own, prio runs it from a
//! folder whose test file takes in the real one and then sets each cost.

mod arguments;
mod error;
mod folder;
mod listing;
mod own_order;
mod presets;
mod query;
mod recipe;
mod results;
mod run;
mod selection;
mod test_entry;
mod test_list;

use std::path::Path;

#[cfg(feature = "fuzzing")]
pub(crate) use self::run::read_for_fuzzing;
use crate::{CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner};

const DESCRIPTION: Description = Description {
    name: listing::RUNNER,
    commands: Commands { programs: &["ctest"], ..Commands::DEFAULT },
    control: Control::Arguments,
    ..Description::DEFAULT
};

pub(crate) struct CTest;

impl Runner for CTest {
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
