//! The list of runners, and what each takes and gives.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use prio_formats::{Case, CoverageReport};
use tempfile::TempDir;

use crate::{Listing, Schedule, command, javascript, nextest, other, pytest};

/// A program that runs tests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Runner {
    /// pytest, with or without xdist.
    Pytest,
    /// cargo-nextest.
    Nextest,
    /// Vitest.
    Vitest,
    /// Jest.
    Jest,
    /// Whichever of Vitest and Jest a script starts.
    Node,
    /// Any other command. It runs unchanged, and its JUnit reports are read.
    #[default]
    Other,
}

/// A command to run in the current folder.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// The repository's root. Coverage is measured below it.
    pub root: PathBuf,
    /// Whether to measure what each test covers.
    pub coverage: bool,
    /// Globs of the JUnit reports that [`Runner::Other`] writes.
    pub junit: Vec<String>,
}

/// Decides what to run. With `None`, the runner runs every test in its own order.
pub type Planner<'a> = &'a mut dyn FnMut(&Listing) -> Option<Schedule>;

/// What came of a command.
#[derive(Debug, Default)]
pub struct Ran {
    /// Its exit code, or 128 plus the signal that ended it.
    pub code: i32,
    /// Whether Ctrl-C or a termination signal came while it ran.
    pub interrupted: bool,
    /// What each runner process did, in the order in which they listed their tests.
    pub suites: Vec<SuiteRun>,
    /// What prio could not do, and why.
    pub warnings: Vec<String>,
}

impl Ran {
    /// The tests that finished, in all suites.
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    /// Adds a warning once, however many processes give it.
    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// What came of one runner process.
#[derive(Debug, Default)]
pub struct SuiteRun {
    /// Which call of the [`Planner`] was about it, from 0. `None` if it listed no tests.
    pub planner_call: Option<usize>,
    /// The tests that finished, in that order, under their listed ids.
    pub cases: Vec<Case>,
    /// The seconds that each of [`ListedTest::setups`](crate::ListedTest::setups) took, once.
    pub setups: BTreeMap<String, f64>,
    /// What each test covered, if that was asked for and could be measured.
    pub coverage: Option<Coverage>,
}

/// Per-test coverage, with absolute paths.
#[derive(Debug)]
pub enum Coverage {
    /// A file in coverage.py's format, which lasts as long as the folder that holds it.
    CoveragePy(PathBuf, Arc<TempDir>),
    /// Coverage that has been read already.
    Report(CoverageReport),
}

/// The command did not start.
#[derive(Debug, thiserror::Error)]
#[error("cannot start `{program}`: {cause}")]
pub struct Error {
    pub(crate) program: String,
    pub(crate) cause: io::Error,
}

impl Error {
    /// The exit code that a shell gives for the same failure.
    pub fn code(&self) -> i32 {
        if self.cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
    }
}

impl Runner {
    /// Every runner.
    pub const ALL: [Self; 6] =
        [Self::Pytest, Self::Nextest, Self::Vitest, Self::Jest, Self::Node, Self::Other];

    /// What `--runner` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Nextest => "nextest",
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Node => "node",
            Self::Other => "other",
        }
    }

    /// The runner of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|runner| runner.name() == name)
    }

    /// The runner that `command` starts.
    pub fn detect(command: &[OsString]) -> Self {
        let unnamed =
            if command::runs_a_package_script(command) { Self::Node } else { Self::Other };
        command::find_runner(command).map_or(unnamed, |(runner, _)| runner)
    }

    /// Whether its tests are whole files.
    pub fn orders_files(self) -> bool {
        matches!(self, Self::Vitest | Self::Jest | Self::Node)
    }

    /// Whether it can measure what each test covers.
    pub fn measures_coverage(self) -> bool {
        matches!(self, Self::Pytest | Self::Nextest)
    }

    /// Runs the command as `planner` says, which is asked once for each suite. Whatever stops prio from
    /// steering the runner is a warning, and then every test runs.
    pub fn run(self, request: &Request, planner: Planner) -> Result<Ran, Error> {
        let steered = match self {
            Self::Pytest => pytest::run(request, planner),
            Self::Nextest => nextest::run(request, planner),
            Self::Vitest | Self::Jest | Self::Node => javascript::run(request, planner),
            Self::Other => return other::run(request),
        };
        steered.or_else(|obstacle| match obstacle {
            Obstacle::Start(error) => Err(error),
            Obstacle::Steering(cause) => {
                let mut ran = other::run_unchanged(&request.command)?;
                ran.warnings.push(format!(
                    "{cause}, so the command ran unchanged, with no limit and no record"
                ));
                Ok(ran)
            }
        })
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Why an adapter gave up. No test has run by then.
#[derive(Debug)]
pub(crate) enum Obstacle {
    Start(Error),
    Steering(String),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Start(error)
    }
}

impl From<io::Error> for Obstacle {
    fn from(cause: io::Error) -> Self {
        Self::Steering(format!("prio cannot write its temporary files ({cause})"))
    }
}
