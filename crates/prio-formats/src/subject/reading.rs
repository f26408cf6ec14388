//! The state of reading a folder. Each table's file adds its own methods.

use std::fmt::Display;
use std::path::Path;

use super::list::Lists;
use crate::Result;
use crate::error::located;
use crate::limits::{MEMBER_RANGE_TOTAL, RANGE_TOTAL};
use crate::table::Table;

/// What all the tables of one subject share while they are read.
pub(super) struct Reading {
    /// The lists that go into matrices a range at a time.
    pub(super) matrix_lists: Lists,
    /// The lists whose ids are looked up one by one.
    pub(super) member_lists: Lists,
    pub(super) warnings: Vec<String>,
}

impl Reading {
    pub(super) fn new() -> Self {
        Self {
            matrix_lists: Lists::new(RANGE_TOTAL),
            member_lists: Lists::new(MEMBER_RANGE_TOTAL),
            warnings: Vec::new(),
        }
    }

    /// Keeps the table's warnings, and returns its numbers.
    pub(super) fn finish(&mut self, table: Table) -> Result<Vec<f64>> {
        Ok(table.finish()?.warn(|warning| self.warnings.push(warning)))
    }

    pub(super) fn warn(&mut self, file: &Path, line: Option<u64>, message: impl Display) {
        self.warnings.push(located(file, line, message));
    }
}
