//! `tests.tsv`, and the tables with a list for each test.

use prio_core::{Costs, Ids, MatrixBuilder};

use super::error::SubjectError;
use super::folder::Folder;
use super::list::Item;
use super::names::declare;
use super::numbering::Numbering;
use super::reading::Reading;
use crate::error::quoted;
use crate::limits::TESTS;
use crate::table::{Columns, Table, id};
use crate::{Error, Result};

pub(super) const COVERS: Columns = Columns::new(&["test", "covers"], &[]);
pub(super) const DETECTS: Columns = Columns::new(&["test", "detects"], &[]);

impl Reading {
    pub(super) fn tests(&mut self, folder: &Folder) -> Result<(Ids, Costs)> {
        let Some(mut table) = folder.table("tests", Columns::new(&["test"], &["cost"]))? else {
            let cause = "there is no tests.tsv, which a subject needs (a series has releases.tsv)";
            return Err(Error::invalid(&folder.path, None, cause));
        };
        let test = table.column("test")?;
        let cost = table.find("cost")?;
        let mut tests = Ids::new();
        table.each_row(|table, row| -> Result<(), SubjectError> {
            let id = id(row, test, "test")?;
            declare(&mut tests, id, "test", TESTS)?;
            Ok(table.amount_or_one(row, cost, ("cost", id))?)
        })?;
        let file = table.name().to_owned();
        let costs = self.finish_without_totals(table, &mut tests)?;
        if tests.is_empty() {
            return Err(Error::invalid(file, None, "the table has no test"));
        }
        Ok((tests, Costs::new(costs).map_err(|cause| Error::invalid(file, None, cause))?))
    }

    /// Streams a table of coverage or detections into a row for each test and a column for each of
    /// `numbering`'s slots.
    pub(super) fn lists_by_test(
        &mut self,
        mut table: Table,
        list: &str,
        tests: &Ids,
        numbering: &mut Numbering,
    ) -> Result<MatrixBuilder> {
        let test = table.column("test")?;
        let list = table.column(list)?;
        let mut builder = MatrixBuilder::new();
        let mut first_lines = vec![None; tests.len()];
        table.each_row(|table, row| {
            let id = id(row, test, "test")?;
            let test = tests.position(id).ok_or_else(|| SubjectError::UnknownTest(id.into()))?;
            if let Some(first_line) = first_lines[test].replace(row.line) {
                return Err(SubjectError::SecondList { test: id.into(), first_line });
            }
            let unquoted = !row.get(list).contains('"');
            self.matrix_lists.each_item(row.get(list), |item| {
                if let Item::Text(id) = &item
                    && id.contains([',', ';'])
                    && !id.contains(['(', '[', '<'])
                    && unquoted
                {
                    let message =
                        format_args!("{} is one id; only spaces separate ids", quoted(id));
                    table.warnings.add("commas", Some(row.line), message);
                }
                Ok(numbering.add(&item, |slots| builder.insert_range(test, slots))?)
            })
        })?;
        self.finish(table)?;
        Ok(builder)
    }
}
