//! `suites.tsv`.

use prio_core::{Ids, Subject, Suite};

use super::error::SubjectError;
use super::folder::Folder;
use super::names::declare;
use super::reading::Reading;
use crate::Result;
use crate::error::quoted;
use crate::limits::{self, NAMES, TESTS};
use crate::table::{Columns, id};

impl Reading {
    /// Adds the folder's suites to `subject`. Only those of a series may name a test that it lacks.
    pub(super) fn suites(
        &mut self,
        folder: &Folder,
        subject: &mut Subject,
        is_series: bool,
    ) -> Result<()> {
        let Some(mut table) = folder.table("suites", Columns::new(&["suite", "tests"], &[]))?
        else {
            return Ok(());
        };
        let suite = table.column("suite")?;
        let list = table.column("tests")?;
        let mut names = Ids::new();
        let mut suites = Vec::new();
        table.each_row(|table, row| {
            let name = id(row, suite, "suite")?;
            declare(&mut names, name, "suite", NAMES)?;
            let mut tests = Ids::new();
            self.each_member(row.get(list), subject, |id| {
                if !has_test(subject, id) {
                    if !is_series {
                        return Err(SubjectError::UnknownTest(id.into()));
                    }
                    let message = format_args!("no release has the test {}", quoted(id));
                    table.warnings.add("test", Some(row.line), message);
                }
                let count = tests.len();
                if tests.intern(id) < count {
                    return Err(SubjectError::RepeatedTest { suite: name.into(), test: id.into() });
                }
                Ok(limits::ensure(tests.len(), TESTS, "tests")?)
            })?;
            if tests.is_empty() {
                return Err(SubjectError::EmptySuite(name.into()));
            }
            suites.push(Suite::new(name, tests));
            Ok(())
        })?;
        for suite in suites {
            subject.push_suite(suite);
        }
        self.finish(table).map(drop)
    }

    /// Calls `each` with every test of a suite's `list`.
    fn each_member(
        &mut self,
        list: &str,
        subject: &Subject,
        mut each: impl FnMut(&str) -> Result<(), SubjectError>,
    ) -> Result<(), SubjectError> {
        // The quotes of a list of one, such as `"logs in"`, are taken for the cell's own.
        let is_one_test = has_test(subject, list)
            && list.contains(' ')
            && !list.contains('"')
            && !list.split(' ').all(|word| has_test(subject, word));
        if is_one_test { each(list) } else { self.member_lists.each_id(list, each) }
    }
}

fn has_test(subject: &Subject, id: &str) -> bool {
    subject.releases().iter().any(|release| release.tests().position(id).is_some())
}
