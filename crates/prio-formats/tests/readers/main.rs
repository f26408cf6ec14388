//! The readers and writers, through the crate's public items and on small files made here.

mod changes;
mod folder;
mod grid;
mod history;
mod junit;
mod lcov;
mod limits;
mod mutation;
mod provenance;
mod reports;
mod sir;
mod test_list;
mod workbook;

use std::fmt::Debug;
use std::fs;

use prio_core::{Matrix, Subject};
use prio_formats::{Parsed, Result, parse_subject, read_subject};
use tempfile::TempDir;

fn files(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, content) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    root
}

/// A subject of these tables, with the tests `a`, `b` and `c` unless they give others.
fn folder(tables: &[(&str, &str)]) -> Result<Parsed<Subject>> {
    read_subject(files(&[&[("tests.tsv", "test\na\nb\nc\n")], tables].concat()).path())
}

fn grid(bytes: impl AsRef<[u8]>) -> Result<Parsed<Subject>> {
    parse_subject("grid.csv", bytes.as_ref())
}

fn rows(matrix: &Matrix) -> Vec<Vec<usize>> {
    (0..matrix.rows()).map(|row| matrix.row(row).collect()).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// The value of a file that gave no warning.
#[track_caller]
fn clean<T>(result: Result<Parsed<T>>) -> T {
    let parsed = result.unwrap();
    assert_eq!(parsed.warnings, [""; 0]);
    parsed.value
}

/// The value of a file that gave one warning, which holds `words`.
#[track_caller]
fn warned<T>(result: Result<Parsed<T>>, words: &str) -> T {
    let Parsed { value, warnings, .. } = result.unwrap();
    assert!(matches!(&warnings[..], [one] if one.contains(words)), "{warnings:?}");
    value
}

#[track_caller]
fn refused<T: Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.is_bad_input() && error.to_string().contains(words), "{error}");
}
