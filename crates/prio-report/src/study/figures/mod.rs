//! One file for each figure. Each returns it with its caption, if the study has the data.

pub(super) mod combined;
pub(super) mod costs;
pub(super) mod differences;
pub(super) mod example;
pub(super) mod ordering;
pub(super) mod severities;
pub(super) mod skipping;
pub(super) mod techniques;

const APFDC: &str = "APFDc (%)";
const MEAN_APFDC: &str = "Mean APFDc (%)";
const SAVINGS: &str = "Savings (test runs)";

/// Where the `member`th of `count` stands in the group at place `group`.
fn within_group(group: usize, member: usize, count: usize) -> f64 {
    group as f64 + 0.72 * ((member as f64 + 0.5) / count as f64 - 0.5)
}

/// "(a) title", "(b) title" and so on.
fn lettered(panel: usize, title: &str) -> String {
    format!("({}) {title}", char::from(b'a' + panel as u8))
}
