use prio_impact::DecodeError;
use prio_repo::GitError;

const HOW_TO_TRACE: &str =
    "take them with `prio run --select -- COMMAND`, or for Rust with `--coverage`";

/// Why a suite could not be planned for, assessed or diagnosed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `prio.toml`, a revision or the store is at fault.
    #[error(transparent)]
    Repository(#[from] prio_repo::Error),
    /// The technique cannot work on what the store has.
    #[error(transparent)]
    Plan(#[from] prio_plan::Error),
    /// The command did not start.
    #[error(transparent)]
    Start(#[from] prio_runners::Error),
    /// Ctrl-C or a termination signal came.
    #[error("interrupted")]
    Interrupted,
    /// Planning panicked.
    #[error("prio has a bug; please report the panic above")]
    Panicked,
    /// A second try ended green without coming to the suites in doubt.
    #[error("the command did not run its tests a second time")]
    NotRunAgain,
    /// `--diagnose` needs a run.
    #[error("there is no run of this command to diagnose\n  run it without `--diagnose` first")]
    NoRunToDiagnose,
    /// It also needs a runner that takes a plan.
    #[error("prio cannot order this command's tests\n  name its runner with `--runner`")]
    CannotOrder,
    /// The runner listed nothing, and this is why.
    #[error("no tests were listed: {0}")]
    CannotList(prio_runners::Warning),
    /// The command listed nothing, and ended with this code.
    #[error("no tests were listed: the command exited with {0}")]
    NothingListed(i32),
    /// An estimate needs traces.
    #[error("there are no traces of this suite\n  {HOW_TO_TRACE}")]
    NoTraces,
    /// It needs traces that it can read.
    #[error("{0}\n  {HOW_TO_TRACE}")]
    UnreadableTraces(DecodeError),
    /// It needs commits too.
    #[error("the last commits are not known, as {0}")]
    UnknownCommits(GitError),
    /// It needs a commit with a parent.
    #[error(
        "the last commits are not known, as this clone has only one; fetch more with `git fetch --deepen 50`"
    )]
    OnlyOneCommit,
}

impl From<prio_store::Error> for Error {
    fn from(error: prio_store::Error) -> Self {
        Self::Repository(error.into())
    }
}

impl Error {
    /// Whether the user can mend it in a flag or a file.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Repository(error) => error.is_bad_input(),
            Self::Interrupted | Self::Panicked => false,
            _ => true,
        }
    }
}
