//! `go test`. prio lists the packages with `go list`, names them in its order, and reads the results
//! from `-json`, which it turns back into the output that the user asked for.

mod arguments;
mod build;
mod c_files;
mod declarations;
mod error;
mod event;
mod failures;
mod filters;
mod flags;
mod listing;
mod logging;
mod order;
mod output;
mod package;
mod packages;
mod quiet;
mod recipe;
mod run;
mod script;
mod tally;
mod test_log;
mod tokens;
mod traces;
mod unlogged;
mod work_folder;
mod wrappers;

use std::path::Path;

#[cfg(feature = "fuzzing")]
pub(crate) use self::run::read_for_fuzzing;
use crate::{
    Advice, CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner,
    Script, stand_in,
};

const DESCRIPTION: Description = Description {
    name: listing::RUNNER,
    commands: Commands {
        programs: &["go"],
        verb: Some("test"),
        wrappers: &[wrappers::GOTESTSUM],
        ..Commands::DEFAULT
    },
    control: Control::Arguments,
    stand_ins: Some(wrappers::STAND_INS),
    advice: Advice { how_to_trace: Some("each run leaves them"), ..Advice::DEFAULT },
    lock_files: &["go.mod", "go.work"],
    ..Description::DEFAULT
};

pub(crate) struct GoTest;

impl Runner for GoTest {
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
        if wrappers::is_go_test(&request.command) {
            return run::run(request, planner);
        }
        stand_in::run(&DESCRIPTION, request, planner)
    }

    fn may_be_started_by(&self, script: &Script) -> bool {
        (script.starts_a_build() || script.mentions("go")) && Path::new("go.mod").is_file()
    }
}
