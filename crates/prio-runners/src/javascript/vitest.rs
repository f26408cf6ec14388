//! Vitest. The plugin is a reporter, which puts a sequencer of its own into the resolved config.

use crate::runner::Obstacle;
use crate::{Planner, Ran, Request, command};

const PLUGIN: [(&str, &str); 1] = [("vitest-reporter.mjs", include_str!("vitest-reporter.mjs"))];

pub(crate) fn run(request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
    let after_name =
        command::find_runner(&request.command).and_then(|(_, at)| request.command.get(at + 1));
    if after_name.is_some_and(|verb| ["bench", "init", "list"].iter().any(|other| verb == other)) {
        return Err(Obstacle::Steering("this command of Vitest's runs no tests".into()));
    }
    super::run(request, planner, "--reporter", &PLUGIN)
}
