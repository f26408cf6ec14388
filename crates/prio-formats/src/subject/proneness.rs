//! `fault-index.tsv` and `metrics.tsv`: how prone each function is to faults in each version.

use std::collections::HashSet;
use std::sync::Arc;

use prio_core::{CodeMetrics, Version, Weights};

use super::code::Code;
use super::error::SubjectError;
use super::folder::Folder;
use super::reading::Reading;
use super::versions::Versions;
use crate::error::quoted;
use crate::limits::{self, VERSIONS_BY_FUNCTIONS};
use crate::numbers::{not_a_number, number};
use crate::table::{Columns, Row, Table, id};
use crate::{Error, Result};

/// The version that stands for the code before, in `metrics.tsv`.
pub(super) const BASE: &str = "base";

const FAULT_INDEX: Columns = Columns::new(&["version", "function", "fault_index"], &[]);
const METRICS: Columns = Columns::new(&["version", "function"], &[]);

/// A table's numbers, with each row's version (`None` is the base) and function.
#[derive(Default)]
struct Rows {
    keys: Vec<(Option<usize>, usize)>,
    values: Vec<f64>,
}

impl Reading {
    /// Reads the last tables that can name a function, and adds them to the versions.
    pub(super) fn proneness(
        &mut self,
        folder: &Folder,
        code: &mut Code,
        versions: &mut Versions,
    ) -> Result<()> {
        let indexes = self.fault_indexes(folder, code, versions)?;
        let metrics = self.metrics(folder, code, versions)?;
        if indexes.is_none() && metrics.is_none() {
            return Ok(());
        }
        let functions = code.functions.len();
        let cells = versions.list.len().saturating_mul(functions);
        limits::ensure(cells, VERSIONS_BY_FUNCTIONS, "versions times functions")
            .map_err(|cause| Error::invalid(&folder.path, None, cause))?;
        if let Some(rows) = indexes {
            add_indexes(&mut versions.list, functions, &rows)
                .map_err(|cause| Error::invalid(&folder.path, None, cause))?;
        }
        if let Some(rows) = metrics {
            add_metrics(&mut versions.list, functions, &rows)
                .map_err(|cause| Error::invalid(&folder.path, None, cause))?;
        }
        Ok(())
    }

    fn fault_indexes(
        &mut self,
        folder: &Folder,
        code: &mut Code,
        versions: &mut Versions,
    ) -> Result<Option<Rows>> {
        let Some(table) = folder.table("fault-index", FAULT_INDEX)? else { return Ok(None) };
        let column = table.column("fault_index")?;
        let rows = self.rows(table, code, versions, false, |table, row, function| {
            Ok(table.amount(row, column, ("fault index", function))?)
        })?;
        Ok(Some(rows))
    }

    fn metrics(
        &mut self,
        folder: &Folder,
        code: &mut Code,
        versions: &mut Versions,
    ) -> Result<Option<Rows>> {
        let Some(table) = folder.table("metrics", METRICS)? else { return Ok(None) };
        let file = table.name().to_owned();
        let keys = [table.column("version")?, table.column("function")?];
        let mut columns = None;
        let rows = self.rows(table, code, versions, true, |table, row, function| {
            let columns = columns.get_or_insert_with(|| number_columns(table, row, keys));
            read_metrics(table, row, columns, function)
        })?;
        if !rows.keys.iter().any(|(version, _)| version.is_none()) {
            let cause = format!("no row has the version `{BASE}`, which is the code before");
            return Err(Error::invalid(file, None, cause));
        }
        Ok(Some(rows))
    }

    fn rows(
        &mut self,
        mut table: Table,
        code: &mut Code,
        versions: &mut Versions,
        has_base: bool,
        mut read_numbers: impl FnMut(&mut Table, &Row, &str) -> Result<(), SubjectError>,
    ) -> Result<Rows> {
        let version = table.column("version")?;
        let function = table.column("function")?;
        let mut keys = Vec::new();
        let mut seen = HashSet::new();
        table.each_row(|table, row| {
            let version = id(row, version, "version")?;
            let function = id(row, function, "function")?;
            let is_base = has_base && version.eq_ignore_ascii_case(BASE);
            let number = if is_base { None } else { Some(versions.number(version)?) };
            let key = (number, code.function(function, table, row.line)?);
            if !seen.insert(key) {
                return Err(SubjectError::SecondRow {
                    function: function.into(),
                    version: version.into(),
                });
            }
            keys.push(key);
            read_numbers(table, row, function)
        })?;
        Ok(Rows { keys, values: self.finish(table)? })
    }
}

/// The columns that hold metrics, going by the first row.
fn number_columns(table: &mut Table, row: &Row, keys: [usize; 2]) -> Vec<usize> {
    let mut columns = Vec::new();
    for (column, title) in table.header.cells().enumerate() {
        if keys.contains(&column) || title.is_empty() {
            continue;
        }
        if number(row.get(column).trim()).is_some() {
            columns.push(column);
        } else {
            let message =
                format_args!("the column {} has no number here, and is ignored", quoted(title));
            table.warnings.add("column", Some(row.line), message);
        }
    }
    columns
}

fn read_metrics(
    table: &mut Table,
    row: &Row,
    columns: &[usize],
    function: &str,
) -> Result<(), SubjectError> {
    if columns.is_empty() {
        return Err(SubjectError::NoMetric);
    }
    for &column in columns {
        let text = row.get(column).trim();
        if table.numbers.read(text, row.line).is_none() {
            return Err(SubjectError::Metric {
                metric: table.header.get(column).into(),
                function: function.into(),
                fault: not_a_number(text),
            });
        }
    }
    Ok(())
}

fn add_indexes(
    versions: &mut [Version],
    functions: usize,
    rows: &Rows,
) -> Result<(), prio_core::Error> {
    let mut indexes = vec![vec![0.0; functions]; versions.len()];
    for (&(version, function), &value) in rows.keys.iter().zip(&rows.values) {
        indexes[version.expect("this table has no base")][function] = value;
    }
    for (version, indexes) in versions.iter_mut().zip(indexes) {
        version.fault_index = Some(Weights::new(indexes)?);
    }
    Ok(())
}

fn add_metrics(
    versions: &mut [Version],
    functions: usize,
    rows: &Rows,
) -> Result<(), prio_core::Error> {
    let mut base = vec![None; functions];
    let mut currents = vec![None; versions.len()];
    let values = rows.values.chunks(rows.values.len() / rows.keys.len());
    for (&(version, function), values) in rows.keys.iter().zip(values) {
        let side = match version {
            Some(version) => currents[version].get_or_insert_with(|| vec![None; functions]),
            None => &mut base,
        };
        side[function] = Some(values.to_vec());
    }
    for (version, current) in versions.iter_mut().zip(currents) {
        let metrics = current.map(|current| CodeMetrics::new(base.clone(), current));
        version.code_metrics = metrics.transpose()?.map(Arc::new);
    }
    Ok(())
}
