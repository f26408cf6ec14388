//! What a runner is asked to do.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A command to run in the current folder.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Request {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// The repository's root. Coverage is measured below it.
    pub root: PathBuf,
    /// A folder in which the runner may keep what speeds up its next run.
    pub cache: Option<PathBuf>,
    /// Whether to measure what each test covers.
    pub coverage: bool,
    /// When to trace what each test uses.
    pub tracing: Tracing,
    /// Whether the plan selects, and so must know the environment.
    pub selects: bool,
    /// Whether to ask [`Planner::skippable`](crate::Planner::skippable) before any test file is loaded.
    pub skips: bool,
    /// Globs of the JUnit reports that a runner writes which takes no plan.
    pub junit: Vec<String>,
    /// Whether the plan may leave tests out. No other tool may then take the run for a whole one.
    pub may_be_partial: bool,
    /// Whether other jobs run the other shards. All must then start the same suites, whatever their
    /// caches hold.
    pub is_shard: bool,
    /// Whether the command has just run, so that no cache may answer for it.
    pub is_repeat: bool,
    /// Whether this is a trial of an order. One test runs at a time, with no input or output, and
    /// the runner's reports and caches stay as they are. A runner that has run a test ends red, so
    /// that no script goes on to its next step.
    pub is_trial: bool,
}

/// When a runner traces its tests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tracing {
    /// Not at all.
    #[default]
    Never,
    /// Where that costs only a few percent.
    IfCheap,
    /// Wherever it can.
    Always,
}
