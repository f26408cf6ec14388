use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::Add;

use crate::Bill;

/// A technique beside the common practice that it would replace: retest-all, or a random order.
///
/// Assessments that were made at the same prices add up, for instance over versions.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Assessment {
    pub(crate) baseline: Bill,
    pub(crate) technique: Bill,
    pub(crate) missed_faults: usize,
    /// Savings are a line in the price of a fault or of waiting: `fixed + slope * price`. They are
    /// not the difference of the bills, in which large fixed costs would round them away.
    pub(crate) fixed: f64,
    pub(crate) slope: f64,
    pub(crate) at_price: f64,
}

/// For which prices a technique pays. The price is that of a missed fault for selection and
/// reduction, and that of waiting for prioritization.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    /// At any price above 0.
    AlwaysPays,
    /// While the price is below this.
    PaysBelow(f64),
    /// Once the price is above this.
    PaysAbove(f64),
    /// At no price.
    NeverPays,
}

impl Assessment {
    /// The cost of common practice: *C* in eq. 2 and 17, and eq. 35.
    pub fn baseline(&self) -> Bill {
        self.baseline
    }

    /// The cost with the technique: *C′* in eq. 3 and 18, and eq. 36.
    pub fn with_technique(&self) -> Bill {
        self.technique
    }

    /// *C* − *C′*: the right side less the left of eq. 4 to 14, 19 to 28 and 37 to 39, and eq. 34.
    pub fn savings(&self) -> f64 {
        self.fixed + self.at_price
    }

    /// The savings with no term for faults. For selection that is Leung and White's older model, and
    /// for reduction its counterpart. For prioritization only the overhead is left.
    pub fn savings_ignoring_faults(&self) -> f64 {
        self.fixed
    }

    /// How many faults the suite detects and the kept tests do not.
    pub fn missed_faults(&self) -> usize {
        self.missed_faults
    }

    /// Whether the savings are above 0.
    pub fn pays(&self) -> bool {
        self.savings() > 0.0
    }

    /// The price at which the savings are 0, if there is exactly one.
    pub fn break_even(&self) -> Option<f64> {
        Some(-self.fixed / self.slope)
            .filter(|price| price.is_finite() && *price >= 0.0)
            .map(f64::abs)
    }

    /// For which prices the technique pays.
    pub fn verdict(&self) -> Verdict {
        match self.break_even().filter(|&price| price > 0.0) {
            Some(price) if self.slope < 0.0 => Verdict::PaysBelow(price),
            Some(price) => Verdict::PaysAbove(price),
            None if self.fixed > 0.0 || (self.fixed == 0.0 && self.slope > 0.0) => {
                Verdict::AlwaysPays
            }
            None => Verdict::NeverPays,
        }
    }

    /// Compares two techniques on one suite, each at its own prices for analysis and selection. The
    /// lesser is the cheaper (eq. 15 and 16, 29 and 30, and the end of section 3.3).
    pub fn compare(&self, other: &Self) -> Ordering {
        other.savings().total_cmp(&self.savings())
    }
}

impl Add for Assessment {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            baseline: self.baseline + other.baseline,
            technique: self.technique + other.technique,
            missed_faults: self.missed_faults + other.missed_faults,
            fixed: self.fixed + other.fixed,
            slope: self.slope + other.slope,
            at_price: self.at_price + other.at_price,
        }
    }
}

impl Sum for Assessment {
    fn sum<I: Iterator<Item = Self>>(assessments: I) -> Self {
        assessments.fold(Self::default(), Add::add)
    }
}
