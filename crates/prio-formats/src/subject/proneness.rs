//! `fault-index.tsv` and `metrics.tsv`: how prone each function is to faults in each version.

use std::collections::HashSet;
use std::sync::Arc;

use prio_core::{CodeMetrics, Version, Weights};

use super::Reading;
use super::code::Code;
use super::folder::Folder;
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
        let mut indexes = None;
        if let Some(table) = folder.table("fault-index", FAULT_INDEX)? {
            let column = table.column("fault_index")?;
            let read = |table: &mut Table, row: &Row, function: &str| {
                table.amount(row, column, ("fault index", function))
            };
            indexes = Some(self.rows(table, code, versions, false, read)?);
        }
        let mut metrics = None;
        if let Some(table) = folder.table("metrics", METRICS)? {
            let file = table.name().to_owned();
            let keys = [table.column("version")?, table.column("function")?];
            let mut columns = None;
            let read = |table: &mut Table, row: &Row, function: &str| {
                let columns = columns.get_or_insert_with(|| number_columns(table, row, keys));
                read_metrics(table, row, columns, function)
            };
            let rows = self.rows(table, code, versions, true, read)?;
            if !rows.keys.iter().any(|(version, _)| version.is_none()) {
                let cause = format!("no row has the version `{BASE}`, which is the code before");
                return Err(Error::invalid(file, None, cause));
            }
            metrics = Some(rows);
        }
        let (list, functions) = (&mut versions.list, code.functions.len());
        let invalid = |cause: String| Error::invalid(&folder.path, None, cause);
        if indexes.is_some() || metrics.is_some() {
            let cells = list.len().saturating_mul(functions);
            limits::check(cells, VERSIONS_BY_FUNCTIONS, "versions times functions")
                .map_err(invalid)?;
        }
        let added = indexes.map_or(Ok(()), |rows| add_indexes(list, functions, &rows));
        let added = added.and(metrics.map_or(Ok(()), |rows| add_metrics(list, functions, &rows)));
        added.map_err(|cause| invalid(cause.to_string()))
    }

    fn rows(
        &mut self,
        mut table: Table,
        code: &mut Code,
        versions: &mut Versions,
        has_base: bool,
        mut read_numbers: impl FnMut(&mut Table, &Row, &str) -> Result<(), String>,
    ) -> Result<Rows> {
        let (version, function) = (table.column("version")?, table.column("function")?);
        let (mut keys, mut seen) = (Vec::new(), HashSet::new());
        table.each_row(|table, row| {
            let (version, function) =
                (id(row, version, "version")?, id(row, function, "function")?);
            let is_base = has_base && version.eq_ignore_ascii_case(BASE);
            let number = if is_base { None } else { Some(versions.number(version)?) };
            let key = (number, code.function(function, table, row.line)?);
            if !seen.insert(key) {
                return Err(format!(
                    "a second row for {} in {}",
                    quoted(function),
                    quoted(version)
                ));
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
) -> Result<(), String> {
    if columns.is_empty() {
        return Err("the row has no metric".into());
    }
    columns.iter().try_for_each(|&column| {
        let text = row.get(column).trim();
        table.numbers.read(text, row.line).map(drop).ok_or_else(|| {
            let metric = quoted(table.header.get(column));
            format!("the metric {metric} of {} {}", quoted(function), not_a_number(text))
        })
    })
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
