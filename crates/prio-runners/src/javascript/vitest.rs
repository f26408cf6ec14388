//! Vitest. The plugin is a reporter, which puts a sequencer of its own into the resolved config.

use crate::runner::Obstacle;
use crate::{Planner, Ran, Request};

const PLUGIN: [(&str, &str); 1] = [("vitest-reporter.mjs", include_str!("vitest-reporter.mjs"))];

pub(crate) fn run(request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
    super::run(request, planner, "--reporter", &PLUGIN)
}
