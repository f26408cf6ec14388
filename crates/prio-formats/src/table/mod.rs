//! A table as people save it: any usual delimiter and encoding, a title, empty rows, or a workbook.

mod header;
mod records;
mod workbook;
mod writer;

use std::fmt::Display;
use std::path::Path;

pub(crate) use header::{Columns, is_named};
pub(crate) use records::Row;
pub use writer::CsvWriter;

use self::records::Records;
use crate::error::{Warnings, quoted};
use crate::input::Input;
use crate::numbers::{BadNumber, Numbers};
use crate::{Error, Parsed, Result, Syntax};

/// What can be wrong with a row of any table.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RowError {
    #[error("the row is ragged: it has {}, and the header has {header}", count_cells(*.cells))]
    UnlikeHeader { cells: usize, header: usize },
    #[error("the row is ragged: it has {}, and line {first_line} has {first}", count_cells(*.cells))]
    UnlikeFirstRow { cells: usize, first_line: u64, first: usize },
    #[error("the row names no {0}")]
    NoId(&'static str),
    #[error("the {what} of {} {fault}", quoted(.owner))]
    Amount { what: &'static str, owner: String, fault: BadNumber },
}

fn count_cells(cells: usize) -> String {
    format!("{cells} cell{}", if cells == 1 { "" } else { "s" })
}

pub(crate) struct Table<'a> {
    records: Records<'a>,
    pub(crate) header: Row,
    header_width: usize,
    /// The line and the number of cells of the first row under the header.
    first_row: Option<(u64, usize)>,
    /// The line of the row that was read last.
    pub(crate) last_line: u64,
    pub(crate) numbers: Numbers,
    pub(crate) warnings: Warnings,
}

impl<'a> Table<'a> {
    pub(crate) fn open(path: &Path, columns: Columns) -> Result<Self> {
        Self::new(Input::open(path)?, columns)
    }

    pub(crate) fn new(mut input: Input<'a>, columns: Columns) -> Result<Self> {
        let mut warnings = Warnings::default();
        if input.syntax() == Syntax::Workbook {
            input = workbook::sheet_with(columns, input, &mut warnings)?;
        }
        let layout = header::locate(&input, columns)?;
        let mut records = Records::new(input.into_text(None), layout.delimiter);
        let mut header = Row::default();
        for _ in 0..=layout.rows_above {
            records.read(&mut header)?;
        }
        let header_width = header.width();
        let numbers = Numbers::default();
        Ok(Self { records, header, header_width, first_row: None, last_line: 0, numbers, warnings })
    }

    pub(crate) fn name(&self) -> &Path {
        self.records.text.name()
    }

    /// The column called `name`, in any letter case or spacing.
    pub(crate) fn find(&self, name: &str) -> Result<Option<usize>> {
        match header::matches(&self.header, name)[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            _ => Err(self.invalid(&self.header, format_args!("two columns are called `{name}`"))),
        }
    }

    pub(crate) fn column(&self, name: &str) -> Result<usize> {
        self.find(name)?
            .ok_or_else(|| self.invalid(&self.header, format_args!("there is no column `{name}`")))
    }

    /// Calls `each` with every row under the header. What it says is wrong gets the row's line.
    pub(crate) fn each_row<E: Display>(
        &mut self,
        mut each: impl FnMut(&mut Self, &Row) -> Result<(), E>,
    ) -> Result<()> {
        let mut row = Row::default();
        while self.records.read(&mut row)? {
            self.last_line = row.line;
            self.check_shape(&row).map_err(|cause| self.invalid(&row, cause))?;
            each(self, &row).map_err(|cause| self.invalid(&row, cause))?;
        }
        Ok(())
    }

    fn check_shape(&mut self, row: &Row) -> Result<(), RowError> {
        let (first_line, first) = *self.first_row.get_or_insert((row.line, row.len()));
        if row.len() < self.header_width {
            Err(RowError::UnlikeHeader { cells: row.len(), header: self.header_width })
        } else if row.width() > self.header_width {
            Err(RowError::UnlikeHeader { cells: row.width(), header: self.header_width })
        } else if self.records.delimiter == b',' && row.len() != first {
            // A stray comma shifts the cells after it, even if the one that falls off is empty.
            Err(RowError::UnlikeFirstRow { cells: row.len(), first_line, first })
        } else {
            Ok(())
        }
    }

    /// Adds the `what` of `owner` to the table's numbers.
    pub(crate) fn amount(
        &mut self,
        row: &Row,
        column: usize,
        (what, owner): (&'static str, &str),
    ) -> Result<(), RowError> {
        let read = self.numbers.read_amount(row.get(column).trim(), row.line);
        read.map_err(|fault| RowError::Amount { what, owner: owner.into(), fault })
    }

    /// The same where the default is 1. An empty cell gets a warning.
    pub(crate) fn amount_or_one(
        &mut self,
        row: &Row,
        column: Option<usize>,
        (what, owner): (&'static str, &str),
    ) -> Result<(), RowError> {
        match column {
            Some(column) if !row.get(column).is_empty() => {
                return self.amount(row, column, (what, owner));
            }
            Some(_) => {
                let message =
                    format_args!("the {what} of {} is empty, and taken as 1", quoted(owner));
                self.warnings.add(what, Some(row.line), message);
            }
            None => {}
        }
        self.numbers.push(1.0);
        Ok(())
    }

    pub(crate) fn invalid(&self, row: &Row, cause: impl Display) -> Error {
        self.records.text.invalid(row.line, cause)
    }

    /// The numbers in the order in which they were added, and the warnings.
    pub(crate) fn finish(mut self) -> Result<Parsed<Vec<f64>>> {
        let text = &self.records.text;
        let (values, doubt) = self.numbers.finish(self.records.delimiter == b';');
        if let Some(doubt) = doubt {
            if doubt.guessed {
                let fix = "write it with no thousands separator, or with a fourth decimal";
                return Err(text.invalid(doubt.line, format_args!("{}; {fix}", doubt.message)));
            }
            self.warnings.add("separator", Some(doubt.line), doubt.message);
        }
        Ok(Parsed::new(values, self.warnings.about(text.name())))
    }
}

/// The cell in `column`, which names a `what` and so cannot be empty.
pub(crate) fn id<'r>(row: &'r Row, column: usize, what: &'static str) -> Result<&'r str, RowError> {
    match row.get(column) {
        "" => Err(RowError::NoId(what)),
        id => Ok(id),
    }
}

/// A mark as people make one, or `None` for other text.
pub(crate) fn yes_or_no(cell: &str) -> Option<bool> {
    const YES: &[&str] = &["x", "1", "yes", "y", "true", "1.0", "1,0", "×", "✓", "✔"];
    const NO: &[&str] = &["", "0", "no", "n", "false", "0.0", "0,0", "-", "–", "."];
    let cell = cell.trim();
    if is_among(NO, cell) {
        Some(false)
    } else if is_among(YES, cell) {
        Some(true)
    } else {
        None
    }
}

/// Whether a spreadsheet might label its sums so.
pub(crate) fn is_total(label: &str) -> bool {
    const LABELS: &[&str] = &["total", "totals", "grand total", "sum", "summe", "gesamt"];
    is_among(LABELS, label.trim_end_matches(':'))
}

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}
