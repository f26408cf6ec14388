//! What `order`, `select` and `reduce` print: the tests that run, and those that are left out.

use anyhow::Result;
use prio_core::{Costs, Subset};
use serde::Serialize;

use crate::output::{self, Format};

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
        let entry =
            |&test: &usize| Entry { test: ids[test], cost: costs[test], reason: reason(test) };
        Self {
            tests: subset.kept().iter().map(entry).collect(),
            left_out: subset.left_out().iter().map(entry).collect(),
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
            let places = (1..=self.tests.len())
                .map(|place| place.to_string())
                .chain(std::iter::repeat("-".into()));
            let entries = places.zip(self.tests.iter().chain(&self.left_out));
            let row = |(place, entry): (String, &Entry<'_>)| {
                vec![place, entry.test.into(), entry.reason.clone()]
            };
            output::table(&[">#", "test", "reason"], entries.map(row))?;
        } else {
            output::lines(self.tests.iter().map(|entry| entry.test))?;
        }
        Ok(())
    }

    fn what_is_left_out(&self) -> String {
        let cost = |entries: &[Entry<'_>]| entries.iter().map(|entry| entry.cost).sum::<f64>();
        let whole = cost(&self.tests) + cost(&self.left_out);
        let share = if whole > 0.0 { 100.0 * cost(&self.left_out) / whole } else { 0.0 };
        let (count, all) = (self.left_out.len(), self.tests.len() + self.left_out.len());
        format!("left out {count} of {all} tests, {share:.1}% of the cost")
    }
}
