//! The words and tables that the sections share.

use jiff::Timestamp;
use prio_accounts::LimitFindings;
use prio_techniques::about_seconds;

use crate::page::Block;
use crate::table::Grid;
use crate::text::{Text, texts};

/// In UTC, so that a report is the same wherever it is made.
pub(super) fn date(millis: i64) -> String {
    Timestamp::from_millisecond(millis).unwrap_or_default().strftime("%Y-%m-%d").to_string()
}

/// A time that may be negative.
pub(super) fn time(seconds: f64) -> String {
    let sign = if seconds < 0.0 { "−" } else { "" };
    format!("{sign}{}", about_seconds(seconds.abs()))
}

pub(super) fn whole_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Its first `labels` columns hold words, and the others numbers.
pub(super) fn table(caption: &str, labels: usize, head: &[&str], rows: Vec<Vec<Text>>) -> Block {
    Block::Table(Grid { head: texts(head), rows, labels }.named("", caption))
}

/// An estimate is marked as one wherever it is named.
pub(super) fn label(limit: &LimitFindings) -> String {
    let mark = if limit.is_estimate { " (estimated)" } else { "" };
    format!("`{}`{mark}", limit.flags)
}
