//! `functions.tsv` and the coverage tables.

use std::ops::Range;

use prio_core::{Coverage, Evidence, Ids, Level, Weights};

use super::error::SubjectError;
use super::folder::Folder;
use super::labels::NameById;
use super::names::{Unfinished, declare};
use super::numbering::Numbering;
use super::reading::Reading;
use super::tests_table::COVERS;
use crate::Result;
use crate::error::quoted;
use crate::limits::{ELEMENTS, NAMES};
use crate::table::{Columns, Table, id};

const FUNCTIONS: Columns =
    Columns::new(&["function"], &["name", "criticality", "statements", "branches"]);

/// The levels below functions, with the column of `functions.tsv` that lists each.
pub(super) const PARTS: [(Level, &str); 2] =
    [(Level::Statement, "statements"), (Level::Branch, "branches")];

/// What a release says about its code.
#[derive(Default)]
pub(super) struct Code {
    /// Those of `functions.tsv`, then those that are covered, then those of the other tables.
    pub(super) functions: Ids,
    /// Whether there is a `functions.tsv`.
    pub(super) declared: bool,
    pub(super) criticality: Option<Vec<f64>>,
    function_coverage: Option<Unfinished>,
    finer_coverage: Vec<(Level, Coverage)>,
}

/// The statements or the branches.
struct Parts {
    numbering: Numbering,
    /// Each function's slots.
    owners: Vec<(usize, Range<usize>)>,
}

impl Reading {
    pub(super) fn code(
        &mut self,
        folder: &Folder,
        tests: &Ids,
        names: &mut NameById,
    ) -> Result<Code> {
        let mut code = Code::default();
        let mut parts = PARTS.map(|(_, what)| Parts {
            numbering: Numbering::new(what, ELEMENTS),
            owners: Vec::new(),
        });
        if let Some(table) = folder.table("functions", FUNCTIONS)? {
            self.functions(table, &mut code, &mut parts, names)?;
        }
        let coverage = folder.subfolder("coverage")?;
        if let Some(table) = coverage.table(Level::Function.name(), COVERS)? {
            let mut numbering = Numbering::new("functions", NAMES);
            let by_slot = self.lists_by_test(table, "covers", tests, &mut numbering)?;
            code.function_coverage =
                Some(Unfinished::new(by_slot, tests.len(), numbering, &mut code.functions));
        }
        for ((level, _), Parts { mut numbering, owners }) in PARTS.into_iter().zip(parts) {
            let Some(table) = coverage.table(level.name(), COVERS)? else { continue };
            let by_slot = self.lists_by_test(table, "covers", tests, &mut numbering)?;
            let numbered = numbering.finish();
            let mut coverage = Coverage::new(numbered.matrix(by_slot, tests.len()));
            if !owners.is_empty() {
                let mut functions = vec![None; numbered.count];
                for (function, slots) in owners {
                    functions[numbered.columns(slots)].fill(Some(function));
                }
                coverage = coverage.with_functions(functions).expect("one for each column");
            }
            code.finer_coverage.push((level, coverage));
        }
        Ok(code)
    }

    fn functions(
        &mut self,
        mut table: Table,
        code: &mut Code,
        parts: &mut [Parts; 2],
        names: &mut NameById,
    ) -> Result<()> {
        let function = table.column("function")?;
        let name = table.find("name")?.filter(|&column| column != function);
        let criticality = table.find("criticality")?;
        let lists = [table.find(PARTS[0].1)?, table.find(PARTS[1].1)?];
        table.each_row(|table, row| -> Result<(), SubjectError> {
            let id = id(row, function, "function")?;
            let function = declare(&mut code.functions, id, "function", NAMES)?;
            if !row.get(name).is_empty() {
                names.insert(id.into(), row.get(name).into());
            }
            let filled = criticality.filter(|&column| !row.get(column).is_empty());
            table.amount_or_one(row, filled, ("criticality", id))?;
            for ((parts, list), (level, _)) in parts.iter_mut().zip(lists).zip(PARTS) {
                self.matrix_lists.each_item(row.get(list), |item| {
                    let expected = parts.numbering.count() + item.count();
                    parts.numbering.add(&item, |slots| parts.owners.push((function, slots)))?;
                    if parts.numbering.count() < expected {
                        return Err(SubjectError::SharedPart { level, function: id.into() });
                    }
                    Ok(())
                })?;
            }
            Ok(())
        })?;
        let values = self.finish_without_totals(table, &mut code.functions)?;
        for parts in parts {
            parts.owners.retain(|(function, _)| *function < values.len());
        }
        code.declared = true;
        if criticality.is_some() {
            code.criticality = Some(values);
        }
        Ok(())
    }
}

impl Code {
    /// Adds it all to `evidence`, once no table can name another function.
    pub(super) fn finish(
        self,
        mut evidence: Evidence,
    ) -> Result<(Evidence, Ids), prio_core::Error> {
        let functions = self.function_coverage.map(|it| Coverage::new(it.finish(&self.functions)));
        let functions = functions.map(|coverage| (Level::Function, coverage));
        for (level, coverage) in self.finer_coverage.into_iter().chain(functions) {
            evidence = evidence.with_coverage(level, coverage)?;
        }
        if let Some(mut criticality) = self.criticality {
            criticality.resize(self.functions.len(), 1.0);
            evidence = evidence.with_criticality(Weights::new(criticality)?);
        }
        Ok((evidence, self.functions))
    }

    /// The number of a function that a row of `table` names.
    pub(super) fn function(
        &mut self,
        id: &str,
        table: &mut Table,
        line: u64,
    ) -> Result<usize, SubjectError> {
        let is_new = self.functions.position(id).is_none();
        // pandas writes whole numbers so in a column that has an empty cell.
        if is_new
            && let Some(whole) = id.strip_suffix(".0")
            && self.functions.position(whole).is_some()
        {
            let message =
                format_args!("ids are text, so {} is not the function `{whole}`", quoted(id));
            table.warnings.add("whole", Some(line), message);
        } else if is_new && self.declared {
            let message = format_args!("the table of functions has no {}", quoted(id));
            table.warnings.add("function", Some(line), message);
        }
        super::names::mention(&mut self.functions, id, "functions")
    }
}
