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
mod wrappers;

use std::path::Path;

#[cfg(feature = "fuzzing")]
pub(crate) use self::run::read_for_fuzzing;
use crate::{
    CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner, Script,
    stand_in,
};

const DESCRIPTION: Description = Description {
    name: listing::RUNNER,
    commands: Commands { programs: &["ctest"], ..Commands::DEFAULT },
    control: Control::Arguments,
    stand_ins: Some(wrappers::STAND_INS),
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
        if wrappers::is_ctest(&request.command) {
            return run::run(request, planner);
        }
        stand_in::run(&DESCRIPTION, request, planner)
    }

    fn may_be_started_by(&self, script: &Script) -> bool {
        script.starts_a_build() && Path::new("CMakeLists.txt").is_file()
    }
}
