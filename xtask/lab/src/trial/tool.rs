//! The tools that select.

use super::runner::Runner;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Tool {
    /// `prio run --select`
    Prio,
    /// `prio run --select=direct`
    Direct,
    /// pytest-testmon, which must be installed beside pytest
    Testmon,
    /// `jest --findRelatedTests`
    Related,
    /// `vitest --changed`
    Changed,
    /// Go's result cache
    Cache,
}

impl Tool {
    pub fn rival_on(runner: Runner) -> Option<Self> {
        match runner {
            Runner::Pytest => Some(Self::Testmon),
            Runner::Jest => Some(Self::Related),
            Runner::Vitest => Some(Self::Changed),
            Runner::Go => Some(Self::Cache),
            Runner::Nextest | Runner::Maven => None,
        }
    }

    pub fn is_of_prio(self) -> bool {
        matches!(self, Self::Prio | Self::Direct)
    }

    /// The others only compare the files with a commit.
    pub fn learns(self) -> bool {
        !matches!(self, Self::Related | Self::Changed)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Prio => "prio",
            Self::Direct => "direct",
            Self::Testmon => "testmon",
            Self::Related => "findRelatedTests",
            Self::Changed => "changed",
            Self::Cache => "cache",
        }
    }
}
