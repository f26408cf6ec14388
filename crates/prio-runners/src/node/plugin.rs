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
    /// The way from that script's folder to its `package.json`'s.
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
