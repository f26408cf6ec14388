//! What is wrong with a row of a history, or with its header.

use crate::error::quoted;
use crate::limits::OverLimit;
use crate::table::RowError;

#[derive(Debug, thiserror::Error)]
pub(super) enum HistoryError {
    #[error("the outcome {} is not `pass`, `fail` or `skip`", quoted(.0))]
    Outcome(String),
    #[error("`{column}` is {}, and not `true` or `false`", quoted(.cell))]
    Flag { column: &'static str, cell: String },
    #[error("the {column} is {}, and an earlier row of the build has another", quoted(.cell))]
    Disagrees { column: &'static str, cell: String },
    #[error("durations are in seconds or milliseconds, and not in {}", quoted(.0))]
    Unit(String),
    #[error("the time {} is not of the form 2024-12-31T23:59:00Z", quoted(.0))]
    Time(String),
    #[error(transparent)]
    Row(#[from] RowError),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}
