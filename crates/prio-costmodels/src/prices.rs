use std::fmt;
use std::str::FromStr;

use prio_core::{Costs, MAX_AMOUNT, check_amount};

/// A price that is negative or no number.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a price is a number of 0 or more, and `{0}` is not")]
pub struct InvalidPrice(String);

/// An amount in the unit of the tests' costs. It is finite and not negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Price(f64);

impl Price {
    /// Refuses what [`check_amount`] refuses.
    pub fn new(amount: f64) -> Result<Self, InvalidPrice> {
        check_amount(amount).map(Self).map_err(|_| InvalidPrice(format!("{amount:?}")))
    }

    /// The amount.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl FromStr for Price {
    type Err = InvalidPrice;

    fn from_str(text: &str) -> Result<Self, InvalidPrice> {
        let price = text.trim().parse().ok().and_then(|amount| Self::new(amount).ok());
        price.ok_or_else(|| InvalidPrice(text.into()))
    }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Every price in the models but the tests' own costs (*e*). By default `fault` and `waiting` are 1,
/// and the others 0.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Prices {
    /// Missing a fault of severity 1 (*f*).
    pub fault: Price,
    /// Waiting one cost unit for a fault of severity 1 (*w*, which eq. 33 folds into *fᵢ*).
    pub waiting: Price,
    /// Analysis, for each test (*a*).
    pub analysis: Price,
    /// Analysis, whatever the suite's size (*A*).
    pub fixed_analysis: Price,
    /// Running the technique, for each test (*s*; part of *Cp* for prioritization).
    pub selection: Price,
    /// Running the technique, whatever the suite's size (*S*; the rest of *Cp*).
    pub fixed_selection: Price,
    /// Checking one test's result (*c*).
    pub checking: Price,
    /// Maintaining one test from one run to the next (*m*).
    pub maintenance: Price,
    /// Maintenance, whatever the suite's size (*M*).
    pub fixed_maintenance: Price,
    /// Starting a run and cleaning up after it (*E*).
    pub fixed_execution: Price,
}

impl Prices {
    /// What each test costs to run and to check (*e* + *c*), which is what a delay counts.
    pub fn checked_costs(&self, costs: &Costs) -> Costs {
        let checked = costs.iter().map(|cost| (cost + self.checking.get()).min(MAX_AMOUNT));
        Costs::new(checked).expect("neither term is negative")
    }
}

impl Default for Prices {
    fn default() -> Self {
        let free = Price::default();
        Self {
            fault: Price(1.0),
            waiting: Price(1.0),
            analysis: free,
            fixed_analysis: free,
            selection: free,
            fixed_selection: free,
            checking: free,
            maintenance: free,
            fixed_maintenance: free,
            fixed_execution: free,
        }
    }
}
