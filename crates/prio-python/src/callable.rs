//! The techniques that a study or a replay is given: names, and callables.

use std::sync::Arc;

use prio_core::{Order, TestResult};
use prio_techniques::{Contender, MissingEvidence, Technique};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{numbers, of_floats, of_numbers};
use crate::background::{Watch, fail};
use crate::coverage::Pools;
use crate::errors::{self, invalid};
use crate::evidence::Evidence;
use crate::techniques::{names, unknown};

/// A name, and unless it is built in, the functions that order and that learn.
pub(crate) type Entry = (String, Option<Py<PyAny>>, Option<Py<PyAny>>);

pub(crate) struct Callable<'a> {
    entry: &'a Entry,
    pools: Arc<Pools>,
    watch: &'a Watch,
}

impl<'a> Callable<'a> {
    pub(crate) fn all(entries: &'a [Entry], watch: &'a Watch) -> Vec<Self> {
        let pools = Arc::default();
        entries.iter().map(|entry| Self { entry, pools: Arc::clone(&pools), watch }).collect()
    }

    pub(crate) fn contender(&self) -> PyResult<Contender<'_>> {
        match self.entry {
            (_, Some(_), _) => Ok(Contender::Technique(self)),
            (name, ..) => Contender::named(name).ok_or_else(|| unknown(name, &names()[0])),
        }
    }

    fn call(
        &self,
        py: Python<'_>,
        evidence: &prio_core::Evidence,
        seed: u64,
    ) -> PyResult<Result<Vec<usize>, MissingEvidence>> {
        let function = self.entry.1.as_ref().expect("only a callable is a contender itself");
        let given = Bound::new(py, Evidence::of(evidence.clone(), &self.pools))?;
        match (function.bind(py).call1((&given, seed)), given.get().lacks.get()) {
            (Err(error), Some(&lacks)) if error.is_instance_of::<errors::MissingEvidence>(py) => {
                Ok(Err(lacks))
            }
            (returned, _) => Ok(Ok(numbers(returned?.cast::<PyBytes>()?.as_bytes()))),
        }
    }

    fn whole(&self, tests: Vec<usize>, count: usize) -> PyResult<Order> {
        let refuse =
            |cause: String| invalid(format_args!("the order of `{}`: {cause}", self.name()));
        let order = Order::new(tests, count).map_err(|cause| refuse(cause.to_string()))?;
        if order.len() < count {
            let first = order.subset().left_out()[0];
            return Err(refuse(format!(
                "it omits test {first}, and holds {} of {count}",
                order.len()
            )));
        }
        Ok(order)
    }
}

impl Technique for Callable<'_> {
    fn name(&self) -> &str {
        &self.entry.0
    }

    fn order(&self, evidence: &prio_core::Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        self.watch.check();
        let tests =
            Python::attach(|py| self.call(py, evidence, seed)).unwrap_or_else(|it| fail(it))?;
        Ok(self.whole(tests, evidence.test_count()).unwrap_or_else(|it| fail(it)))
    }

    fn learn(&self, evidence: &prio_core::Evidence, results: &[TestResult]) {
        let Some(learn) = &self.entry.2 else { return };
        let told = Python::attach(|py| {
            let failed = of_numbers(py, results.iter().map(|it| it.failed().into()));
            let seconds = of_floats(py, results.iter().map(|it| it.seconds));
            learn
                .call1(py, (Evidence::of(evidence.clone(), &self.pools), failed, seconds))
                .map(drop)
        });
        told.unwrap_or_else(|it| fail(it));
    }
}
