//! Playwright Test. `reporter.cjs` joins its reporters, and there leaves tests out before they run.

use crate::node::{Node, Plugin};
use crate::{Obstacle, Planner, Ran, Request, Runner};

const PLUGIN: Plugin = Plugin {
    title: "Playwright",
    script: r"/(@playwright/test|playwright)/cli\.js$",
    manifest: ".",
    majors: [1, 1],
    files: &[
        ("playwright/plugin.cjs", include_str!("plugin.cjs")),
        ("playwright/reporter.cjs", include_str!("reporter.cjs")),
    ],
};

pub(crate) struct Playwright;

impl Runner for Playwright {
    fn name(&self) -> &'static str {
        "playwright"
    }

    fn programs(&self) -> &[&str] {
        &["playwright"]
    }

    fn node_plugin(&self) -> Option<&Plugin> {
        Some(&PLUGIN)
    }

    fn steer(&self, request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
        Node.steer(request, planner)
    }
}
