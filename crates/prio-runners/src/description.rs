//! What is known of a runner without starting it.

use std::ffi::OsString;

use crate::command::{Commands, program_name};
use crate::stand_in::StandIns;

/// The constant that describes a runner. It names what applies, and ends with
/// `..Description::DEFAULT`.
#[derive(Debug, Clone, Copy)]
pub struct Description {
    /// What `--runner` and the scopes call it.
    pub name: &'static str,
    /// The commands that start it.
    pub commands: Commands,
    /// How it gets its plan.
    pub control: Control,
    /// How prio reaches it within a script or a wrapper, where it rewrites its arguments.
    pub stand_ins: Option<StandIns>,
    /// What `--coverage` measures.
    pub coverage: Coverage,
    /// What messages tell its users.
    pub advice: Advice,
    /// The names of the files whose change, once it is installed, reaches every test.
    pub lock_files: &'static [&'static str],
    /// The names of the files and folders that it leaves behind, which are no change to the
    /// project. A `*` at the end stands for any text.
    pub left_behind: &'static [&'static str],
}

impl Description {
    /// A runner that no command starts, and that can do nothing.
    pub const DEFAULT: Self = Self {
        name: "",
        commands: Commands::DEFAULT,
        control: Control::None,
        stand_ins: None,
        coverage: Coverage::None,
        advice: Advice::DEFAULT,
        lock_files: &[],
        left_behind: &[],
    };

    /// Whether it asks for a plan.
    pub fn takes_a_plan(&self) -> bool {
        self.control != Control::None
    }

    /// Whether it can measure what each test covers.
    pub fn measures_coverage(&self) -> bool {
        !matches!(self.coverage, Coverage::None)
    }

    /// Whether it leaves a file or folder of this name behind.
    pub fn leaves_behind(&self, name: &str) -> bool {
        self.left_behind.iter().any(|pattern| match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == *pattern,
        })
    }
}

/// How a runner gets its plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// It takes none, and its results come from [`Request::junit`](crate::Request::junit).
    None,
    /// prio rewrites its arguments, so the command must name it, unless it has stand-ins.
    Arguments,
    /// Through the environment, and so also from within a script.
    Environment,
}

/// What a runner can measure of each test.
#[derive(Debug, Clone, Copy)]
pub enum Coverage {
    /// Nothing.
    None,
    /// The lines that it covers.
    Lines,
}

/// Sentences about a runner that messages quote.
#[derive(Debug, Clone, Copy)]
pub struct Advice {
    /// How to get traces of its tests. `None` if there is no way.
    pub how_to_trace: Option<&'static str>,
    /// What has its coverage tool say which test ran what.
    pub per_test_coverage: Option<&'static str>,
    /// What has its JUnit reports name each test's file.
    pub junit_files: Option<&'static str>,
    /// A command that prio cannot control, and that this runner could replace.
    pub replaces: Option<Replaceable>,
}

impl Advice {
    /// Nothing to say.
    pub const DEFAULT: Self =
        Self { how_to_trace: None, per_test_coverage: None, junit_files: None, replaces: None };

    /// What to tell the user of `command`, if this runner could replace it.
    pub fn on_command(&self, command: &[OsString]) -> Option<&'static str> {
        let replaceable = self.replaces?;
        let words = Vec::from_iter(command.iter().map(|word| program_name(word)));
        if (replaceable.matches)(&words) { Some(replaceable.message) } else { None }
    }
}

/// A command that runs tests in a way that prio cannot control.
#[derive(Debug, Clone, Copy)]
pub struct Replaceable {
    /// Whether these words are such a command. Each is without its folder.
    pub matches: fn(&[&str]) -> bool,
    /// What to tell its user.
    pub message: &'static str,
}
