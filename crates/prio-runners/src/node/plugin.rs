//! The constant that describes a runner on Node.

use super::settings::LOCKS;
use crate::description::{Advice, Control, Description};

/// What the description of each runner on Node has, unless it says otherwise.
pub(crate) const ON_NODE: Description = Description {
    control: Control::Environment,
    advice: Advice {
        how_to_trace: Some("each run leaves them, where the runner takes test files"),
        ..Advice::DEFAULT
    },
    lock_files: &LOCKS,
    ..Description::DEFAULT
};

/// A runner on Node.
pub(crate) struct Plugin {
    pub(crate) description: Description,
    /// What messages call it.
    pub(crate) title: &'static str,
    /// A regular expression for the path of the script that starts it.
    pub(crate) script: &'static str,
    /// How a toolkit starts it within its own process, where the plugin follows that too.
    pub(crate) library: Option<Library>,
    /// The way from the folder of that script, or that library, to its `package.json`'s.
    pub(crate) manifest: &'static str,
    /// The oldest and the newest major version that it controls.
    pub(crate) majors: [u32; 2],
    /// Paths and texts. `NAME/plugin.cjs` must export `attach(script)`.
    pub(crate) files: &'static [(&'static str, &'static str)],
    /// The package that has it, the words that run its tests once, and those that install what
    /// else it needs.
    pub(crate) package: &'static str,
    pub(crate) command: &'static str,
    pub(crate) more_to_install: Option<&'static str>,
}

/// The function that runs the tests. The plugin then also exports `attachToCall(file, ...values)`.
#[derive(serde::Serialize)]
pub(crate) struct Library {
    /// A regular expression for the path of the CommonJS module that exports it.
    pub(crate) file: &'static str,
    /// Its name.
    pub(crate) entry: &'static str,
}
