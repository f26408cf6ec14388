//! `versions.tsv`.

use prio_core::{Change, Ids, Version};

use super::code::Code;
use super::error::SubjectError;
use super::faults::Found;
use super::folder::Folder;
use super::names::{declare, mention};
use super::reading::Reading;
use crate::Result;
use crate::error::quoted;
use crate::limits::NAMES;
use crate::table::{Columns, Table, id};

/// The versions of one release, all numbered as release 0.
#[derive(Default)]
pub(super) struct Versions {
    names: Ids,
    pub(super) list: Vec<Version>,
    /// Without a `versions.tsv`, the one version that other tables may name has every fault.
    undeclared_faults: Option<usize>,
}

impl Reading {
    pub(super) fn versions(
        &mut self,
        folder: &Folder,
        code: &mut Code,
        found: &mut Found,
    ) -> Result<Versions> {
        let mut versions = Versions::default();
        let has_faults = found.detections.is_some();
        let required: &[&str] = if has_faults { &["version", "faults"] } else { &["version"] };
        let Some(mut table) = folder.table("versions", Columns::new(required, &["changed"]))?
        else {
            versions.undeclared_faults = Some(if has_faults { found.ids.len() } else { 0 });
            return Ok(versions);
        };
        let version = table.column("version")?;
        let changed = table.find("changed")?;
        let mut faults = table.find("faults")?;
        if !has_faults {
            // With no detections, nothing is known of the faults that it lists.
            faults = None;
        }
        table.each_row(|table, row| -> Result<(), SubjectError> {
            let name = id(row, version, "version")?;
            declare(&mut versions.names, name, "version", NAMES)?;
            let mut version = Version::new(name, 0, Vec::new());
            self.member_lists.each_id(row.get(faults), |id| {
                fault(id, found, table, row.line).map(|fault| version.faults.push(fault))
            })?;
            let mut functions = Vec::new();
            self.member_lists.each_id(row.get(changed), |id| {
                code.function(id, table, row.line).map(|function| functions.push(function))
            })?;
            functions.sort_unstable();
            functions.dedup();
            version.change = changed.map(|_| Change::new(functions));
            versions.list.push(version);
            Ok(())
        })?;
        self.finish(table)?;
        Ok(versions)
    }
}

fn fault(id: &str, found: &mut Found, table: &mut Table, line: u64) -> Result<usize, SubjectError> {
    if found.ids.position(id).is_none() {
        if found.declared {
            return Err(SubjectError::UnknownFault(id.into()));
        }
        let message = format_args!("no other table has the fault {}", quoted(id));
        table.warnings.add("fault", Some(line), message);
    }
    mention(&mut found.ids, id, "faults")
}

impl Versions {
    /// The number of the version that a row of another table names.
    pub(super) fn number(&mut self, name: &str) -> Result<usize, SubjectError> {
        if self.list.is_empty()
            && let Some(faults) = self.undeclared_faults
        {
            self.names.intern(name);
            self.list.push(Version::new(name, 0, (0..faults).collect()));
        }
        self.names.position(name).ok_or_else(|| SubjectError::UnknownVersion(name.into()))
    }
}
