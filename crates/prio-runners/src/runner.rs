//! The list of runners, and what each takes and gives.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::{fmt, io};

use prio_formats::{Case, CoverageReport};
use tempfile::TempDir;

use crate::{Listing, Schedule, command, javascript, nextest, other, pytest};

/// A program that runs tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Runner {
    /// pytest, with or without xdist.
    Pytest,
    /// cargo-nextest.
    Nextest,
    /// Vitest.
    Vitest,
    /// Jest.
    Jest,
    /// Any other command. It runs unchanged, and its JUnit reports are read.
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
    /// The tests that finished, in that order, under their listed ids.
    pub cases: Vec<Case>,
    /// The seconds that each of [`ListedTest::setups`](crate::ListedTest::setups) took, once.
    pub setups: BTreeMap<String, f64>,
    /// What each test covered, if that was asked for and could be measured.
    pub coverage: Option<Coverage>,
    /// What prio could not do, and why.
    pub warnings: Vec<String>,
}

/// Per-test coverage, with absolute paths.
#[derive(Debug)]
pub enum Coverage {
    /// The file `.coverage` in this folder, in coverage.py's format.
    CoveragePy(TempDir),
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
    pub const ALL: [Self; 5] = [Self::Pytest, Self::Nextest, Self::Vitest, Self::Jest, Self::Other];

    /// What `--runner` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Nextest => "nextest",
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Other => "other",
        }
    }

    /// The runner of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|runner| runner.name() == name)
    }

    /// The runner that `command` starts.
    pub fn detect(command: &[OsString]) -> Self {
        command::find_runner(command).map_or(Self::Other, |(runner, _)| runner)
    }

    /// Whether its tests are whole files.
    pub fn orders_files(self) -> bool {
        matches!(self, Self::Vitest | Self::Jest)
    }

    /// Whether it can measure what each test covers.
    pub fn measures_coverage(self) -> bool {
        matches!(self, Self::Pytest | Self::Nextest)
    }

    /// Runs the command as `planner` says, which is asked at most once. Whatever stops prio from
    /// steering the runner is a warning, and then every test runs.
    pub fn run(self, request: &Request, planner: Planner) -> Result<Ran, Error> {
        let steered = match self {
            Self::Pytest => pytest::run(request, planner),
            Self::Nextest => nextest::run(request, planner),
            Self::Vitest => javascript::vitest::run(request, planner),
            Self::Jest => javascript::jest::run(request, planner),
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
