//! A sheet of an `.xlsx` workbook as tab-separated text, with a line for each of its rows.

use std::error::Error as StdError;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx};

use super::header::{self, Columns};
use super::writer::CsvWriter;
use crate::error::{Warnings, quoted};
use crate::file::too_large;
use crate::input::Input;
use crate::limits::WORKBOOK_BYTES;
use crate::{Error, Result};

/// The most rows and columns that Excel has.
const SHEET_SIZE: (u32, u32) = (1 << 20, 1 << 14);

type Workbook = Xlsx<Cursor<Vec<u8>>>;
type Fallible<T> = std::result::Result<T, Box<dyn StdError>>;

/// The first sheet that has `columns`, or else the first of all.
pub(super) fn sheet_with(
    columns: Columns,
    input: Input,
    warnings: &mut Warnings,
) -> Result<Input<'static>> {
    let name = input.name.clone();
    let mut workbook = open(input.into_bytes()).map_err(|cause| unreadable(&name, cause))?;
    let mut allowance = WORKBOOK_BYTES;
    let columns = Columns { blank_corner: false, ..columns };
    let mut first = None;
    let mut chosen: Option<(String, Input)> = None;
    for title in workbook.sheet_names() {
        let text = as_text(&mut workbook, &title, &mut allowance)
            .map_err(|cause| unreadable(&name, cause))?;
        let sheet = Input::new(&name, Cursor::new(text))?;
        match &chosen {
            _ if header::locate(&sheet, columns).is_err() => first = first.or(Some(sheet)),
            None => chosen = Some((quoted(&title), sheet)),
            Some((read, _)) => {
                let message = format!("the sheet {read} is read, and {} is not", quoted(&title));
                warnings.add("sheet", None, message);
            }
        }
    }
    chosen.map(|(_, sheet)| sheet).or(first).ok_or_else(|| unreadable(&name, "it has no sheet"))
}

fn unreadable(file: &Path, cause: impl Display) -> Error {
    Error::invalid(file, None, format_args!("as an .xlsx workbook: {cause}"))
}

fn open(bytes: impl Read) -> Fallible<Workbook> {
    let mut packed = Vec::new();
    let mut allowance = WORKBOOK_BYTES;
    spend(&mut allowance, bytes.take(WORKBOOK_BYTES as u64 + 1).read_to_end(&mut packed)?)?;
    // An archive can lie about its sizes, so each member is unpacked to be measured.
    let mut allowance = WORKBOOK_BYTES;
    let mut archive = zip::ZipArchive::new(Cursor::new(&packed))?;
    for member in 0..archive.len() {
        let mut member = archive.by_index(member)?.take(allowance as u64 + 1);
        spend(&mut allowance, io::copy(&mut member, &mut io::sink())? as usize)?;
    }
    Ok(Xlsx::new(Cursor::new(packed))?)
}

fn as_text(workbook: &mut Workbook, title: &str, allowance: &mut usize) -> Fallible<Vec<u8>> {
    let mut cells = Vec::new();
    let mut reader = match workbook.worksheet_cells_reader(title) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        reader => reader?,
    };
    while let Some(cell) = reader.next_cell()? {
        let (row, column) = cell.get_position();
        let text = cell_text(cell.get_value());
        if row >= SHEET_SIZE.0 || column >= SHEET_SIZE.1 {
            return Err("a cell lies outside the sheet".into());
        }
        if !text.is_empty() {
            spend(allowance, text.len())?;
            cells.push((row as usize, column as usize, text));
        }
    }
    cells.sort_by_key(|&(row, column, _)| (row, column));
    let width = cells.iter().map(|(_, column, _)| column + 1).max().unwrap_or(0);
    let mut out = CsvWriter::tab_separated(Vec::new());
    let mut next_row = 0;
    for cells in cells.chunk_by(|a, b| a.0 == b.0) {
        let row = cells[0].0;
        spend(allowance, width + row - next_row)?;
        (next_row..row).try_for_each(|_| out.row([""]))?;
        let mut texts = vec![""; width];
        cells.iter().for_each(|(_, column, text)| texts[*column] = text);
        out.row(texts)?;
        next_row = row + 1;
    }
    Ok(out.finish()?)
}

fn cell_text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => on_one_line(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            on_one_line(text)
        }
        DataRef::DateTime(time) if time.is_duration() => (time.as_f64() * 86_400.0).to_string(),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03}")
        }
    }
}

fn on_one_line(text: &str) -> String {
    text.trim().replace(['\r', '\n'], " ")
}

fn spend(allowance: &mut usize, bytes: usize) -> io::Result<()> {
    if bytes > *allowance {
        return Err(too_large("its content", WORKBOOK_BYTES as u64));
    }
    *allowance -= bytes;
    Ok(())
}
