//! Subjects: a folder of tables, a series of such folders, or a single file.

mod code;
mod error;
mod faults;
mod folder;
mod grid;
mod labels;
mod list;
mod names;
mod numbering;
mod proneness;
mod provenance;
mod reading;
mod release;
mod reports;
mod series;
mod sir;
mod suites;
mod tests_table;
mod totals;
mod versions;
mod write;

use std::io::Read;
use std::path::Path;

use prio_core::{FaultOrigin, Provenance, Subject};
pub use write::write_subject;

use self::folder::Folder;
use self::labels::Labels;
use self::reading::Reading;
use crate::input::Input;
use crate::table::Columns;
use crate::{Error, Parsed, Result, Syntax, mutation};

/// Reads a subject folder, a series, a grid, a PIT or Stryker report, or an SIR fault matrix. The
/// subject gets the name of the folder or file.
pub fn read_subject(path: impl AsRef<Path>) -> Result<Parsed<Subject>> {
    let path = path.as_ref();
    if !path.is_dir() {
        return single_file(Input::open(path)?);
    }
    // A path such as `.` has a name only in its full form.
    let full = path.canonicalize().unwrap_or_default();
    let name = path.file_name().or(full.file_name()).unwrap_or_default().to_string_lossy();
    let mut reading = Reading::new();
    let subject = reading.subject(&name, &Folder::open(path)?)?;
    Ok(Parsed::new(subject, reading.warnings))
}

/// Reads a subject that is a single file from a stream. `name` stands for its file.
pub fn parse_subject(name: impl AsRef<Path>, bytes: impl Read) -> Result<Parsed<Subject>> {
    single_file(Input::new(name.as_ref(), bytes)?)
}

fn single_file(input: Input) -> Result<Parsed<Subject>> {
    let name = input.name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut provenance = Provenance::default();
    let is_mutation_report = matches!(input.syntax(), Syntax::Xml | Syntax::Json);
    provenance.faults = is_mutation_report.then_some(FaultOrigin::Seeded);
    let release = match input.syntax() {
        Syntax::Table | Syntax::Workbook => grid::read(&name, input)?,
        Syntax::Xml => mutation::read_pit(&name, input)?,
        Syntax::Json => mutation::read_stryker(&name, input)?,
        Syntax::FaultMatrix => Parsed::new(sir::read(&name, input)?, Vec::new()),
        Syntax::Lcov | Syntax::Sqlite => {
            let cause = "this is not a subject: a folder of tables, a grid, a mutation report, or \
                         an SIR fault matrix";
            return Err(Error::invalid(input.name, None, cause));
        }
    };
    Ok(Parsed::new(Subject::new(name, release.value).with_provenance(provenance), release.warnings))
}

impl Reading {
    fn subject(&mut self, name: &str, folder: &Folder) -> Result<Subject> {
        let releases = folder.table("releases", Columns::new(&["release"], &[]))?;
        let is_series = releases.is_some();
        let mut subject = match releases {
            Some(table) => self.series(name, folder, table)?,
            None => {
                let (release, versions) = self.release(name, folder, &Labels::default())?;
                let mut subject = Subject::new(name, release);
                for version in versions {
                    subject
                        .push_version(version)
                        .map_err(|cause| Error::invalid(&folder.path, None, cause))?;
                }
                subject
            }
        };
        self.suites(folder, &mut subject, is_series)?;
        Ok(subject.with_provenance(self.provenance(folder)).with_reports(self.reports(folder)))
    }
}
