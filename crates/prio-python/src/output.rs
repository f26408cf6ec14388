//! What a study or a replay gives.

use std::path::PathBuf;

use prio_report::{File, Sheet};
use prio_study::Scoreboard;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::errors::invalid;

/// A column's name and cells.
type Column<'a> = (&'a str, Vec<&'a str>);

#[pyclass(frozen)]
pub(crate) struct Output {
    #[pyo3(get)]
    pub(crate) findings: Vec<String>,
    pub(crate) summary: Value,
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) files: Vec<File>,
}

#[pymethods]
impl Output {
    fn summary(&self) -> String {
        self.summary.to_string()
    }

    fn sheets(&self) -> Vec<(&str, Vec<Column<'_>>)> {
        self.sheets.iter().map(|sheet| (sheet.name, columns(sheet))).collect()
    }

    fn files(&self, ending: &str) -> Vec<(&str, &[u8])> {
        let wanted = self.files.iter().filter(|(name, _)| name.ends_with(ending));
        wanted.map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect()
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let files = self.files.iter().map(|(name, bytes)| (name, bytes));
        let written = py.detach(|| prio_console::out_dir::write(&folder, files));
        written.map_err(|error| PyOSError::new_err(format!("{error:#}")))
    }
}

fn columns(sheet: &Sheet) -> Vec<Column<'_>> {
    let cells = |at: usize| sheet.rows.iter().map(|row| row[at].as_str()).collect();
    sheet.header.iter().enumerate().map(|(at, name)| (*name, cells(at))).collect()
}

/// The ranking of `technique` as JSON. `units` has each technique's score on each unit.
#[pyfunction]
pub(crate) fn compare(technique: &str, units: Vec<Vec<(String, f64)>>) -> PyResult<String> {
    let mut board = Scoreboard::new();
    for (at, scores) in units.iter().enumerate() {
        for (name, score) in scores.iter().filter(|(_, score)| !score.is_nan()) {
            prio_core::check_amount(score.abs()).map_err(crate::errors::about(name))?;
        }
        board.push(at.to_string(), scores.iter().map(|(name, score)| (name.as_str(), *score)));
    }
    let ranking = board.ranking(technique);
    Ok(json!(ranking.ok_or_else(|| invalid(format_args!("`{technique}` has no score")))?)
        .to_string())
}
