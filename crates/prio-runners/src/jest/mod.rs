//! Jest. `plugin.cjs` wraps its sequencer, and `reporter.cjs` joins its reporters.

use crate::node::{Library, ON_NODE, Plugin};
use crate::{Advice, Commands, Description};

pub(crate) const JEST: Plugin = Plugin {
    description: Description {
        name: "jest",
        commands: Commands { programs: &["jest"], ..Commands::DEFAULT },
        advice: Advice {
            junit_files: Some("with jest-junit, set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true"),
            ..ON_NODE.advice
        },
        ..ON_NODE
    },
    title: "Jest",
    script: r"/jest(-cli)?/bin/jest\.js$",
    // `run` calls it too.
    library: Some(Library {
        file: r"[\\/]@jest[\\/]core[\\/]build[\\/](jest|index)\.js$",
        entry: "runCLI",
    }),
    manifest: "..",
    majors: [27, 30],
    files: &[
        ("jest/machinery.cjs", include_str!("machinery.cjs")),
        ("jest/options.cjs", include_str!("options.cjs")),
        ("jest/plugin.cjs", include_str!("plugin.cjs")),
        ("jest/reporter.cjs", include_str!("reporter.cjs")),
        ("jest/worker.cjs", include_str!("worker.cjs")),
    ],
    package: "jest",
    command: "jest",
    more_to_install: None,
};
