use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use prio_core::{Costs, Order, check_amount};

use super::error::InvalidLimit;
use super::share::Share;

/// The most that a run may cost: a time (`90s`, `10m`), a share of the whole suite's cost (`20%`),
/// or a bare number in the cost unit. A time takes the cost unit to be the second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Budget(Kind);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Time(Duration),
    Share(Share),
    Cost(f64),
}

impl Budget {
    /// Whether it was given as a time.
    pub fn is_time(self) -> bool {
        matches!(self.0, Kind::Time(_))
    }

    /// The budget in the unit of `costs`.
    pub fn amount(self, costs: &Costs) -> f64 {
        match self.0 {
            Kind::Time(time) => time.as_secs_f64(),
            Kind::Share(share) => share.fraction() * costs.total(),
            Kind::Cost(cost) => cost,
        }
    }

    /// Walks `order` and passes over each test that does not fit. [`Plan`](super::Plan) does more.
    pub fn fit(self, order: &Order, costs: &Costs) -> Order {
        let mut spending = Spending::new(self, costs);
        order.filter(|test| spending.pay_if_it_fits(test))
    }
}

impl From<Share> for Budget {
    fn from(share: Share) -> Self {
        Self(Kind::Share(share))
    }
}

impl FromStr for Budget {
    type Err = InvalidLimit;

    fn from_str(text: &str) -> Result<Self, InvalidLimit> {
        let text = text.trim();
        if text.ends_with('%') {
            return text.parse::<Share>().map(Self::from);
        }
        let kind = match text.parse() {
            Ok(cost) => check_amount(cost).ok().map(Kind::Cost),
            // To humantime `10M` is ten months, which no one means by a budget.
            Err(_) => humantime::parse_duration(&text.to_lowercase()).ok().map(Kind::Time),
        };
        kind.map(Self).ok_or(InvalidLimit(
            "a budget is a time (90s, 10m), a share of the suite (20%) or a cost of 0 or more",
        ))
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Time(time) => humantime::format_duration(time).fmt(f),
            Kind::Share(share) => share.fmt(f),
            Kind::Cost(cost) => cost.fmt(f),
        }
    }
}

/// A budget that is being spent.
pub(super) struct Spending<'a> {
    costs: &'a Costs,
    size: f64,
    spent: f64,
    paid: Vec<bool>,
}

impl<'a> Spending<'a> {
    pub(super) fn new(budget: Budget, costs: &'a Costs) -> Self {
        // Without some slack for rounding, 0.1 and 0.2 would not fit in 0.3, nor a suite in 100%.
        let size = budget.amount(costs) * (1.0 + 1e-10);
        Self { costs, size, spent: 0.0, paid: vec![false; costs.len()] }
    }

    pub(super) fn size(&self) -> f64 {
        self.size
    }

    pub(super) fn is_overdrawn(&self) -> bool {
        self.spent > self.size
    }

    pub(super) fn has_paid(&self, test: usize) -> bool {
        self.paid[test]
    }

    pub(super) fn pay(&mut self, test: usize) {
        self.spent += self.costs[test];
        self.paid[test] = true;
    }

    /// Whether `test` is paid for afterwards.
    pub(super) fn pay_if_it_fits(&mut self, test: usize) -> bool {
        if !self.paid[test] && self.spent + self.costs[test] <= self.size {
            self.pay(test);
        }
        self.paid[test]
    }
}
