//! Vitest. `plugin.cjs` wraps its sequencer, and `reporter.cjs` joins its reporters.

use crate::node::{Node, Plugin};
use crate::{Obstacle, Planner, Ran, Request, Runner};

const PLUGIN: Plugin = Plugin {
    title: "Vitest",
    script: r"/vitest/vitest\.mjs$",
    manifest: ".",
    majors: [2, 5],
    files: &[
        ("vitest/plugin.cjs", include_str!("plugin.cjs")),
        ("vitest/reporter.cjs", include_str!("reporter.cjs")),
        ("vitest/worker.cjs", include_str!("worker.cjs")),
    ],
};

pub(crate) struct Vitest;

impl Runner for Vitest {
    fn name(&self) -> &'static str {
        "vitest"
    }

    fn programs(&self) -> &[&str] {
        &["vitest"]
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
