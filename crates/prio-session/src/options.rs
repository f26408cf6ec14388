use std::ffi::OsString;
use std::path::PathBuf;

use prio_plan::Options;
use prio_runners::Runner;

/// What `prio run` is to run, and how.
pub struct RunOptions<'a> {
    /// The test command.
    pub command: Vec<OsString>,
    /// The runner that it starts.
    pub runner: &'static dyn Runner,
    /// The store's file.
    pub store: PathBuf,
    /// The scope, in place of the runner and its project folder.
    pub scope: Option<String>,
    /// The technique and the limits.
    pub plan: Options<'a>,
    /// The revision that the change starts from.
    pub since: Option<&'a str>,
    /// Record what each test covers.
    pub coverage: bool,
    /// Take no traces.
    pub without_traces: bool,
    /// Run tests again where the verdict may not be the plain command's.
    pub confirms: bool,
    /// Globs of the JUnit reports that a command of no known runner writes.
    pub junit: Vec<String>,
    /// Write the results here, and leave the store alone.
    pub report: Option<PathBuf>,
}
