//! A grid as typed in a spreadsheet: a row for each test and a column for each fault.

use prio_core::{Costs, Evidence, Faults, Ids, Matrix, Release, Weights};

use super::error::SubjectError;
use super::names::declare;
use super::totals::{adds_up, totals_warning};
use crate::error::quoted;
use crate::input::Input;
use crate::limits::{NAMES, TESTS};
use crate::numbers::{not_a_number, number};
use crate::table::{Columns, Row, RowError, Table, id, is_named, is_total, yes_or_no};
use crate::{Error, Parsed, Result};

const GRID: Columns = Columns { blank_corner: true, ..Columns::new(&["test"], &["cost"]) };

/// What is wrong with a row of a grid.
#[derive(Debug, thiserror::Error)]
enum GridError {
    #[error("this is a second row of severities")]
    SecondSeverities,
    #[error("the row {} may be totals or a test; remove it, or rename the test", quoted(.0))]
    TotalsOrTest(String),
    #[error(transparent)]
    Row(#[from] RowError),
    #[error(transparent)]
    Subject(#[from] SubjectError),
}

/// A column other than the tests and their costs. It is a fault unless it turns out to hold notes.
#[derive(Default)]
struct Column {
    position: usize,
    /// The tests that have a mark in it.
    marked: Vec<usize>,
    /// Its first cell that is neither a mark nor a severity.
    stray: Option<Stray>,
    /// Where its severity is among the table's numbers.
    severity: Option<usize>,
}

struct Stray {
    line: u64,
    text: String,
    in_severities: bool,
}

impl Stray {
    fn new(row: &Row, position: usize, in_severities: bool) -> Self {
        Self { line: row.line, text: row.get(position).into(), in_severities }
    }

    /// What is wrong with it, in the column of `fault`.
    fn cause(&self, fault: &str) -> String {
        let text = quoted(&self.text);
        let fault = quoted(fault);
        if self.in_severities {
            return format!("the severity of {fault} {}", not_a_number(&self.text));
        }
        format!(
            "{text} under {fault} is not a mark; write `x`, `1` or `yes` where the test detects \
             the fault, and call a column of costs `cost`"
        )
    }
}

struct Grid {
    test: usize,
    cost: Option<usize>,
    columns: Vec<Column>,
    tests: Ids,
    /// Where each test's cost is among the table's numbers.
    costs: Vec<usize>,
    cost_sum: f64,
    numbers_read: usize,
    has_severities: bool,
}

pub(super) fn read(name: &str, input: Input) -> Result<Parsed<Release>> {
    let mut table = Table::new(input, GRID)?;
    let file = table.name().to_owned();
    let mut grid = Grid::new(&mut table)?;
    table.each_row(|table, row| grid.add_row(table, row))?;
    if grid.tests.is_empty() {
        return Err(Error::invalid(file, None, "the grid has no test"));
    }
    let faults = grid.keep_faults(&mut table)?;
    let Parsed { value: numbers, warnings } = table.finish()?;
    let release = grid.release(name, faults, &numbers);
    Ok(Parsed::new(release.map_err(|cause| Error::invalid(file, None, cause))?, warnings))
}

impl Grid {
    fn new(table: &mut Table) -> Result<Self> {
        let test = table.find("test")?;
        let cost = table.find("cost")?;
        if test.is_none() {
            let message = "no column is called `test`, so the first is taken for the tests";
            table.warnings.add("corner", Some(table.header.line), message);
        }
        let test = test.unwrap_or(0);
        let mut columns = Vec::new();
        for position in 0..table.header.width() {
            if position == test || Some(position) == cost {
                continue;
            }
            let title = table.header.get(position);
            if is_total(title) {
                let title = quoted(title);
                let message = format!("the column {title} is taken for sums, and not for a fault");
                table.warnings.add("sums", Some(table.header.line), message);
            } else {
                columns.push(Column { position, ..Column::default() });
            }
        }
        Ok(Self {
            test,
            cost,
            columns,
            tests: Ids::new(),
            costs: Vec::new(),
            cost_sum: 0.0,
            numbers_read: 0,
            has_severities: false,
        })
    }

    fn add_row(&mut self, table: &mut Table, row: &Row) -> Result<(), GridError> {
        // The labels of other rows stand under `test`, or else in the first column.
        let label = match row.get(self.test) {
            "" => row.get(0),
            label => label,
        };
        if is_named(label, "severity") {
            return self.add_severities(table, row);
        }
        if is_total(label) && self.is_totals(row)? {
            table.warnings.add("totals", Some(row.line), totals_warning(label));
            return Ok(());
        }
        let id = id(row, self.test, "test")?;
        let test = declare(&mut self.tests, id, "test", TESTS)?;
        table.amount_or_one(row, self.cost, ("cost", id))?;
        self.cost_sum += number(row.get(self.cost)).unwrap_or(0.0);
        self.costs.push(self.numbers_read);
        self.numbers_read += 1;
        for column in &mut self.columns {
            match yes_or_no(row.get(column.position)) {
                Some(true) => column.marked.push(test),
                Some(false) => {}
                None => {
                    _ = column.stray.get_or_insert_with(|| Stray::new(row, column.position, false))
                }
            }
        }
        Ok(())
    }

    fn add_severities(&mut self, table: &mut Table, row: &Row) -> Result<(), GridError> {
        if std::mem::replace(&mut self.has_severities, true) {
            return Err(GridError::SecondSeverities);
        }
        for column in self.columns.iter_mut().filter(|it| !row.get(it.position).is_empty()) {
            if number(row.get(column.position).trim()).is_none() {
                column.stray.get_or_insert_with(|| Stray::new(row, column.position, true));
                continue;
            }
            let fault = table.header.get(column.position).to_owned();
            table.amount(row, column.position, ("severity", &fault))?;
            column.severity = Some(self.numbers_read);
            self.numbers_read += 1;
        }
        Ok(())
    }

    /// Whether a row with a label such as `Total` holds sums, and is not a test of that name.
    fn is_totals(&self, row: &Row) -> Result<bool, GridError> {
        let counts = self.columns.iter().map(|it| (row.get(it.position), it.marked.len() as f64));
        let cells = counts.chain([(row.get(self.cost), self.cost_sum)]);
        let cells: Vec<_> = cells.filter(|(cell, _)| !cell.is_empty()).collect();
        if cells.iter().any(|(cell, _)| yes_or_no(cell) == Some(true) && number(cell).is_none()) {
            Ok(false)
        } else if cells.iter().all(|&(cell, sum)| number(cell).is_none_or(|it| adds_up(it, sum))) {
            Ok(true)
        } else {
            Err(GridError::TotalsOrTest(row.get(self.test).into()))
        }
    }

    /// Drops the columns of notes, and names the rest.
    fn keep_faults(&mut self, table: &mut Table) -> Result<Ids> {
        let mut faults = Ids::new();
        for column in std::mem::take(&mut self.columns) {
            let title = table.header.get(column.position);
            let in_use = !column.marked.is_empty() || column.severity.is_some();
            match &column.stray {
                Some(stray) if in_use || number(&stray.text).is_some() => {
                    return Err(Error::invalid(table.name(), Some(stray.line), stray.cause(title)));
                }
                Some(Stray { line, text, .. }) => {
                    let title = quoted(title);
                    let text = quoted(text);
                    let message =
                        format!("the column {title} holds text such as {text}, and is ignored");
                    table.warnings.add("notes", Some(*line), message);
                }
                None if title.is_empty() && in_use => {
                    let cause = format!("column {} has no name", column.position + 1);
                    return Err(table.invalid(&table.header, cause));
                }
                None if title.is_empty() => {}
                None => {
                    let declared = declare(&mut faults, title, "fault", NAMES);
                    declared.map_err(|cause| table.invalid(&table.header, cause))?;
                    if self.has_severities && column.severity.is_none() {
                        let message =
                            format!("the severity of {} is empty, and taken as 1", quoted(title));
                        table.warnings.add("severity", None, message);
                    }
                    self.columns.push(column);
                }
            }
        }
        Ok(faults)
    }

    fn release(self, name: &str, ids: Ids, numbers: &[f64]) -> Result<Release, prio_core::Error> {
        let mut rows = vec![Vec::new(); self.tests.len()];
        for (fault, column) in self.columns.iter().enumerate() {
            for &test in &column.marked {
                rows[test].push(fault);
            }
        }
        let costs = Costs::new(self.costs.iter().map(|&at| numbers[at]))?;
        let release = Release::new(name, self.tests, Evidence::new(costs))?;
        if ids.is_empty() {
            return Ok(release);
        }
        let severities = self.columns.iter().map(|it| it.severity.map_or(1.0, |at| numbers[at]));
        let faults = Faults::new(Matrix::from_rows(ids.len(), rows)?, Weights::new(severities)?)?;
        release.with_faults(ids, faults, vec![None; self.columns.len()])
    }
}
