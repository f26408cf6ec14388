//! Vitest. `plugin.cjs` wraps its sequencer, and `reporter.cjs` joins its reporters.

use crate::node::{ON_NODE, Plugin};
use crate::{Commands, Description};

pub(crate) const VITEST: Plugin = Plugin {
    description: Description {
        name: "vitest",
        commands: Commands { programs: &["vitest"], ..Commands::DEFAULT },
        ..ON_NODE
    },
    title: "Vitest",
    script: r"/vitest/vitest\.mjs$",
    library: None,
    manifest: ".",
    majors: [2, 5],
    files: &[
        ("vitest/modules.cjs", include_str!("modules.cjs")),
        ("vitest/options.cjs", include_str!("options.cjs")),
        ("vitest/plugin.cjs", include_str!("plugin.cjs")),
        ("vitest/reporter.cjs", include_str!("reporter.cjs")),
        ("vitest/trial.cjs", include_str!("trial.cjs")),
        ("vitest/worker.cjs", include_str!("worker.cjs")),
    ],
    package: "vitest",
    command: "vitest run",
    more_to_install: None,
};
