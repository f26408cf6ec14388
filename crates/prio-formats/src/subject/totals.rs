//! The row of sums that a spreadsheet puts under a table.

use prio_core::Ids;

use super::reading::Reading;
use crate::Result;
use crate::error::quoted;
use crate::table::{Table, is_total};

impl Reading {
    /// The numbers of a table that has one for each of `ids`. Both lose a last row of totals.
    pub(super) fn finish_without_totals(
        &mut self,
        table: Table,
        ids: &mut Ids,
    ) -> Result<Vec<f64>> {
        let file = table.name().to_owned();
        let line = table.last_line;
        let mut values = self.finish(table)?;
        if let [above @ .., last] = &values[..]
            && is_total(&ids[above.len()])
            && above.len() > 1
            && adds_up(*last, above.iter().sum())
        {
            self.warn(&file, Some(line), totals_warning(&ids[above.len()]));
            values.pop();
            *ids = ids.iter().take(values.len()).collect();
        }
        Ok(values)
    }
}

/// Whether `total` is `sum`, as far as a spreadsheet's rounding shows.
pub(super) fn adds_up(total: f64, sum: f64) -> bool {
    (total - sum).abs() <= 0.01 * sum
}

pub(super) fn totals_warning(label: &str) -> String {
    format!("the row {} sums the rows above it, and is left out", quoted(label))
}
