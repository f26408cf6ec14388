//! The names of a series' tests and functions. They would fill most of every table, so they stand
//! once, and a number from 1 is the id everywhere else.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use prio_core::Ids;
use prio_formats::CsvWriter;

#[derive(Default)]
pub struct Names {
    tests: Ids,
    functions: Ids,
}

impl Names {
    pub fn of_tests(&mut self, tests: &Ids) -> Ids {
        numbers(tests, &mut self.tests)
    }

    pub fn of_functions(&mut self, functions: &Ids) -> Ids {
        numbers(functions, &mut self.functions)
    }

    pub fn write(self, folder: &Path) -> Result<()> {
        for (kind, names) in [("test", self.tests), ("function", self.functions)] {
            let rows =
                (1..).zip(names.iter()).map(|(number, name)| [number.to_string(), name.into()]);
            write_table(&folder.join(format!("{kind}-names.tsv")), [kind, "name"], rows)?;
        }
        Ok(())
    }
}

fn numbers(names: &Ids, all: &mut Ids) -> Ids {
    names.iter().map(|name| (all.intern(name) + 1).to_string()).collect()
}

pub fn write_table<const N: usize>(
    path: &Path,
    header: [&str; N],
    mut rows: impl Iterator<Item = [String; N]>,
) -> Result<()> {
    let mut table = CsvWriter::tab_separated(File::create(path)?);
    table.row(header)?;
    rows.try_for_each(|row| table.row(row))?;
    table.finish()?;
    Ok(())
}
