//! What an order is judged against, and the metrics.

use prio_core::{Costs, Order, Weights};
use pyo3::prelude::*;

use crate::arrays::{Array, floats, numbers, of_floats};
use crate::coverage::{Matrix, Pools, Rows};
use crate::errors::{about, invalid};

#[pyclass(frozen)]
pub(crate) struct Faults(pub(crate) prio_core::Faults);

impl Faults {
    /// The costs of the same tests.
    pub(crate) fn costs(&self, costs: &[u8]) -> PyResult<Costs> {
        let (costs, tests) = (Costs::new(floats(costs)).map_err(about("costs"))?, self.tests());
        if costs.len() != tests {
            let found = costs.len();
            return Err(invalid(format_args!(
                "there are {found} costs, and {tests} rows of detections"
            )));
        }
        Ok(costs)
    }

    /// Some or all of those tests, each at most once.
    pub(crate) fn order(&self, tests: &[u8]) -> PyResult<Order> {
        Order::new(numbers(tests), self.tests()).map_err(invalid)
    }

    fn tests(&self) -> usize {
        self.0.detections().rows()
    }
}

#[pymethods]
impl Faults {
    #[new]
    fn new(detections: &Matrix, severities: Option<&[u8]>) -> PyResult<Self> {
        let detections = detections.0.clone();
        let Some(severities) = severities else {
            return Ok(Self(prio_core::Faults::equally_severe(detections)));
        };
        let severities = Weights::new(floats(severities)).map_err(about("severities"))?;
        prio_core::Faults::new(detections, severities).map(Self).map_err(invalid)
    }

    fn detections<'py>(&self, py: Python<'py>) -> Rows<'py> {
        Pools::default().rows(py, self.0.detections())
    }

    fn severities<'py>(&self, py: Python<'py>) -> Array<'py> {
        of_floats(py, self.0.severities().iter().copied())
    }

    fn apfd(&self, order: &[u8]) -> PyResult<Option<f64>> {
        Ok(prio_core::apfd(&self.order(order)?, &self.0))
    }

    fn apfdc(&self, order: &[u8], costs: &[u8]) -> PyResult<Option<f64>> {
        Ok(prio_core::apfdc(&self.order(order)?, &self.costs(costs)?, &self.0))
    }

    fn delay(&self, order: &[u8], costs: &[u8]) -> PyResult<Option<f64>> {
        Ok(prio_core::delay(&self.order(order)?, &self.costs(costs)?, &self.0))
    }
}
