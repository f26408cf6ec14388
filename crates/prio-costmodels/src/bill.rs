use std::ops::Add;

use crate::Prices;

/// What a strategy costs, term by term.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Bill {
    /// *Ca* = *A* + *a*·|*T*|.
    pub analysis: f64,
    /// *Cs* = *S* + *s*·|*T*|, or *Cp* for prioritization.
    pub selection: f64,
    /// *Ce* = *E* + the costs of the tests that run.
    pub execution: f64,
    /// *Cc* = *c* for each test that runs.
    pub checking: f64,
    /// *Cm* = *M* + *m* for each test that is maintained.
    pub maintenance: f64,
    /// *Cf* for missed faults, or *delays* for prioritization.
    pub faults: f64,
}

impl Bill {
    /// The sum of the terms: *C* or *C′*.
    pub fn total(&self) -> f64 {
        self.analysis
            + self.selection
            + self.execution
            + self.checking
            + self.maintenance
            + self.faults
    }

    /// Applying a technique once to a suite of `tests`.
    pub(crate) fn overhead(tests: usize, prices: &Prices) -> Self {
        Self {
            analysis: prices.fixed_analysis.get() + prices.analysis.get() * tests as f64,
            selection: prices.fixed_selection.get() + prices.selection.get() * tests as f64,
            ..Self::default()
        }
    }

    /// One run of `executed` tests that cost `cost` together, out of `maintained` tests.
    pub(crate) fn run(cost: f64, executed: usize, maintained: usize, prices: &Prices) -> Self {
        Self {
            execution: prices.fixed_execution.get() + cost,
            checking: prices.checking.get() * executed as f64,
            maintenance: prices.fixed_maintenance.get()
                + prices.maintenance.get() * maintained as f64,
            ..Self::default()
        }
    }
}

impl Add for Bill {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            analysis: self.analysis + other.analysis,
            selection: self.selection + other.selection,
            execution: self.execution + other.execution,
            checking: self.checking + other.checking,
            maintenance: self.maintenance + other.maintenance,
            faults: self.faults + other.faults,
        }
    }
}
