//! Why reports cannot be recorded.

use std::fmt;
use std::path::PathBuf;

/// Why reports and flags do not fit together.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// Reports of several kinds were given as one run.
    #[error(
        "JUnit reports, histories and reports of `prio run` do not make one run together\n  \
         record each kind by itself, or pass `--each`"
    )]
    MixedKinds,
    /// One id or time was given for the many runs of a history.
    #[error("a history has its own builds and times; drop `--run` and `--at`")]
    HistoryHasOwnRuns,
    /// One scope or id was given for several suites.
    #[error("these reports hold several suites; drop `--scope` and `--run`")]
    SeveralSuites,
    /// One shard ran more suites than another.
    #[error("{0} have unequal numbers of suites, so some tests may not have run")]
    UnequalSuites(TwoReports),
    /// Neither of two reports is a shard's.
    #[error("{0} are each a whole run\n  pass `--each` to record both")]
    WholeRuns(TwoReports),
    /// Two shards name different scopes.
    #[error("{0} are of different scopes\n  record each scope by itself")]
    DifferentScopes(TwoReports),
    /// Two shards divided the suite in different ways.
    #[error(
        "{0} come from different plans (their fingerprints or commits differ), so some tests may \
         not have run\n  give every shard the same commit, flags and copy of the store"
    )]
    DifferentPlans(TwoReports),
    /// Two reports are of the same shard.
    #[error("{reports} are both shard {index}/{count}")]
    SameShard {
        /// The two.
        reports: TwoReports,
        /// The shard's number, from 1.
        index: usize,
        /// How many shards there are.
        count: usize,
    },
    /// Some shards have no report.
    #[error(
        "the report of shard {}{} is missing, so some tests may not have run\n  \
         record the reports of all {count} shards together",
        shard_names(first_missing, *count),
        if *has_more { " and more" } else { "" }
    )]
    MissingShards {
        /// The numbers of the first few.
        first_missing: Vec<usize>,
        /// Whether others are missing too.
        has_more: bool,
        /// How many shards there are.
        count: usize,
    },
    /// Two shards ran the same test.
    #[error(
        "{reports} have both run `{test}`, so these shards did not divide the suite\n  \
         see their warnings for why"
    )]
    TestRanTwice {
        /// The two.
        reports: TwoReports,
        /// The test's id.
        test: String,
    },
}

/// The files of two reports that do not fit together.
#[derive(Debug)]
pub struct TwoReports(pub(super) PathBuf, pub(super) PathBuf);

impl fmt::Display for TwoReports {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} and {}", self.0.display(), self.1.display())
    }
}

fn shard_names(indexes: &[usize], count: usize) -> String {
    let names: Vec<String> = indexes.iter().map(|index| format!("{index}/{count}")).collect();
    names.join(", ")
}

/// What is wrong with one file or folder.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadInput {
    #[error("this folder holds no `.xml` report, and none of `prio run`")]
    NoReports,
    #[error(
        "this coverage does not say which test ran what\n  use `prio run --coverage`, {}, or LCOV \
         with a `TN:` for each test",
        flags.join(", ")
    )]
    CoverageLacksTests {
        /// What has each runner measure coverage by test.
        flags: Vec<&'static str>,
    },
    #[error("this JSON is not a report of `prio run`; record a JUnit report")]
    OtherJson,
    #[error("this report is from a newer prio; upgrade to record it")]
    NewerSchema,
    #[error("its `account` has no id, or a time or a count that cannot be")]
    Account,
    #[error("the time of `{test}`: {cause}")]
    Duration { test: String, cause: prio_core::Error },
    #[error(transparent)]
    Shard(#[from] prio_techniques::InvalidLimit),
}

impl BadInput {
    pub(super) fn at(self, path: impl Into<PathBuf>) -> prio_formats::Error {
        prio_formats::Error::invalid(path, None, self)
    }
}
