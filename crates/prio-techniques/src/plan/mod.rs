//! An order under a selection, a budget and a shard.

mod budget;
mod error;
mod shard;
mod share;
mod turns;

use std::fmt;

use prio_core::{Evidence, Order, Subset};

pub use self::budget::Budget;
use self::budget::Spending;
pub use self::error::InvalidLimit;
pub use self::shard::Shard;
pub use self::share::Share;

/// What cuts an order down. By default nothing does.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The only tests that may run, beside those that always do.
    pub selection: Option<Subset>,
    /// The most that all shards together may cost.
    pub budget: Option<Budget>,
    /// Tests that are charged first, and kept even past the budget.
    pub always: Vec<usize>,
    /// The part of what is kept that runs here.
    pub shard: Option<Shard>,
}

/// Why a test does not run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// The selection left it out.
    NotSelected,
    /// It did not fit in what was left of the budget.
    OverBudget,
    /// It runs in the shard of this number, counted from 1.
    OtherShard(usize),
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSelected => write!(f, "not selected for this change"),
            Self::OverBudget => write!(f, "does not fit the budget"),
            Self::OtherShard(shard) => write!(f, "runs in shard {shard}"),
        }
    }
}

/// How many tests a warning names.
const NAMED: usize = 5;

/// Something about a budget that its user should hear.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum BudgetWarning {
    /// The tests that always run cost more than the budget.
    Exceeded,
    /// Each of these tests costs more than the whole budget, and so never runs under it.
    TooDear(Vec<usize>),
}

impl BudgetWarning {
    /// The warning in words, given each test's id.
    pub fn message<'a>(&self, id: impl Fn(usize) -> &'a str) -> String {
        match self {
            Self::Exceeded => {
                "the tests that always run cost more than the budget, and are kept".into()
            }
            Self::TooDear(tests) => {
                let ids: Vec<String> =
                    tests.iter().take(NAMED).map(|&test| format!("`{}`", id(test))).collect();
                let more = match tests.len() - ids.len() {
                    0 => String::new(),
                    more => format!(" and {more} more"),
                };
                format!(
                    "more expensive than the whole budget, so never run under it: {}{more}",
                    ids.join(", ")
                )
            }
        }
    }
}

/// What runs, in which order, and what does not. Every test of the order is in `order` or in
/// `left_out`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The tests that run here, best first.
    pub order: Order,
    /// The tests that run in any shard, best first. It is the same for every shard.
    pub unsharded: Order,
    /// The other tests, best first, and why they do not run here.
    pub left_out: Vec<(usize, Omission)>,
    /// What the budget could not do.
    pub warnings: Vec<BudgetWarning>,
}

impl Plan {
    /// Applies the selection, then the budget, then the shard.
    ///
    /// A budget walks the order and passes over each test that does not fit. With a history, tests
    /// that have long been passed over get a turn first.
    ///
    /// # Panics
    ///
    /// If the arguments describe suites of different sizes.
    pub fn new(order: &Order, evidence: &Evidence, limits: &Limits) -> Self {
        let costs = evidence.costs();
        let mut always = vec![false; costs.len()];
        limits.always.iter().for_each(|&test| always[test] = true);
        let mut omissions = vec![None; costs.len()];

        let mut kept = keep(order, &mut omissions, |test| {
            let is_selected = limits.selection.as_ref().is_none_or(|tests| tests.contains(test));
            if always[test] || is_selected { None } else { Some(Omission::NotSelected) }
        });
        let mut warnings = Vec::new();
        if let Some(budget) = limits.budget {
            let mut spending = Spending::new(budget, costs);
            warnings = spend(&mut spending, &kept, &always, evidence);
            kept = keep(&kept, &mut omissions, |test| {
                if spending.has_paid(test) { None } else { Some(Omission::OverBudget) }
            });
        }
        let here = match limits.shard {
            Some(shard) => {
                let homes = shard.assign(&kept, costs);
                keep(&kept, &mut omissions, |test| {
                    (homes[test] != shard.index()).then_some(Omission::OtherShard(homes[test]))
                })
            }
            None => kept.clone(),
        };
        let left_out = order.iter().filter_map(|&test| Some((test, omissions[test]?))).collect();
        Self { order: here, unsharded: kept, left_out, warnings }
    }
}

/// The tests of `order` that have no `omission`. Those of the others go into `omissions`.
fn keep(
    order: &Order,
    omissions: &mut [Option<Omission>],
    omission: impl Fn(usize) -> Option<Omission>,
) -> Order {
    order.filter(|test| {
        omissions[test] = omission(test);
        omissions[test].is_none()
    })
}

/// Pays for the tests that always run, then for overdue ones, and then for each that still fits.
fn spend(
    spending: &mut Spending<'_>,
    order: &Order,
    always: &[bool],
    evidence: &Evidence,
) -> Vec<BudgetWarning> {
    let mut too_dear = Vec::new();
    for &test in order.iter() {
        if always[test] {
            spending.pay(test);
        } else if evidence.costs()[test] > spending.size() {
            too_dear.push(test);
        }
    }
    let mut warnings = Vec::new();
    if spending.is_overdrawn() {
        warnings.push(BudgetWarning::Exceeded);
    }
    if !too_dear.is_empty() {
        warnings.push(BudgetWarning::TooDear(too_dear));
    }
    turns::pay_for_overdue(spending, order, evidence);
    for &test in order.iter() {
        spending.pay_if_it_fits(test);
    }
    warnings
}
