//! `faults.tsv` and `detections.tsv`.

use prio_core::{Faults, Ids, Release, Weights};

use super::code::Code;
use super::error::SubjectError;
use super::folder::Folder;
use super::names::{Unfinished, declare};
use super::numbering::Numbering;
use super::reading::Reading;
use super::tests_table::DETECTS;
use crate::Result;
use crate::error::quoted;
use crate::limits::NAMES;
use crate::table::{Columns, id};

const FAULTS: Columns = Columns::new(&["fault"], &["severity", "function"]);

/// What a release says about its faults.
#[derive(Default)]
pub(super) struct Found {
    /// Those of `faults.tsv`, then those that are detected, then those of the versions.
    pub(super) ids: Ids,
    /// Whether there is a `faults.tsv`.
    pub(super) declared: bool,
    severities: Vec<f64>,
    functions: Vec<Option<usize>>,
    pub(super) detections: Option<Unfinished>,
}

impl Reading {
    pub(super) fn faults(
        &mut self,
        folder: &Folder,
        tests: &Ids,
        code: &mut Code,
    ) -> Result<Found> {
        let mut found = Found::default();
        if let Some(mut table) = folder.table("faults", FAULTS)? {
            let fault = table.column("fault")?;
            let severity = table.find("severity")?;
            let function = table.find("function")?;
            table.each_row(|table, row| -> Result<(), SubjectError> {
                let id = id(row, fault, "fault")?;
                declare(&mut found.ids, id, "fault", NAMES)?;
                let function = match row.get(function) {
                    "" => None,
                    name => Some(code.function(name, table, row.line)?),
                };
                found.functions.push(function);
                if let Some(column) = severity
                    && !row.get(column).is_empty()
                {
                    return Ok(table.amount(row, column, ("severity", id))?);
                }
                // A fault with no severity is as severe as its function is critical.
                let criticality = code.criticality.as_ref().and_then(|all| all.get(function?));
                table.numbers.push(criticality.copied().unwrap_or(1.0));
                Ok(())
            })?;
            found.severities = self.finish_without_totals(table, &mut found.ids)?;
            found.functions.truncate(found.ids.len());
            found.declared = true;
        }
        if let Some(table) = folder.table("detections", DETECTS)? {
            let file = table.name().to_owned();
            let listed = found.ids.len();
            let mut numbering = Numbering::new("faults", NAMES);
            let by_slot = self.lists_by_test(table, "detects", tests, &mut numbering)?;
            found.detections =
                Some(Unfinished::new(by_slot, tests.len(), numbering, &mut found.ids));
            if found.declared && found.ids.len() > listed {
                let count = found.ids.len() - listed;
                let first = quoted(&found.ids[listed]);
                let lacks = format!("the table of faults lacks {count} of these faults");
                self.warn(&file, None, format!("{lacks}, such as {first}; each has severity 1"));
            }
        }
        Ok(found)
    }
}

impl Found {
    /// Adds the faults to `release`, if it is known which tests detect them.
    pub(super) fn finish(mut self, release: Release) -> Result<Release, prio_core::Error> {
        let Some(detections) = self.detections else { return Ok(release) };
        self.severities.resize(self.ids.len(), 1.0);
        self.functions.resize(self.ids.len(), None);
        let faults = Faults::new(detections.finish(&self.ids), Weights::new(self.severities)?)?;
        release.with_faults(self.ids, faults, self.functions)
    }
}
