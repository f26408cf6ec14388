//! What a budget could not do.

use std::fmt;

use prio_techniques::BudgetWarning;

/// A [`BudgetWarning`] that has names in place of positions, and so can be shown by itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DivisionWarning {
    /// Each of these tests or files costs more than the whole budget, and so never runs under it.
    TooExpensive(Vec<String>),
    /// One that names no test, as when the tests that always run cost more than the budget.
    Budget(BudgetWarning),
}

impl fmt::Display for DivisionWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::TooExpensive(names) => {
                let positions = (0..names.len()).collect();
                BudgetWarning::TooDear(positions).message(|position| &names[position])
            }
            Self::Budget(warning) => warning.message(|_| ""),
        };
        f.write_str(&message)
    }
}
