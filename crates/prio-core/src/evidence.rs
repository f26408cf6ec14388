use std::fmt;
use std::sync::Arc;

use crate::error::{check_index, check_length};
use crate::{Costs, Error, Matrix, Names, TrackRecord, Weights, check_amount};

/// The kind of element that coverage counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Functions.
    Function,
    /// Statements.
    Statement,
    /// Branches.
    Branch,
}

impl Level {
    /// Every level, finest first.
    pub const ALL: &[Self] = &[Self::Branch, Self::Statement, Self::Function];

    /// `function`, `statement` or `branch`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Statement => "statement",
            Self::Branch => "branch",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The elements that each test executes, and the function that each element lies in.
#[derive(Debug, Clone, PartialEq)]
pub struct Coverage {
    matrix: Matrix,
    functions: Option<Arc<[Option<usize>]>>,
}

impl Coverage {
    /// Coverage with a row for each test and a column for each element.
    pub fn new(matrix: Matrix) -> Self {
        Self { matrix, functions: None }
    }

    /// Says for each statement or branch which function it lies in, where that is known.
    pub fn with_functions(mut self, functions: Vec<Option<usize>>) -> Result<Self, Error> {
        check_length("elements' functions", self.matrix.columns(), functions.len())?;
        self.functions = Some(functions.into());
        Ok(self)
    }

    /// The elements that each test executes.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// The function that `element` lies in. A function lies in itself.
    pub fn function_of(&self, element: usize) -> Option<usize> {
        self.functions.as_ref().and_then(|functions| functions[element])
    }
}

/// What was changed since the coverage was measured.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The functions that were edited or deleted, or that use something that was.
    pub functions: Vec<usize>,
    /// Whether something changed that coverage cannot place, so that it may reach every test.
    pub unplaced: bool,
    /// What else is known to have changed, by name: files, or definitions as `path::name`.
    pub names: Vec<String>,
}

impl Change {
    /// A change to these functions and nothing else.
    pub fn new(functions: Vec<usize>) -> Self {
        Self { functions, ..Self::default() }
    }
}

/// Code metrics of each function before and after a change, from which a fault index is derived.
#[derive(Debug, Clone, PartialEq)]
pub struct CodeMetrics {
    base: Vec<Option<Vec<f64>>>,
    current: Vec<Option<Vec<f64>>>,
}

impl CodeMetrics {
    /// Both lists go by function, with `None` for one that is absent from that side. Every row holds
    /// the same metrics.
    pub fn new(base: Vec<Option<Vec<f64>>>, current: Vec<Option<Vec<f64>>>) -> Result<Self, Error> {
        check_length("functions' metrics", base.len(), current.len())?;
        let mut width = None;
        for row in base.iter().chain(&current).flatten() {
            check_length("metrics", *width.get_or_insert(row.len()), row.len())?;
            row.iter().try_for_each(|value| check_amount(value.abs()).map(drop))?;
        }
        Ok(Self { base, current })
    }

    /// Each function's metrics before the change.
    pub fn base(&self) -> &[Option<Vec<f64>>] {
        &self.base
    }

    /// Each function's metrics after it.
    pub fn current(&self) -> &[Option<Vec<f64>>] {
        &self.current
    }
}

/// What a repository tells about one test, beyond its cost, coverage and track record.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hints {
    /// How much a failure of this test matters. The default is 1.
    pub severity: f64,
    /// Whether the change adds or edits the test.
    pub edited: bool,
    /// Whether its coverage was never recorded, so that an empty row says nothing.
    pub coverage_unknown: bool,
    /// How closely its name or path resembles a changed file's, from 0 (not at all) to 1.
    pub name_affinity: f64,
    /// Whether traces of everything that it uses show that the change cannot reach it.
    pub out_of_reach: bool,
}

impl Default for Hints {
    fn default() -> Self {
        Self {
            severity: 1.0,
            edited: false,
            coverage_unknown: false,
            name_affinity: 0.0,
            out_of_reach: false,
        }
    }
}

/// All that is known about a suite before it runs. Only the costs are always there.
///
/// Clones share their data.
#[derive(Debug, Clone, PartialEq)]
pub struct Evidence {
    costs: Costs,
    coverage: [Option<Coverage>; 3],
    criticality: Option<Weights>,
    fault_index: Option<Weights>,
    code_metrics: Option<Arc<CodeMetrics>>,
    change: Option<Arc<Change>>,
    track_records: Option<Arc<[TrackRecord]>>,
    hints: Option<Arc<[Hints]>>,
    names: Option<Names>,
}

impl Evidence {
    /// A suite of which only the costs are known.
    pub fn new(costs: Costs) -> Self {
        Self {
            costs,
            coverage: Default::default(),
            criticality: None,
            fault_index: None,
            code_metrics: None,
            change: None,
            track_records: None,
            hints: None,
            names: None,
        }
    }

    /// Replaces the tests' costs.
    pub fn with_costs(mut self, costs: Costs) -> Result<Self, Error> {
        check_length("costs", self.test_count(), costs.len())?;
        self.costs = costs;
        Ok(self)
    }

    /// Adds coverage at one level. At [`Level::Function`] the columns number the functions.
    pub fn with_coverage(mut self, level: Level, mut coverage: Coverage) -> Result<Self, Error> {
        check_length("rows of coverage", self.test_count(), coverage.matrix.rows())?;
        if level == Level::Function {
            coverage.functions = Some((0..coverage.matrix.columns()).map(Some).collect());
        }
        self.coverage[level as usize] = Some(coverage);
        Ok(self)
    }

    /// Sets each function's criticality. A function past the end of the list has 1.
    pub fn with_criticality(mut self, criticality: Weights) -> Self {
        self.criticality = Some(criticality);
        self
    }

    /// Supplies each function's fault index. A function past the end of the list has 0.
    pub fn with_fault_index(mut self, fault_index: Weights) -> Self {
        self.fault_index = Some(fault_index);
        self
    }

    /// Adds code metrics, which give the fault index where none is supplied.
    pub fn with_code_metrics(mut self, metrics: impl Into<Arc<CodeMetrics>>) -> Self {
        self.code_metrics = Some(metrics.into());
        self
    }

    /// Says what changed.
    pub fn with_change(mut self, change: Change) -> Self {
        self.change = Some(Arc::new(change));
        self
    }

    /// Withholds what changed.
    pub fn without_change(mut self) -> Self {
        self.change = None;
        self
    }

    /// Withholds the fault index, and the code metrics that would give one.
    pub fn without_fault_index(mut self) -> Self {
        self.fault_index = None;
        self.code_metrics = None;
        self
    }

    /// Adds each test's past.
    pub fn with_track_records(mut self, records: Vec<TrackRecord>) -> Result<Self, Error> {
        check_length("track records", self.test_count(), records.len())?;
        self.track_records = Some(records.into());
        Ok(self)
    }

    /// Adds what a repository tells about each test.
    pub fn with_hints(mut self, hints: Vec<Hints>) -> Result<Self, Error> {
        check_length("hints", self.test_count(), hints.len())?;
        for hint in &hints {
            check_amount(hint.severity)?;
            check_amount(hint.name_affinity)?;
        }
        self.hints = Some(hints.into());
        Ok(self)
    }

    /// Says what the tests and functions are called.
    pub fn with_names(mut self, names: Names) -> Result<Self, Error> {
        check_length("names", self.test_count(), names.tests().len())?;
        self.names = Some(names);
        Ok(self)
    }

    /// The number of tests in the suite.
    pub fn test_count(&self) -> usize {
        self.costs.len()
    }

    /// What each test is expected to cost.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// Coverage at `level`, if it was measured.
    pub fn coverage(&self, level: Level) -> Option<&Coverage> {
        self.coverage[level as usize].as_ref()
    }

    /// The finest level at which coverage was measured.
    pub fn finest_level(&self) -> Option<Level> {
        Level::ALL.iter().copied().find(|&level| self.coverage(level).is_some())
    }

    /// How severe a fault in `function` is expected to be.
    pub fn criticality(&self, function: usize) -> f64 {
        self.criticality.as_ref().and_then(|all| all.get(function)).copied().unwrap_or(1.0)
    }

    /// Whether any function's criticality is other than 1. It serves prio's own techniques, and is
    /// no stable interface.
    #[doc(hidden)]
    pub fn has_criticality(&self) -> bool {
        self.criticality.as_ref().is_some_and(|all| all.iter().any(|&weight| weight != 1.0))
    }

    /// The fault index of each function, if one was supplied.
    pub fn supplied_fault_index(&self) -> Option<&Weights> {
        self.fault_index.as_ref()
    }

    /// The functions' code metrics, if they were measured.
    pub fn code_metrics(&self) -> Option<&CodeMetrics> {
        self.code_metrics.as_deref()
    }

    /// What changed, if that is known.
    pub fn change(&self) -> Option<&Change> {
        self.change.as_deref()
    }

    /// Each test's past, if there is a history.
    pub fn track_records(&self) -> Option<&[TrackRecord]> {
        self.track_records.as_deref()
    }

    /// What a repository tells about `test`, or the defaults.
    pub fn hints(&self, test: usize) -> Hints {
        self.hints.as_ref().map_or_else(Hints::default, |hints| hints[test])
    }

    /// What the tests and functions are called, if that is known.
    pub fn names(&self) -> Option<&Names> {
        self.names.as_ref()
    }

    /// The same evidence for a suite of the given tests, in that order.
    pub fn select_tests(&self, tests: &[usize]) -> Result<Self, Error> {
        fn select<T: Clone>(all: &Option<Arc<[T]>>, tests: &[usize]) -> Option<Arc<[T]>> {
            all.as_ref().map(|all| tests.iter().map(|&test| all[test].clone()).collect())
        }
        tests.iter().try_for_each(|&test| check_index("test", test, self.test_count()))?;
        let mut chosen = Self {
            costs: self.costs.select(tests),
            track_records: select(&self.track_records, tests),
            hints: select(&self.hints, tests),
            names: self.names.as_ref().map(|names| names.select_tests(tests)),
            ..self.clone()
        };
        for coverage in chosen.coverage.iter_mut().flatten() {
            coverage.matrix = coverage.matrix.select_rows(tests);
        }
        Ok(chosen)
    }
}
