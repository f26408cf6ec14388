//! A test that may be selected.

/// A test that may be selected.
#[derive(Debug, Clone, Copy)]
pub struct Candidate<'a> {
    /// Its id.
    pub id: &'a str,
    /// The id that its trace has. That differs where a test is named by its JUnit id.
    pub traced_as: &'a str,
    /// What its history says.
    pub past: Past,
}

/// What a test's history says, as far as selection cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Past {
    /// It has none.
    New,
    /// It has no failure that still counts.
    Passed,
    /// It failed the last time.
    FailedLastTime,
    /// It failed, and has not since passed in the runner's own order.
    UnclearedFailure,
    /// The runner is taken to skip it again. That suits an estimate, never a run.
    NeverRuns,
}

impl<'a> Candidate<'a> {
    /// A test whose trace has its own id.
    pub fn new(id: &'a str, past: Past) -> Self {
        Self { id, traced_as: id, past }
    }

    /// The same for one that has passed.
    pub fn passed(id: &'a str) -> Self {
        Self::new(id, Past::Passed)
    }
}
