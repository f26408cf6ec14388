//! `reports.tsv`: the faults that were reported in a subject's program, and the files of their fixes.

use prio_core::{FaultReport, Ids};

use super::folder::Folder;
use super::reading::Reading;
use crate::error::quoted;
use crate::limits::{self, NAMES, OverLimit};
use crate::table::{Columns, RowError, id};
use crate::time::{format_time, parse_time};
use crate::{Error, Result};

pub(super) const COLUMNS: [&str; 4] = ["fault", "fixed", "severity", "file"];

/// What is wrong with a row.
#[derive(Debug, thiserror::Error)]
enum ReportError {
    #[error("{} is not a time, such as 2024-01-31T12:00:00Z", quoted(.0))]
    Time(String),
    #[error("the fault {} has another time or severity in line {first_line}", quoted(.fault))]
    Disagrees { fault: String, first_line: u64 },
    #[error(transparent)]
    Row(#[from] RowError),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

/// A row, less its severity, which is known only once the whole table has shown its decimal mark.
struct Edit {
    line: u64,
    fault: usize,
    fixed: i64,
    file: String,
}

impl Reading {
    /// A folder may hold a table of this name for other purposes. So one that cannot be read is
    /// passed over with a warning.
    pub(super) fn reports(&mut self, folder: &Folder) -> Vec<FaultReport> {
        self.read_reports(folder).unwrap_or_else(|error| {
            self.warnings.push(format!("{error}; the table is ignored"));
            Vec::new()
        })
    }

    fn read_reports(&mut self, folder: &Folder) -> Result<Vec<FaultReport>> {
        let Some(mut table) = folder.table("reports", Columns::new(&COLUMNS, &[]))? else {
            return Ok(Vec::new());
        };
        let fault = table.column("fault")?;
        let fixed = table.column("fixed")?;
        let severity = table.column("severity")?;
        let file = table.column("file")?;
        let mut faults = Ids::new();
        let mut edits = Vec::new();
        table.each_row(|table, row| -> Result<(), ReportError> {
            limits::ensure(edits.len() + 1, NAMES, "rows")?;
            let fault = id(row, fault, "fault")?;
            let time = row.get(fixed);
            edits.push(Edit {
                line: row.line,
                fault: faults.intern(fault),
                fixed: parse_time(time).ok_or_else(|| ReportError::Time(time.into()))?,
                file: row.get(file).into(),
            });
            Ok(table.amount(row, severity, ("severity", fault))?)
        })?;
        let path = table.name().to_owned();
        let severities = self.finish(table)?;

        let mut first_rows = Vec::new();
        let mut files = vec![Ids::new(); faults.len()];
        for (row, edit) in edits.iter().enumerate() {
            if edit.fault == first_rows.len() {
                first_rows.push(row);
            }
            let first = first_rows[edit.fault];
            if edit.fixed != edits[first].fixed || severities[row] != severities[first] {
                let fault = faults[edit.fault].into();
                let cause = ReportError::Disagrees { fault, first_line: edits[first].line };
                return Err(Error::invalid(path, Some(edit.line), cause));
            }
            if !edit.file.is_empty() {
                files[edit.fault].intern(&edit.file);
            }
        }
        let mut reports = Vec::new();
        for (fault, row) in first_rows.into_iter().enumerate() {
            let files = files[fault].iter().map(String::from).collect();
            let report = FaultReport::new(&faults[fault], edits[row].fixed, severities[row], files);
            reports.push(report.map_err(|cause| Error::invalid(&path, None, cause))?);
        }
        Ok(reports)
    }
}

/// A row for each file of each report. A report with no file gets one with an empty cell.
pub(super) fn rows(reports: &[FaultReport]) -> Vec<Vec<String>> {
    let no_file = [String::new()];
    let mut rows = Vec::new();
    for report in reports {
        let files = if report.files().is_empty() { &no_file } else { report.files() };
        for file in files {
            rows.push(vec![
                report.fault().into(),
                format_time(report.fixed()),
                report.severity().to_string(),
                file.clone(),
            ]);
        }
    }
    rows
}
