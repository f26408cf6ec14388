//! From the lines and arcs that coverage.py saw to functions, statements and branches.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use prio_core::{Coverage, Ids, Level, Matrix};
use prio_formats::CoverageReport;

use super::program::{Program, function_id};

/// A statement or a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Element {
    function: usize,
    /// Numbered within the function.
    statement: usize,
    /// The statement that a branch leads to.
    to: Option<usize>,
}

/// What each of `tests` covers of `program`, at each level.
pub fn coverage(
    program: &Program,
    report: &CoverageReport,
    tests: &Ids,
    functions: &Ids,
) -> Result<[(Level, Coverage); 3]> {
    let mut statements = Vec::new();
    let mut branches = Vec::new();
    for test in tests.iter() {
        let mut ran = BTreeSet::new();
        let mut taken = BTreeSet::new();
        for (path, hits) in report.tests.get(test).into_iter().flatten() {
            let module = &program.0[path].module;
            // A file's functions are numbered in a row.
            let first = module.functions().first().map(|first| function_id(path, &first.name));
            let Some(first) = first.and_then(|id| functions.position(&id)) else { continue };
            for &line in &hits.lines {
                let Some((function, statement)) = module.statement_at(line) else { continue };
                let function = first + function;
                ran.insert(Element { function, statement, to: None });
                // Entering a function is a branch too, or else one with no decision would need no test.
                taken.insert(Element { function, statement: 0, to: Some(0) });
            }
            for arc in &hits.branches {
                let Some(branch) = module.branch_at(arc.line, arc.arm) else { continue };
                let function = first + branch.function;
                taken.insert(Element { function, statement: branch.from, to: branch.to });
            }
        }
        statements.push(ran);
        branches.push(taken);
    }
    let called = statements.iter().map(|ran| ran.iter().map(|element| element.function));
    Ok([
        (Level::Function, Coverage::new(Matrix::from_rows(functions.len(), called)?)),
        (Level::Statement, numbered(&statements)?),
        (Level::Branch, numbered(&branches)?),
    ])
}

/// Only the elements that some test covers get a number. Those that the same tests cover get
/// neighbouring ones, the most covered first, which halves the tables since they hold ranges.
fn numbered(rows: &[BTreeSet<Element>]) -> Result<Coverage> {
    let mut tests_of: BTreeMap<Element, Vec<usize>> = BTreeMap::new();
    for (test, row) in rows.iter().enumerate() {
        for &element in row {
            tests_of.entry(element).or_default().push(test);
        }
    }
    let mut columns = Vec::from_iter(&tests_of);
    columns.sort_by_key(|&(_, tests)| (Reverse(tests.len()), tests));
    let mut numbers = vec![Vec::new(); rows.len()];
    for (number, (_, tests)) in columns.iter().enumerate() {
        for &test in *tests {
            numbers[test].push(number);
        }
    }
    let functions = columns.iter().map(|(element, _)| Some(element.function)).collect();
    Ok(Coverage::new(Matrix::from_rows(columns.len(), numbers)?).with_functions(functions)?)
}

#[cfg(test)]
mod tests {
    use prio_formats::Branch;

    use super::*;

    #[test]
    fn a_condition_over_two_lines_is_one_statement_with_two_branches() {
        let text =
            "def idle():\n    return 0\ndef f(a):\n    if (a and\n        a):\n        a = 1\n";
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.py"), text).unwrap();
        let program = Program::read(folder.path(), ["a.py".to_owned()].iter()).unwrap();
        let mut report = CoverageReport::default();
        for (test, arcs) in [("true", &[(4, 5), (5, 6), (6, -3)][..]), ("false", &[(4, -3)])] {
            let hits = report.hits_mut(Some(test), "a.py");
            hits.lines.extend(arcs.iter().map(|&(line, _)| line));
            hits.branches.extend(arcs.iter().map(|&(line, arm)| Branch { line, arm }));
        }
        let tests = Ids::from_iter(["true", "false", "unmeasured"]);
        let functions = program.functions().map(|(id, _)| id).collect();

        let levels = coverage(&program, &report, &tests, &functions).unwrap();
        let [functions, statements, branches] =
            levels.map(|(_, level)| [0, 1, 2].map(|test| Vec::from_iter(level.matrix().row(test))));
        assert_eq!(functions, [vec![1], vec![1], vec![]]);
        assert_eq!(statements, [vec![0, 1], vec![0], vec![]]);
        assert_eq!(branches, [vec![0, 1], vec![0, 2], vec![]]);
    }
}
