//! Why prio leaves a `go test` command as it is.

use crate::CannotControl;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum GoError {
    #[error("the command is no `go test`")]
    NotGoTest,
    #[error("an argument is not UTF-8")]
    NotUtf8,
    #[error("prio does not steer `go test -{flag}`")]
    RunsNoTests { flag: &'static str },
    #[error("prio steers packages, and the command names files")]
    NamesFiles,
    #[error("prio does not steer `-test.{flag}` after `-args`")]
    FilterAfterArgs { flag: String },
    #[error("prio cannot read the pattern of `-{flag}`")]
    UnreadablePattern { flag: &'static str },
    #[error("prio steers Go 1.{oldest_minor} or later, and this is {version}")]
    TooOld { version: String, oldest_minor: u32 },
    #[error("`go {verb}` failed with these flags")]
    QueryFailed { verb: &'static str },
    #[error("leaving out a part of a package takes a POSIX shell")]
    NoShell,
    #[error("the tests to leave out overflow a command line")]
    TooManyToSkip,
    #[error("prio does not steer `gotestsum --watch`")]
    Watches,
    #[error("prio cannot tell what `go tool` would start")]
    ToolNotFound,
}

impl From<GoError> for CannotControl {
    fn from(error: GoError) -> Self {
        Self::particular(error)
    }
}
