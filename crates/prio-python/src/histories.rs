//! Histories of runs.

use std::path::PathBuf;
use std::sync::Arc;

use prio_formats::{parse_changes, parse_history};
use prio_study::replay::add_changes;
use pyo3::prelude::*;

use crate::errors::read;

#[pyclass(frozen)]
pub(crate) struct History(pub(crate) Arc<prio_core::History>);

#[pymethods]
impl History {
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, changes: Option<PathBuf>) -> PyResult<Self> {
        let history = read(py, || prio_console::inputs::read_history(&path, changes.as_deref()))?;
        Ok(Self(history.into()))
    }

    #[staticmethod]
    fn parse(py: Python<'_>, csv: &[u8], changes: Option<&[u8]>) -> PyResult<Self> {
        let mut history = read(py, || parse_history("the table", csv))?;
        if let Some(csv) = changes {
            let changes = read(py, || parse_changes("the table of changes", csv, &history))?;
            add_changes(&mut history, &changes);
        }
        Ok(Self(history.into()))
    }

    fn tests(&self) -> Vec<&str> {
        self.0.tests.iter().collect()
    }

    fn builds(&self) -> Vec<&str> {
        self.0.runs.iter().map(|run| run.id.as_str()).collect()
    }
}
