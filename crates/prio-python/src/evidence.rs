//! What a technique sees.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use prio_core::{Change, Costs, Coverage, Level, Names, TrackRecord, Weights};
use prio_formats::limits;
use prio_techniques::MissingEvidence;
use pyo3::prelude::*;

use crate::arrays::{Array, floats, numbers, of_floats, of_numbers};
use crate::coverage::{Matrix, Pools, Rows};
use crate::errors::{about, check_limit, invalid, missing};

type Feature = (&'static str, fn(&TrackRecord) -> Option<f64>);

const PAST: [Feature; 10] = [
    ("runs", |it| Some(it.runs() as f64)),
    ("failures", |it| Some(it.failures() as f64)),
    ("failed_last", |it| Some(it.failed_last().into())),
    ("failure_rate", |it| Some(it.failure_rate())),
    ("flakiness", |it| Some(it.flakiness())),
    ("passes_in_a_row", |it| Some(it.passes_in_a_row() as f64)),
    ("runs_since_run", |it| it.runs_since_run().map(|runs| runs as f64)),
    ("runs_since_failure", |it| it.runs_since_failure().map(|runs| runs as f64)),
    ("last_cost", TrackRecord::last_cost),
    ("usual_cost", TrackRecord::usual_cost),
];

#[pyclass(frozen)]
pub(crate) struct Evidence {
    pub(crate) inner: prio_core::Evidence,
    pools: Arc<Pools>,
    /// What was asked for in vain.
    pub(crate) lacks: OnceLock<MissingEvidence>,
}

pub(crate) fn level(name: &str) -> PyResult<Level> {
    let found = Level::ALL.iter().copied().find(|level| level.name() == name);
    found.ok_or_else(|| {
        invalid(format_args!("a level is function, statement or branch, not `{name}`"))
    })
}

pub(crate) fn functions(numbers: Vec<Option<usize>>) -> PyResult<Vec<Option<usize>>> {
    check_limit(numbers.iter().flatten().copied().max().unwrap_or(0), limits::NAMES, "functions")?;
    Ok(numbers)
}

pub(crate) fn change(changed: &[u8]) -> PyResult<Change> {
    let changed = numbers(changed);
    check_limit(changed.iter().copied().max().unwrap_or(0), limits::NAMES, "functions")?;
    Ok(Change::new(changed))
}

impl Evidence {
    pub(crate) fn of(inner: prio_core::Evidence, pools: &Arc<Pools>) -> Self {
        Self { inner, pools: pools.clone(), lacks: OnceLock::new() }
    }

    fn need<T>(&self, found: Result<T, MissingEvidence>) -> PyResult<T> {
        found.inspect_err(|&it| _ = self.lacks.set(it)).map_err(|it| missing("the technique", it))
    }

    fn at(&self, name: &str) -> PyResult<&Coverage> {
        let level = level(name)?;
        self.need(self.inner.coverage(level).ok_or(MissingEvidence::Coverage(level)))
    }

    fn names(&self) -> PyResult<&Names> {
        self.need(self.inner.names().ok_or(MissingEvidence::Names))
    }

    fn function_count(&self) -> usize {
        let count = |it: &Coverage| {
            let elements = 0..it.matrix().columns();
            elements.filter_map(|element| it.function_of(element)).max().map_or(0, |last| last + 1)
        };
        let mut coarsest_first = Level::ALL.iter().rev().filter_map(|&it| self.inner.coverage(it));
        coarsest_first.next().map_or(0, count)
    }
}

#[pymethods]
impl Evidence {
    #[new]
    fn new(
        costs: &[u8],
        coverage: Vec<(String, PyRef<'_, Matrix>)>,
        mut element_functions: HashMap<String, Vec<Option<usize>>>,
        criticality: Option<&[u8]>,
        fault_index: Option<&[u8]>,
        changed: Option<&[u8]>,
        names: Option<(Vec<String>, Vec<String>)>,
    ) -> PyResult<Self> {
        let mut inner =
            prio_core::Evidence::new(Costs::new(floats(costs)).map_err(about("costs"))?);
        for (name, matrix) in coverage {
            let mut coverage = Coverage::new(matrix.0.clone());
            if let Some(numbers) = element_functions.remove(&name) {
                coverage =
                    coverage.with_functions(functions(numbers)?).map_err(about("functions"))?;
            }
            inner = inner.with_coverage(level(&name)?, coverage).map_err(about("coverage"))?;
        }
        if let Some(weights) = criticality {
            inner = inner
                .with_criticality(Weights::new(floats(weights)).map_err(about("criticality"))?);
        }
        if let Some(weights) = fault_index {
            inner = inner
                .with_fault_index(Weights::new(floats(weights)).map_err(about("fault_index"))?);
        }
        if let Some(changed) = changed {
            inner = inner.with_change(change(changed)?);
        }
        if let Some((tests, functions)) = names {
            inner = inner.with_names(Names::new(tests, functions)).map_err(about("test_names"))?;
        }
        Ok(Self::of(inner, &Arc::default()))
    }

    fn __len__(&self) -> usize {
        self.inner.test_count()
    }

    fn costs<'py>(&self, py: Python<'py>) -> Array<'py> {
        of_floats(py, self.inner.costs().iter().copied())
    }

    fn levels(&self) -> Vec<&'static str> {
        let known = Level::ALL.iter().filter(|&&level| self.inner.coverage(level).is_some());
        known.map(|level| level.name()).collect()
    }

    fn coverage<'py>(&self, py: Python<'py>, level: &str) -> PyResult<Rows<'py>> {
        Ok(self.pools.rows(py, self.at(level)?.matrix()))
    }

    /// `usize::MAX` reads as -1.
    fn functions<'py>(&self, py: Python<'py>, level: &str) -> PyResult<Array<'py>> {
        let coverage = self.at(level)?;
        let elements = 0..coverage.matrix().columns();
        Ok(of_numbers(py, elements.map(|it| coverage.function_of(it).unwrap_or(usize::MAX))))
    }

    fn criticality<'py>(&self, py: Python<'py>) -> Array<'py> {
        of_floats(py, (0..self.function_count()).map(|it| self.inner.criticality(it)))
    }

    fn fault_index<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let index = self.need(prio_techniques::fault_index(&self.inner))?;
        let functions = 0..self.function_count();
        Ok(of_floats(py, functions.map(|it| index.get(it).copied().unwrap_or(0.0))))
    }

    fn changed<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let change = self.need(self.inner.change().ok_or(MissingEvidence::Change))?;
        Ok(of_numbers(py, change.functions.iter().copied()))
    }

    fn test_names(&self) -> PyResult<Vec<&str>> {
        Ok(self.names()?.tests().collect())
    }

    fn function_names(&self) -> PyResult<Vec<&str>> {
        let names = self.names()?;
        let count = self.function_count().max(names.functions().len());
        Ok((0..count).map(|function| names.function(function)).collect())
    }

    fn changed_names(&self) -> PyResult<Vec<&str>> {
        self.need(prio_techniques::changed_names(&self.inner))
    }

    fn past<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&'static str, Array<'py>)>> {
        let records = self.need(self.inner.track_records().ok_or(MissingEvidence::History))?;
        let column = |(name, of): Feature| {
            (name, of_floats(py, records.iter().map(|it| of(it).unwrap_or(f64::NAN))))
        };
        let mut columns = Vec::from(PAST.map(column));
        let hints = || (0..records.len()).map(|test| self.inner.hints(test));
        columns.push(("edited", of_floats(py, hints().map(|it| it.edited.into()))));
        columns.push(("name_affinity", of_floats(py, hints().map(|it| it.name_affinity))));
        Ok(columns)
    }
}
