//! What prio says beside a run or a list of tests.

use std::fmt;

use prio_impact::{KeepAll, UntestedFunctions};
use prio_repo::UnknownChange;
use prio_runners::RUNNERS;
use prio_techniques::counted;

use crate::error::Error;
use crate::sharing::Trouble;
use crate::words::some_names;

/// What prio could not do, and why. The tests run all the same.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    /// The command is no runner's.
    #[error(
        "this is no runner that prio knows, so it runs unchanged\n  \
         name the runner with `--runner`, or record its reports with `--junit GLOB`"
    )]
    UnknownRunner,
    /// A runner could replace the command, and this says how.
    #[error("{0}")]
    Replaceable(&'static str),
    /// The command's reports are recorded, and that is all that prio can do with it.
    #[error("prio cannot order or cut this command, so every test runs")]
    CannotCut,
    /// The runner of this name reports to prio by itself.
    #[error("--junit is not needed: {0} tells prio its results")]
    JunitNotNeeded(&'static str),
    /// The runner cannot do what `--coverage` asks.
    #[error("no coverage is recorded: only {} measure it by test", runners_that_measure_coverage())]
    NoCoverage,
    /// A suite runs as it does under the plain command.
    #[error("cannot plan, so every test runs in the runner's own order: {0}")]
    CannotPlan(Error),
    /// The selection leaves out nothing.
    #[error("keeping every test: {}", one_cause_a_line(.0))]
    KeepsEverything(Vec<KeepAll>),
    /// A limit could not be kept.
    #[error("{0}")]
    Plan(prio_plan::Warning),
    /// The runner orders files. Its advice says how to get them into its reports.
    #[error("the recorded JUnit reports name no files, and so cannot order them{}", below(*advice))]
    ReportsLackFiles {
        /// The runner's advice.
        advice: Option<&'static str>,
    },
    /// The runner's adapter or plugin had trouble.
    #[error("{0}")]
    Runner(prio_runners::Warning),
    /// The verdict is that of prio's order.
    #[error("this run is not confirmed in the runner's own order: {0}")]
    NotConfirmed(Error),
    /// The results of these tests never reached prio.
    #[error(
        "the results of {} could not be written, as on a full disk, and are not recorded: {}",
        counted(.0.len(), "test"),
        some_names(.0)
    )]
    LostResults(Vec<String>),
    /// Something else never did.
    #[error(
        "some of what the runner had to tell prio could not be written, as on a full disk, and is not recorded"
    )]
    LostMessages,
    /// This source file was edited while the tests ran.
    #[error("`{0}` changed during the run, so the tests that use it will run again")]
    EditedDuringRun(String),
    /// The tests imported an older copy of this file.
    #[error(
        "the tests ran on an installed copy that differs from `{0}`, so they vouch for nothing in it"
    )]
    StaleCopy(String),
    /// The results are recorded, and the traces are not.
    #[error("this run's traces are not recorded: {0}")]
    TracesNotRecorded(prio_repo::Error),
    /// No suite is recorded.
    #[error("this run is not recorded: {0}")]
    NotRecorded(prio_repo::Error),
    /// Some suites are.
    #[error("a part of this run is not recorded: {0}")]
    PartNotRecorded(prio_repo::Error),
    /// The results are recorded, and what `prio report` needs is not.
    #[error("this run's account is not recorded: {0}")]
    AccountNotRecorded(prio_repo::Error),
    /// The bucket has no usable address.
    #[error("no history is shared: {0}")]
    NotShared(prio_repo::Error),
    /// The bucket has failed in some way.
    #[error("{0}")]
    Shared(Trouble),
}

/// What explains a plan.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    /// What the plan itself rests on.
    Plan(prio_plan::Note),
    /// Neither git nor traces guide the order.
    UnknownChange(UnknownChange),
    /// These functions have changed, and no trace shows them.
    UntestedFunctions(Vec<String>),
    /// Some past runs are replayed with no hints from their commits.
    RunsWithoutChange {
        /// How many.
        count: usize,
        /// How many runs there are.
        all: usize,
        /// Why the first one's change is not known.
        cause: UnknownChange,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plan(note) => write!(f, "{note}"),
            Self::UnknownChange(cause) => write!(f, "the change is not known, as {cause}"),
            Self::UntestedFunctions(names) => write!(f, "{}", UntestedFunctions(names)),
            Self::RunsWithoutChange { count, all, cause } => {
                write!(f, "{count} of {all} runs are replayed without their change, as {cause}")
            }
        }
    }
}

fn runners_that_measure_coverage() -> String {
    let mut names = Vec::new();
    for runner in RUNNERS {
        if runner.description().measures_coverage() {
            names.push(runner.name());
        }
    }
    names.join(" and ")
}

fn one_cause_a_line(causes: &[KeepAll]) -> String {
    let lines: Vec<String> = causes.iter().map(with_remedy).collect();
    lines.join("\n  and ")
}

/// Only a file that no trace shows has a remedy that is worth a line each time.
fn with_remedy(cause: &KeepAll) -> String {
    match cause {
        KeepAll::UnreadFile { .. } => format!("{cause}\n    {}", cause.cause().remedy()),
        _ => cause.to_string(),
    }
}

fn below(advice: Option<&str>) -> String {
    advice.map(|advice| format!("\n  {advice}")).unwrap_or_default()
}
