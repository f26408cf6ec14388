//! The tools that select.

use super::runner::Runner;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Tool {
    /// `prio run --select`
    Prio,
    /// pytest-testmon, which must be installed beside pytest
    Testmon,
    /// `jest --findRelatedTests`
    Related,
    /// `vitest --changed`
    Changed,
}

impl Tool {
    pub fn rival_on(runner: Runner) -> Self {
        match runner {
            Runner::Pytest => Self::Testmon,
            Runner::Jest => Self::Related,
            Runner::Vitest => Self::Changed,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Prio => "prio",
            Self::Testmon => "testmon",
            Self::Related => "findRelatedTests",
            Self::Changed => "changed",
        }
    }
}
