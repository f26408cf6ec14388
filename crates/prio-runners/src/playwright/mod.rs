//! Playwright Test. `reporter.cjs` joins its reporters, and there leaves tests out before they run.

use crate::node::{ON_NODE, Plugin};
use crate::{Advice, Commands, Description};

pub(crate) const PLAYWRIGHT: Plugin = Plugin {
    description: Description {
        name: "playwright",
        commands: Commands { programs: &["playwright"], ..Commands::DEFAULT },
        advice: Advice::DEFAULT,
        ..ON_NODE
    },
    title: "Playwright",
    script: r"/(@playwright/test|playwright)/cli\.js$",
    library: None,
    manifest: ".",
    majors: [1, 1],
    files: &[
        ("playwright/plugin.cjs", include_str!("plugin.cjs")),
        ("playwright/reporter.cjs", include_str!("reporter.cjs")),
    ],
    package: "@playwright/test",
    command: "playwright test",
    more_to_install: Some("playwright install --with-deps"),
};
