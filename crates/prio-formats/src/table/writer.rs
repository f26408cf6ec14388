//! Writes tables whose cells stay text in a spreadsheet.

use std::io::{self, BufWriter, Write};

/// Writes rows as CSV or TSV. prio's readers give back every cell as it was.
///
/// A cell that a spreadsheet would run as a formula gets an apostrophe before it.
///
/// ```
/// let mut csv = prio_formats::CsvWriter::new(Vec::new());
/// csv.row(["=1+1", "-0.5", "a, b"])?;
/// assert_eq!(csv.finish()?, b"'=1+1,-0.5,\"a, b\"\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    out: BufWriter<W>,
    delimiter: u8,
}

impl<W: Write> CsvWriter<W> {
    /// A writer with commas between cells. It has a buffer of its own.
    pub fn new(out: W) -> Self {
        Self { out: BufWriter::new(out), delimiter: b',' }
    }

    /// A writer with tabs between cells.
    pub fn tab_separated(out: W) -> Self {
        Self { delimiter: b'\t', ..Self::new(out) }
    }

    /// Writes one row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        for (column, cell) in cells.into_iter().enumerate() {
            let cell = cell.as_ref();
            if column > 0 {
                self.out.write_all(&[self.delimiter])?;
            }
            let guard = if needs_guard(cell) { "'" } else { "" };
            if needs_quotes(cell) {
                write!(self.out, "\"{guard}{}\"", cell.replace('"', "\"\""))?;
            } else {
                self.out.write_all(guard.as_bytes())?;
                self.out.write_all(cell.as_bytes())?;
            }
        }
        self.out.write_all(b"\n")
    }

    /// Writes what is buffered, and hands back the destination.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        self.out.into_inner().map_err(io::IntoInnerError::into_error)
    }
}

/// Every usual delimiter is quoted, because a spreadsheet may split at another than ours.
fn needs_quotes(cell: &str) -> bool {
    cell.bytes().any(|byte| matches!(byte, b'"' | b',' | b';' | b'\t' | b'\r' | b'\n'))
        || cell.starts_with(is_lost_at_an_end)
        || cell.ends_with(is_lost_at_an_end)
}

/// Whether a reader trims `character` from a cell that has no quotes.
fn is_lost_at_an_end(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// A cell that only looks guarded is guarded too, so that [`unguard`] can tell the two apart.
fn needs_guard(cell: &str) -> bool {
    let rest = cell.trim_start_matches('\'');
    (rest.starts_with(['\t', '\r']) || rest.trim_start().starts_with(['=', '+', '-', '@']))
        && !cell.parse().is_ok_and(f64::is_finite)
}

pub(super) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}
