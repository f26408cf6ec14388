//! The built-in techniques, on one suite.

use prio_techniques::{Contender, Goal, REDUCERS, SELECTORS, reducer, selector};
use pyo3::prelude::*;

use crate::arrays::{Array, of_numbers};
use crate::background::{Watch, in_background};
use crate::errors::{invalid, missing};
use crate::evidence::{self, Evidence};
use crate::faults::Faults;

/// Those that order, those of them that need only a history, those that select and those that reduce.
#[pyfunction]
pub(crate) fn names() -> [Vec<&'static str>; 4] {
    [
        Contender::all().map(|it| it.name()).collect(),
        Contender::all().filter(Contender::needs_only_a_history).map(|it| it.name()).collect(),
        SELECTORS.iter().map(|it| it.name()).collect(),
        REDUCERS.iter().map(|it| it.name()).collect(),
    ]
}

pub(crate) fn unknown(name: &str, known: &[&str]) -> PyErr {
    invalid(format_args!("there is no technique `{name}`; there are {}", known.join(", ")))
}

#[pyfunction]
pub(crate) fn order<'py>(
    py: Python<'py>,
    name: String,
    evidence: &Evidence,
    faults: Option<&Faults>,
    seed: u64,
) -> PyResult<Array<'py>> {
    let (evidence, faults) = (evidence.inner.clone(), faults.map(|it| it.0.clone()));
    let work = move |_: &Watch| match prio_techniques::technique(&name) {
        Some(technique) => technique.order(&evidence, seed).map_err(|it| missing(&name, it)),
        None if name == Contender::Optimal.name() => {
            let fitting = faults.filter(|it| it.detections().rows() == evidence.test_count());
            let faults =
                fitting.ok_or_else(|| invalid("`optimal` needs the same tests' faults"))?;
            Ok(prio_techniques::optimal(evidence.costs(), &faults, Goal::Apfdc).order)
        }
        None => Err(unknown(&name, &names()[0])),
    };
    Ok(of_numbers(py, in_background(py, None, work)?.iter().copied()))
}

#[pyfunction]
pub(crate) fn select<'py>(
    py: Python<'py>,
    name: &str,
    evidence: &Evidence,
) -> PyResult<Array<'py>> {
    let selector = selector(name).ok_or_else(|| unknown(name, &names()[2]))?;
    let subset = py.detach(|| selector.select(&evidence.inner)).map_err(|it| missing(name, it))?;
    Ok(of_numbers(py, subset.kept().iter().copied()))
}

#[pyfunction]
pub(crate) fn reduce<'py>(
    py: Python<'py>,
    name: &str,
    evidence: &Evidence,
    level: &str,
) -> PyResult<Array<'py>> {
    let reducer = reducer(name).ok_or_else(|| unknown(name, &names()[3]))?;
    let level = evidence::level(level)?;
    let subset =
        py.detach(|| reducer.reduce(&evidence.inner, level)).map_err(|it| missing(name, it))?;
    Ok(of_numbers(py, subset.kept().iter().copied()))
}
