//! What prio could not do in a run that went on all the same.

use std::error::Error;
use std::io;
use std::sync::Arc;

use crate::error::CannotControl;

/// What prio could not do, and why.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Warning {
    /// The plain command ran.
    #[error("{0}, so the command ran unchanged, with no limit and no record")]
    RanUnchanged(Arc<CannotControl>),
    /// A trial is of no use in another order, so nothing ran.
    #[error("{0}")]
    TrialNotRun(Arc<CannotControl>),
    /// A plugin's listing could not be read, or its plan could not be written.
    #[error("prio could not hand the runner its plan ({0}), so every test ran")]
    PlanNotDelivered(Arc<io::Error>),
    /// No file that matches one of these globs was written.
    #[error("the command wrote no report that matches `{}`", .0.join("` or `"))]
    NoReport(Vec<String>),
    /// A JUnit report could not be read.
    #[error("a report is not recorded: {0}")]
    UnreadableReport(Arc<prio_formats::Error>),
    /// What the reader of JUnit reports said of one that it could read.
    #[error("{0}")]
    OddReport(String),
    /// Coverage was asked for, and could not be measured or read.
    #[error("no coverage is recorded: {0}")]
    NoCoverage(Arc<dyn Error + Send + Sync>),
    /// A trial's process died, and a file that it had changed stays so.
    #[error("a trial has changed a report that prio cannot put back: {0}")]
    NotPutBack(Arc<io::Error>),
    /// A process of this runner began to trace, and did not get to the end.
    #[error("a process of {0} left no traces, so its tests vouch for nothing")]
    TracesLost(String),
    /// What a plugin itself said.
    #[error("{0}")]
    FromPlugin(String),
    /// A warning that only one runner gives. Its type lies in that runner's folder.
    #[error("{0}")]
    Particular(Arc<dyn Error + Send + Sync>),
}

impl Warning {
    pub(crate) fn particular(warning: impl Error + Send + Sync + 'static) -> Self {
        Self::Particular(Arc::new(warning))
    }

    pub(crate) fn no_coverage(cause: impl Error + Send + Sync + 'static) -> Self {
        Self::NoCoverage(Arc::new(cause))
    }
}
