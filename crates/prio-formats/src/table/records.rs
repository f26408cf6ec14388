//! Splits text into rows of cells.

use std::io::BufRead;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::writer::unguard;
use crate::Result;
use crate::limits::{self, COLUMNS};
use crate::text::{NOT_UTF8, Text};

/// One row. Cells that were not quoted have lost the space around them.
#[derive(Debug, Default, Clone)]
pub(crate) struct Row {
    pub(crate) line: u64,
    text: String,
    cells: Vec<Range<usize>>,
}

impl Row {
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The cell in `column`, which is empty if the table or the row has no such column.
    pub(crate) fn get(&self, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|column| self.cells.get(column));
        cell.map_or("", |cell| &self.text[cell.clone()])
    }

    pub(crate) fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    /// The number of cells up to the last that holds something.
    pub(crate) fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

pub(super) struct Records<'a> {
    pub(super) text: Text<'a>,
    pub(super) delimiter: u8,
    splitter: Reader,
    cell: Vec<u8>,
    chunk: Box<[u8]>,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: Text<'a>, delimiter: u8) -> Self {
        let splitter = ReaderBuilder::new().delimiter(delimiter).build();
        Self { text, delimiter, splitter, cell: Vec::new(), chunk: vec![0; 4096].into() }
    }

    /// Reads the next row that is not empty into `row`, or says that there is none.
    pub(super) fn read(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            self.text.start_piece();
            if self.text.skip_to(first_content)?.is_none() {
                return Ok(false);
            }
            row.line = self.text.line();
            row.text.clear();
            row.cells.clear();
            while !self.read_cell(row)? {
                limits::ensure(row.len() + 1, COLUMNS, "cells in a row")
                    .map_err(|cause| self.text.invalid(row.line, cause))?;
            }
            if row.width() > 0 {
                return Ok(true);
            }
        }
    }

    /// Adds a cell to `row`, and says whether it was the last.
    fn read_cell(&mut self, row: &mut Row) -> Result<bool> {
        let first = self.text.skip_to(|bytes| bytes.iter().position(|&byte| byte != b' '))?;
        let is_last = self.split_cell()?;
        let raw = str::from_utf8(&self.cell).map_err(|_| self.text.invalid(row.line, NOT_UTF8))?;
        let raw = raw.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let start = row.text.len();
        // Quotes that do not enclose the whole cell are its text, as in the list `"a b" c`.
        match between_quotes(raw) {
            Some(inner) => row.text.push_str(&inner.replace("\"\"", "\"")),
            None if first == Some(b'"') && !closes_its_quote(raw) => {
                return Err(self
                    .text
                    .invalid(row.line, "a cell opens a quote and does not close it"));
            }
            None => row.text.push_str(raw),
        }
        row.cells.push(row.text.len() - unguard(&row.text[start..]).len()..row.text.len());
        Ok(is_last)
    }

    /// Leaves the next cell in `self.cell` as it stands in the file, quotes and all. The splitter's
    /// own unquoting passes over a stray quote in silence.
    fn split_cell(&mut self) -> Result<bool> {
        self.cell.clear();
        loop {
            let bytes = match self.text.fill_buf() {
                Ok(bytes) => bytes,
                Err(cause) => return Err(self.text.failure(&cause)),
            };
            let (result, taken, _) = self.splitter.read_field(bytes, &mut self.chunk);
            self.cell.extend_from_slice(&bytes[..taken]);
            self.text.consume(taken);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return Ok(true),
                ReadFieldResult::Field { record_end } => {
                    self.cell.pop_if(|_| !record_end);
                    return Ok(record_end);
                }
            }
        }
    }
}

/// Where the first byte is that is neither a space nor the end of a line.
fn first_content(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|byte| !b" \r\n".contains(byte))
}

/// What stands inside a cell that is quoted as a whole, with its own quotes still doubled.
fn between_quotes(cell: &str) -> Option<&str> {
    let inner = cell.strip_prefix('"')?.strip_suffix('"')?;
    inner.split("\"\"").all(|piece| !piece.contains('"')).then_some(inner)
}

fn closes_its_quote(cell: &str) -> bool {
    !cell.contains(['\n', '\r']) && cell[1..].split("\"\"").any(|piece| piece.contains('"'))
}
