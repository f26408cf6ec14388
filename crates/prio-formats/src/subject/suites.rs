//! `suites.tsv`.

use prio_core::{Ids, Subject, Suite};

use super::folder::Folder;
use super::tests_table::unknown_test;
use super::{Reading, declare};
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
        let (suite, list) = (table.column("suite")?, table.column("tests")?);
        let known =
            |id: &str| subject.releases().iter().any(|it| it.tests().position(id).is_some());
        let (mut names, mut suites) = (Ids::new(), Vec::new());
        table.each_row(|table, row| {
            let (name, list) = (id(row, suite, "suite")?, row.get(list));
            declare(&mut names, name, "suite", NAMES)?;
            let mut tests = Ids::new();
            let mut add = |id: &str| {
                if !known(id) {
                    if !is_series {
                        return Err(unknown_test(id));
                    }
                    let message = format_args!("no release has the test {}", quoted(id));
                    table.warnings.add("test", Some(row.line), message);
                }
                let count = tests.len();
                if tests.intern(id) < count {
                    return Err(format!(
                        "the suite {} repeats the test {}",
                        quoted(name),
                        quoted(id)
                    ));
                }
                limits::check(tests.len(), TESTS, "tests")
            };
            // The quotes of a list of one, such as `"logs in"`, are taken for the cell's own.
            if known(list)
                && list.contains(' ')
                && !list.contains('"')
                && !list.split(' ').all(known)
            {
                add(list)?;
            } else {
                self.member_lists.each_id(list, add)?;
            }
            if tests.is_empty() {
                return Err(format!("the suite {} has no test", quoted(name)));
            }
            suites.push(Suite::new(name, tests));
            Ok(())
        })?;
        suites.into_iter().for_each(|suite| subject.push_suite(suite));
        self.finish(table).map(drop)
    }
}
