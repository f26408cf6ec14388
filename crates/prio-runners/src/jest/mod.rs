//! Jest. `plugin.cjs` wraps its sequencer, and `reporter.cjs` joins its reporters.

use crate::node::{Node, Plugin};
use crate::{Obstacle, Planner, Ran, Request, Runner};

const PLUGIN: Plugin = Plugin {
    title: "Jest",
    script: r"/jest(-cli)?/bin/jest\.js$",
    manifest: "..",
    majors: [29, 30],
    files: &[
        ("jest/plugin.cjs", include_str!("plugin.cjs")),
        ("jest/reporter.cjs", include_str!("reporter.cjs")),
        ("jest/worker.cjs", include_str!("worker.cjs")),
    ],
};

pub(crate) struct Jest;

impl Runner for Jest {
    fn name(&self) -> &'static str {
        "jest"
    }

    fn programs(&self) -> &[&str] {
        &["jest"]
    }

    fn junit_file_advice(&self) -> Option<&str> {
        Some("with jest-junit, set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true")
    }

    fn how_to_trace(&self) -> Option<&str> {
        Node.how_to_trace()
    }

    fn node_plugin(&self) -> Option<&Plugin> {
        Some(&PLUGIN)
    }

    fn steer(&self, request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
        Node.steer(request, planner)
    }
}
