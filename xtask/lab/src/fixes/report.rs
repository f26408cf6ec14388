//! The reported faults, each with the commit that fixed it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::base::{file_name, in_main_folder};
use super::git::Repository;
use crate::measure::names::write_table;

/// Minor, major and critical on the 2001 paper's linear scale.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Low = 2,
    High = 4,
    Critical = 5,
}

#[derive(Deserialize)]
struct Row {
    fault: String,
    fixed_in: String,
    severity: Severity,
}

pub struct Report {
    pub fault: String,
    pub commit: String,
    pub severity: u8,
    /// The main sources and resources that the fix edited.
    pub files: Vec<String>,
    date: String,
}

impl Report {
    pub fn short_commit(&self) -> &str {
        &self.commit[..8]
    }
}

/// Those whose fix `repository` has, oldest first.
pub fn read(table: &Path, repository: &Repository) -> Result<Vec<Report>> {
    let reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(table);
    let mut reader = reader.with_context(|| format!("cannot read {}", table.display()))?;
    let mut reports: Vec<Report> = Vec::new();
    for row in reader.deserialize() {
        let Row { fault, fixed_in, severity } =
            row.with_context(|| format!("in {}", table.display()))?;
        let Some(commit) = repository.find(&fixed_in)? else { continue };
        let is_new = reports.iter().all(|it| it.fault != fault && it.commit != commit);
        ensure!(is_new, "{} lists `{fault}` or its fix twice", table.display());
        let mut files = repository.edited_by(&commit)?;
        files.retain(|path| in_main_folder(path).is_some());
        let date = repository.date_of(&commit)?;
        reports.push(Report { fault, commit, severity: severity as u8, files, date });
    }
    reports.sort_by(|a, b| a.date.cmp(&b.date));
    Ok(reports)
}

/// A file goes by its bare name, which stays the same when its package or source folder moves.
pub fn write(reports: &[Report], path: &Path) -> Result<()> {
    let mut rows = Vec::new();
    for Report { fault, date, severity, files, .. } in reports {
        let sources = files.iter().filter(|file| file.ends_with(".java"));
        for name in sources.map(|file| file_name(file)).collect::<BTreeSet<_>>() {
            rows.push([fault.clone(), date.clone(), severity.to_string(), name.into()]);
        }
    }
    write_table(path, ["fault", "fixed", "severity", "file"], rows.into_iter())
}
