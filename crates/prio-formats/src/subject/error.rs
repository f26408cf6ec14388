//! What is wrong with a row of a subject's tables.

use prio_core::Level;

use super::list::ListError;
use crate::error::quoted;
use crate::limits::OverLimit;
use crate::numbers::BadNumber;
use crate::table::RowError;

#[derive(Debug, thiserror::Error)]
pub(super) enum SubjectError {
    #[error("duplicate {what} {}: it stands here a second time", quoted(.id))]
    Duplicate { what: &'static str, id: String },
    #[error("duplicate test {}: line {first_line} has its list", quoted(.test))]
    SecondList { test: String, first_line: u64 },
    #[error("a second row for {} in {}", quoted(.function), quoted(.version))]
    SecondRow { function: String, version: String },
    #[error("unknown test {}: the table of tests does not have it", quoted(.0))]
    UnknownTest(String),
    #[error("unknown fault {}: the table of faults does not have it", quoted(.0))]
    UnknownFault(String),
    #[error("unknown version {}: versions.tsv must list it", quoted(.0))]
    UnknownVersion(String),
    #[error("a {level} of {} is listed twice; each lies in one function", quoted(.function))]
    SharedPart { level: Level, function: String },
    #[error("the row has no metric")]
    NoMetric,
    #[error("the metric {} of {} {fault}", quoted(.metric), quoted(.function))]
    Metric { metric: String, function: String, fault: BadNumber },
    #[error("the release {} has no folder beside this table", quoted(.0))]
    NoFolder(String),
    #[error("the suite {} repeats the test {}", quoted(.suite), quoted(.test))]
    RepeatedTest { suite: String, test: String },
    #[error("the suite {} has no test", quoted(.0))]
    EmptySuite(String),
    #[error("{}", OverLimit { limit: *.limit, what: format!("{}s", .what) })]
    TooMany { what: &'static str, limit: usize },
    #[error(transparent)]
    List(#[from] ListError),
    #[error(transparent)]
    Row(#[from] RowError),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}
