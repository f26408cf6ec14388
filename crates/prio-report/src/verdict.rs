//! A cost model's answer, as words that someone can act on and as JSON.

use prio_costmodels::{Assessment, Verdict};
use prio_techniques::about_seconds;
use serde::Serialize;

use crate::{amount, pays};

/// What test time costs.
pub struct Money {
    /// The price of one cost unit.
    pub per_unit: f64,
    /// As the user spells it.
    pub currency: String,
}

/// What the tests' costs count.
#[derive(Clone, Copy)]
pub enum Unit {
    /// Every test costs 1.
    TestRuns,
    /// Measured time.
    Seconds,
    /// The subject does not say.
    Unknown,
}

/// Which price a model varies.
#[derive(Clone, Copy, PartialEq)]
pub enum Stake {
    /// That of selection and reduction.
    MissedFault,
    /// That of prioritization.
    Waiting,
}

/// An assessment as JSON.
#[derive(Serialize)]
pub struct Figures {
    savings: f64,
    savings_ignoring_faults: f64,
    missed_faults: usize,
    break_even: Option<f64>,
    pays: bool,
    savings_in_money: Option<f64>,
    break_even_in_money: Option<f64>,
}

/// How amounts are told.
pub struct Wording {
    /// What they count.
    pub unit: Unit,
    /// What that is worth, if the user says.
    pub money: Option<Money>,
}

impl Wording {
    /// The figures of `assessment`.
    pub fn figures(&self, assessment: &Assessment) -> Figures {
        Figures {
            savings: assessment.savings(),
            savings_ignoring_faults: assessment.savings_ignoring_faults(),
            missed_faults: assessment.missed_faults(),
            break_even: assessment.break_even(),
            pays: assessment.pays(),
            savings_in_money: self.in_money(assessment.savings()),
            break_even_in_money: assessment.break_even().and_then(|cost| self.in_money(cost)),
        }
    }

    pub(crate) fn in_money(&self, cost: f64) -> Option<f64> {
        self.money.as_ref().map(|money| cost * money.per_unit)
    }

    /// Such as "412 test runs" or "3.5 min (1.05 EUR)".
    pub fn cost(&self, cost: f64) -> String {
        let plural = if amount(cost) == "1" { "" } else { "s" };
        let plain = match self.unit {
            Unit::TestRuns => format!("{} test run{plural}", amount(cost)),
            Unit::Seconds => format!("{} of test time", about_seconds(cost)),
            Unit::Unknown => format!("{} cost unit{plural}", amount(cost)),
        };
        match &self.money {
            Some(money) => {
                format!("{plain} ({} {})", amount(cost * money.per_unit), money.currency)
            }
            None => plain,
        }
    }

    /// Such as "saves 80 test runs at these prices, and pays while a missed fault costs less than
    /// 412 test runs".
    pub fn sentence(&self, assessment: &Assessment, stake: Stake) -> String {
        let result = match (assessment.pays(), stake) {
            (true, Stake::MissedFault) => format!("saves {}", self.cost(assessment.savings())),
            (true, Stake::Waiting) => format!("saves up to {}", self.cost(assessment.savings())),
            (false, _) if assessment.savings() == 0.0 => "saves nothing".into(),
            (false, _) => format!("loses {}", self.cost(-assessment.savings())),
        };
        let priced = match (stake, self.unit) {
            (Stake::MissedFault, _) => "a missed fault",
            (Stake::Waiting, Unit::TestRuns) => "waiting one test run for a fault",
            (Stake::Waiting, Unit::Seconds) => "waiting one second for a failure",
            (Stake::Waiting, Unit::Unknown) => "waiting one cost unit for a fault",
        };
        let range = match (assessment.verdict(), stake) {
            (verdict @ (Verdict::PaysBelow(_) | Verdict::PaysAbove(_)), _) => {
                pays(verdict, priced, |price| self.cost(price))
            }
            (Verdict::AlwaysPays, Stake::MissedFault) => {
                "pays whatever a missed fault costs, since it misses none".into()
            }
            (Verdict::AlwaysPays, Stake::Waiting) => {
                "pays as long as waiting costs anything".into()
            }
            (Verdict::NeverPays, Stake::MissedFault) => {
                "does not pay even if missed faults are free".into()
            }
            (Verdict::NeverPays, Stake::Waiting) => {
                "pays at no price, since it is no sooner than a random order".into()
            }
        };
        format!("{result} at these prices, and {range}")
    }
}
