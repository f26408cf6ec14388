//! `test-names.tsv` and `function-names.tsv`, which spell out short ids.

use std::collections::HashMap;
use std::sync::Arc;

use prio_core::{Ids, Names, Release};

use super::error::SubjectError;
use super::folder::Folder;
use super::reading::Reading;
use crate::Result;
use crate::error::quoted;
use crate::limits::{self, NAMES};
use crate::table::{Columns, id};

/// A table of names, and the column that holds its ids.
pub(super) struct NameTable {
    pub(super) file: &'static str,
    pub(super) header: &'static [&'static str; 2],
}

pub(super) const TEST_NAMES: NameTable =
    NameTable { file: "test-names", header: &["test", "name"] };
pub(super) const FUNCTION_NAMES: NameTable =
    NameTable { file: "function-names", header: &["function", "name"] };

pub(super) type NameById = HashMap<Box<str>, Arc<str>>;

/// The names that one folder gives.
#[derive(Default)]
pub(super) struct Labels {
    tests: NameById,
    pub(super) functions: NameById,
}

impl Labels {
    /// The names of a release that has these labels, in a series that has the `shared` ones. What
    /// neither names goes by its id.
    pub(super) fn names(&self, shared: &Self, tests: &Ids, functions: &Ids) -> Option<Names> {
        if self.is_empty() && shared.is_empty() {
            return None;
        }
        Some(Names::new(
            tests.iter().map(|id| name_of(id, &self.tests, &shared.tests)),
            functions.iter().map(|id| name_of(id, &self.functions, &shared.functions)),
        ))
    }

    fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.functions.is_empty()
    }
}

fn name_of(id: &str, own: &NameById, shared: &NameById) -> Arc<str> {
    own.get(id).or(shared.get(id)).cloned().unwrap_or_else(|| id.into())
}

impl Reading {
    pub(super) fn labels(&mut self, folder: &Folder) -> Labels {
        Labels {
            tests: self.names_or_none(folder, &TEST_NAMES),
            functions: self.names_or_none(folder, &FUNCTION_NAMES),
        }
    }

    /// A name for an id that none of `releases` has is likely to be missed under another spelling.
    pub(super) fn check_labels(&mut self, folder: &Folder, labels: &Labels, releases: &[Release]) {
        let tests: Vec<&Ids> = releases.iter().map(Release::tests).collect();
        self.check_names(folder, &TEST_NAMES, &labels.tests, &tests);
        let functions: Vec<&Ids> = releases.iter().map(Release::functions).collect();
        self.check_names(folder, &FUNCTION_NAMES, &labels.functions, &functions);
    }

    fn check_names(&mut self, folder: &Folder, kind: &NameTable, names: &NameById, known: &[&Ids]) {
        let unknown = names.keys().filter(|id| known.iter().all(|ids| ids.position(id).is_none()));
        if let Some(id) = unknown.min()
            && let Ok(Some(file)) = folder.find(kind.file)
        {
            let what = kind.header[0];
            self.warn(file, None, format_args!("it names {}, which is no {what}'s id", quoted(id)));
        }
    }

    /// A folder may hold notes of this name that are meant only for people.
    fn names_or_none(&mut self, folder: &Folder, table: &NameTable) -> NameById {
        self.read_names(folder, table).unwrap_or_else(|error| {
            self.warnings.push(format!("{error}; the table is ignored"));
            NameById::new()
        })
    }

    fn read_names(&mut self, folder: &Folder, kind: &NameTable) -> Result<NameById> {
        let mut names = NameById::new();
        let Some(mut table) = folder.table(kind.file, Columns::new(kind.header, &[]))? else {
            return Ok(names);
        };
        let [what, title] = *kind.header;
        let id_column = table.column(what)?;
        let name_column = table.column(title)?;
        table.each_row(|_, row| {
            let id = id(row, id_column, what)?;
            let name = row.get(name_column);
            if !name.is_empty() && names.insert(id.into(), name.into()).is_some() {
                return Err(SubjectError::Duplicate { what, id: id.into() });
            }
            Ok(limits::ensure(names.len(), NAMES, "names")?)
        })?;
        self.finish(table)?;
        Ok(names)
    }
}
