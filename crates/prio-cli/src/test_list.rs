//! What `order`, `select` and `reduce` print: the tests that run, and those that are left out.

use anyhow::Result;
use prio_console::output::{self, Format};
use prio_core::{Costs, Subset};
use serde::Serialize;

#[derive(clap::Args)]
pub(crate) struct ListFormat {
    /// Print a table with the reason for each test, kept or left out
    #[arg(long, conflicts_with = "json")]
    explain: bool,

    #[command(flatten)]
    format: Format,
}

impl ListFormat {
    pub(crate) fn shows_reasons(&self) -> bool {
        self.explain || self.format.json
    }
}

#[derive(Serialize)]
pub(crate) struct Entry<'a> {
    pub(crate) test: &'a str,
    pub(crate) cost: f64,
    pub(crate) reason: String,
}

#[derive(Serialize)]
pub(crate) struct TestList<'a> {
    pub(crate) tests: Vec<Entry<'a>>,
    pub(crate) left_out: Vec<Entry<'a>>,
}

impl<'a> TestList<'a> {
    pub(crate) fn of_subset(
        subset: &Subset,
        ids: &[&'a str],
        costs: &Costs,
        reason: impl Fn(usize) -> String,
    ) -> Self {
        Self {
            tests: entries(subset.kept(), ids, costs, &reason),
            left_out: entries(subset.left_out(), ids, costs, &reason),
        }
    }

    pub(crate) fn print(&self, format: &ListFormat) -> Result<()> {
        if format.format.json {
            return Ok(output::json(self)?);
        }
        // Said first, so that it is not lost when stdout is a pipe that closes early.
        if !self.left_out.is_empty() {
            output::say(self.what_is_left_out());
        }
        if format.explain {
            output::table(&[">#", "test", "reason"], self.rows())?;
        } else {
            output::lines(self.tests.iter().map(|entry| entry.test))?;
        }
        Ok(())
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for (place, entry) in (1..).zip(&self.tests) {
            rows.push(vec![format!("{place}"), entry.test.into(), entry.reason.clone()]);
        }
        for entry in &self.left_out {
            rows.push(vec!["-".into(), entry.test.into(), entry.reason.clone()]);
        }
        rows
    }

    fn what_is_left_out(&self) -> String {
        let cost_left_out = total_cost(&self.left_out);
        let whole_cost = total_cost(&self.tests) + cost_left_out;
        let share = if whole_cost > 0.0 { 100.0 * cost_left_out / whole_cost } else { 0.0 };
        let left_out = self.left_out.len();
        let all = self.tests.len() + left_out;
        format!("left out {left_out} of {all} tests, {share:.1}% of the cost")
    }
}

fn entries<'a>(
    tests: &[usize],
    ids: &[&'a str],
    costs: &Costs,
    reason: impl Fn(usize) -> String,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::with_capacity(tests.len());
    for &test in tests {
        entries.push(Entry { test: ids[test], cost: costs[test], reason: reason(test) });
    }
    entries
}

fn total_cost(entries: &[Entry<'_>]) -> f64 {
    entries.iter().map(|entry| entry.cost).sum()
}
