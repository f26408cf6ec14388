//! Tells the kinds of report apart, and reads them.

use std::path::{Path, PathBuf};

use prio_core::History;
use prio_formats::{CoverageReport, Syntax};
use prio_runners::RUNNERS;

use super::error::{BadInput, RecordError};
use super::files::{self, earliest};
use super::junit::{self, JunitRun};
use super::run_report::RunReport;
use super::shards::ReportFile;
use super::warning::{RecordWarning, keep_warnings};
use crate::Error;

/// What the files and folders of one run hold.
pub(super) struct Inputs {
    pub(super) results: Option<Results>,
    pub(super) coverage: Option<Coverage>,
}

pub(super) enum Results {
    Junit(JunitRun),
    Histories(Vec<History>),
    RunReports(Vec<ReportFile>),
}

/// Files of per-test coverage, as one.
#[derive(Default)]
pub(super) struct Coverage {
    pub(super) report: CoverageReport,
    /// When the oldest of them was written, in milliseconds since the Unix epoch.
    pub(super) written: Option<i64>,
}

impl Coverage {
    fn add(&mut self, path: &Path, report: CoverageReport) -> Result<(), prio_formats::Error> {
        if report.tests.is_empty() {
            let mut flags = Vec::new();
            for runner in RUNNERS {
                flags.extend(runner.description().advice.per_test_coverage);
            }
            return Err(BadInput::CoverageLacksTests { flags }.at(path));
        }
        self.report.merge(report);
        self.written = earliest(self.written, files::modified(path));
        Ok(())
    }
}

pub(super) fn read(paths: &[PathBuf], warnings: &mut Vec<RecordWarning>) -> Result<Inputs, Error> {
    let mut junit_files = Vec::new();
    let mut histories = Vec::new();
    let mut run_reports = Vec::new();
    let mut coverage: Option<Coverage> = None;
    for path in files::find(paths, warnings)? {
        match Syntax::of(&path)? {
            Syntax::Json => run_reports.push(ReportFile { suites: RunReport::read(&path)?, path }),
            Syntax::Sqlite => {
                coverage.get_or_insert_default().add(&path, read_coverage_database(&path)?)?;
            }
            Syntax::Lcov => {
                let report = keep_warnings(prio_formats::read_lcov(&path)?, warnings);
                coverage.get_or_insert_default().add(&path, report)?;
            }
            Syntax::Table | Syntax::Workbook if !files::is_named_xml(&path) => {
                histories.push(keep_warnings(prio_formats::read_history(&path)?, warnings));
            }
            _ => junit_files.push(path),
        }
    }

    let has_kind = [!junit_files.is_empty(), !histories.is_empty(), !run_reports.is_empty()];
    if has_kind.into_iter().filter(|&has| has).count() > 1 {
        return Err(RecordError::MixedKinds.into());
    }
    let results = if !junit_files.is_empty() {
        Some(Results::Junit(junit::read(&junit_files, warnings)?))
    } else if !histories.is_empty() {
        Some(Results::Histories(histories))
    } else if !run_reports.is_empty() {
        Some(Results::RunReports(run_reports))
    } else {
        None
    };
    Ok(Inputs { results, coverage })
}

/// Empty if no runner knows the database.
fn read_coverage_database(path: &Path) -> Result<CoverageReport, prio_formats::Error> {
    for runner in RUNNERS {
        if let Some(report) = runner.read_coverage_database(path) {
            return report;
        }
    }
    Ok(CoverageReport::default())
}
