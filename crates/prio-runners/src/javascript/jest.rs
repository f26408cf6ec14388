//! Jest. The plugin is a test sequencer, which also joins the user's reporters.

use crate::runner::Obstacle;
use crate::{Planner, Ran, Request};

const PLUGIN: [(&str, &str); 2] = [
    ("jest-sequencer.mjs", include_str!("jest-sequencer.mjs")),
    ("jest-reporter.cjs", include_str!("jest-reporter.cjs")),
];

pub(crate) fn run(request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
    let own = ["--testSequencer", "--test-sequencer"];
    let mut words = request.command.iter().filter_map(|word| word.to_str()?.split('=').next());
    if let Some(flag) = words.find(|word| own.contains(word)) {
        return Err(Obstacle::Steering(format!("the command has its own {flag}")));
    }
    super::run(request, planner, "--testSequencer", &PLUGIN)
}
