//! Tables saved as `.xlsx`.

use std::io::{Cursor, Write};

use prio_formats::limits::WORKBOOK_BYTES;
use rust_xlsxwriter::Workbook;
use zip::write::SimpleFileOptions;

use crate::grid::GRID;
use crate::{clean, grid, refused, warned};

/// Each CSV as a sheet, from cell B3 on.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for csv in sheets {
        let sheet = workbook.add_worksheet();
        for (line, row) in csv.lines().zip(2..) {
            for (cell, column) in line.split(',').zip(1..) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn the_sheet_with_the_header_is_the_table() {
    assert_eq!(clean(grid(workbook(&["About this file,by,us", GRID]))), clean(grid(GRID)));
    let two = grid(workbook(&[GRID, "test,f9\nZ,x"]));
    assert_eq!(warned(two, "`Sheet1` is read, and `Sheet2` is not"), clean(grid(GRID)));
}

#[test]
fn a_message_names_the_row_of_the_sheet() {
    refused(grid(workbook(&["test,cost\nA,-3"])), "line 4: the cost of `A` is -3");
}

#[test]
fn a_damaged_workbook_is_refused() {
    refused(grid(&workbook(&[GRID])[..900]), "as an .xlsx workbook");
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    archive.start_file("xl/sharedStrings.xml", options).unwrap();
    archive.write_all(&vec![b' '; WORKBOOK_BYTES + 1]).unwrap();
    refused(grid(archive.finish().unwrap().into_inner()), "larger than 64 MiB");
}
