//! Mocha. It loads every file as usual, and `plugin.cjs` then sorts what they have declared.

use crate::node::{ON_NODE, Plugin};
use crate::{Advice, Commands, Description};

pub(crate) const MOCHA: Plugin = Plugin {
    description: Description {
        name: "mocha",
        commands: Commands { programs: &["mocha", "_mocha"], ..Commands::DEFAULT },
        advice: Advice::DEFAULT,
        ..ON_NODE
    },
    title: "Mocha",
    script: r"/mocha/bin/(mocha\.js|_mocha)$",
    library: None,
    manifest: "..",
    majors: [10, 12],
    files: &[
        ("mocha/plugin.cjs", include_str!("plugin.cjs")),
        ("mocha/coverage.cjs", include_str!("coverage.cjs")),
        ("mocha/files.cjs", include_str!("files.cjs")),
        ("mocha/parallel.cjs", include_str!("parallel.cjs")),
        ("mocha/results.cjs", include_str!("results.cjs")),
    ],
    package: "mocha",
    command: "mocha --fail-zero",
    more_to_install: None,
};
