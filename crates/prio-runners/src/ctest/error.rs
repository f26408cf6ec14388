//! What prio cannot do under CTest.

use crate::CannotControl;

/// Why prio leaves a `ctest` command as it is.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum CTestError {
    #[error("prio does not steer `ctest {flag}`")]
    OtherMode { flag: &'static str },
    #[error("prio cannot expand a path in the preset `{preset}`")]
    UnknownMacro { preset: String },
    #[error("CTest did not list its tests with these flags")]
    NotListed,
    #[error("CTest does not take prio's plan beside these flags")]
    PlanRefused,
}

impl From<CTestError> for CannotControl {
    fn from(error: CTestError) -> Self {
        Self::particular(error)
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum CTestWarning {
    #[error("CTest keeps its own order, since {0}")]
    KeepsOwnOrder(Hindrance),
    #[error("nothing is recorded: CTest's log has no results")]
    NoResults,
}

/// Why CTest cannot be run from prio's folder.
#[derive(Debug, thiserror::Error)]
pub(super) enum Hindrance {
    #[error("the path of the resource spec file is relative")]
    RelativeResourceSpec,
    #[error("a test's WORKING_DIRECTORY is relative")]
    RelativeWorkingDirectory,
    #[error("CTestCustom may need the build folder")]
    CustomScript,
    #[error("it lists other tests outside the build folder")]
    OtherTests,
}
