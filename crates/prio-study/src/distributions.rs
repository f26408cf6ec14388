//! The 2001 paper's distributions of test costs and fault severities (its Tables 1 to 4).

use std::fmt;

use prio_core::{Costs, Weights};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;
use serde::{Serialize, Serializer};

use crate::seed::Random;

/// Each value with its percentage, from Tables 1, 2 and 3. The last sums to 101, as printed.
const MOZILLA_COSTS: &[(u8, u32)] = &[(1, 87), (2, 1), (3, 2), (4, 10)];
const QTB_COSTS: &[(u8, u32)] = &[(1, 88), (10, 12)];
const MOZILLA_LEVELS: &[(u8, u32)] = &[(1, 2), (2, 11), (3, 6), (4, 76), (5, 4), (6, 2)];

fn pick(table: &[(u8, u32)], random: &mut Random) -> u8 {
    table.choose_weighted(random, |row| row.1).expect("the shares are positive").0
}

/// Where the tests' costs come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CostDistribution {
    /// Every test costs 1.
    Unit,
    /// A real number, uniform from 1 to 10.
    Random,
    /// Normal with mean 5 and deviation 2, drawn again outside 1 to 10.
    Normal,
    /// The four levels of Table 1.
    Mozilla,
    /// The two levels of Table 2.
    Qtb,
    /// The subject's own costs.
    Measured,
}

impl CostDistribution {
    /// The paper's five.
    pub const PAPER: &[Self] = &[Self::Unit, Self::Random, Self::Normal, Self::Mozilla, Self::Qtb];

    /// Its name in every output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::Random => "random",
            Self::Normal => "normal",
            Self::Mozilla => "mozilla",
            Self::Qtb => "qtb",
            Self::Measured => "measured",
        }
    }

    /// A cost for each test, drawn independently.
    pub(crate) fn draw(self, measured: &Costs, random: &mut Random) -> Costs {
        let costs = measured.iter().map(|&measured| self.draw_one(measured, random));
        Costs::new(costs).expect("each distribution gives valid costs")
    }

    fn draw_one(self, measured: f64, random: &mut Random) -> f64 {
        match self {
            Self::Unit => 1.0,
            Self::Random => random.random_range(1.0..=10.0),
            Self::Normal => loop {
                let cost = 5.0 + 2.0 * random.sample::<f64, _>(StandardNormal);
                if (1.0..=10.0).contains(&cost) {
                    break cost;
                }
            },
            Self::Mozilla => pick(MOZILLA_COSTS, random).into(),
            Self::Qtb => pick(QTB_COSTS, random).into(),
            Self::Measured => measured,
        }
    }
}

/// Where the functions' criticalities, and so the faults' severities, come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SeverityDistribution {
    /// Every fault has severity 1.
    Unit,
    /// The six levels of Table 3, worth 1 to 6.
    MozillaLinear,
    /// The same levels, worth 1 to 32.
    MozillaExponential,
}

impl SeverityDistribution {
    /// The paper's three.
    pub const PAPER: &[Self] = &[Self::Unit, Self::MozillaLinear, Self::MozillaExponential];

    /// Its name in every output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::MozillaLinear => "mozilla-linear",
            Self::MozillaExponential => "mozilla-exponential",
        }
    }

    /// What each level is worth on this scale.
    pub(crate) fn weigh(self, levels: &[u8]) -> Weights {
        Weights::new(levels.iter().map(|&level| self.worth(level)))
            .expect("each level is worth 1 to 32")
    }

    fn worth(self, level: u8) -> f64 {
        match self {
            Self::Unit => 1.0,
            Self::MozillaLinear => f64::from(level),
            Self::MozillaExponential => f64::from(1 << (level - 1)),
        }
    }
}

/// A severity level from 1 to 6, which all scales share.
pub(crate) fn draw_level(random: &mut Random) -> u8 {
    pick(MOZILLA_LEVELS, random)
}

macro_rules! shown_by_name {
    ($($distribution:ty),*) => {$(
        impl fmt::Display for $distribution {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl Serialize for $distribution {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    )*};
}

shown_by_name!(CostDistribution, SeverityDistribution);

/// A distribution of costs together with one of severities.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Combination {
    /// The distribution of costs.
    pub costs: CostDistribution,
    /// The distribution of severities.
    pub severities: SeverityDistribution,
}

impl Combination {
    /// Unit costs and severities, under which APFDc is APFD.
    pub const UNIT: Self = Self::new(CostDistribution::Unit, SeverityDistribution::Unit);

    /// The nine of the paper's Table 4.
    pub const PAPER: &[Self] = {
        use CostDistribution as C;
        use SeverityDistribution as S;
        &[
            Self::UNIT,
            Self::new(C::Random, S::Unit),
            Self::new(C::Normal, S::Unit),
            Self::new(C::Mozilla, S::Unit),
            Self::new(C::Qtb, S::Unit),
            Self::new(C::Unit, S::MozillaLinear),
            Self::new(C::Mozilla, S::MozillaLinear),
            Self::new(C::Unit, S::MozillaExponential),
            Self::new(C::Mozilla, S::MozillaExponential),
        ]
    };

    /// These costs with these severities.
    pub const fn new(costs: CostDistribution, severities: SeverityDistribution) -> Self {
        Self { costs, severities }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::seed::Stream;
    use crate::stats::Summary;

    #[test]
    fn costs_have_the_range_mean_and_deviation_of_their_definitions() {
        // The truncated normal's moments are from `scipy.stats.truncnorm(-2, 2.5, 5, 2)`.
        let moments = [(1.0, 0.0), (5.5, 2.598), (5.075, 1.835), (1.35, 0.931), (2.08, 2.925)];
        for (distribution, (mean, deviation)) in CostDistribution::PAPER.iter().zip(moments) {
            let costs = distribution.draw(&Costs::unit(50_000), &mut Stream::Case.at(1, [0, 0]));
            let drawn = Summary::of(&costs).unwrap();
            assert!(drawn.min >= 1.0 && drawn.max <= 10.0);
            assert_abs_diff_eq!(drawn.mean, mean, epsilon = 0.015 * deviation);
            assert_abs_diff_eq!(drawn.deviation.unwrap(), deviation, epsilon = 0.02 * deviation);
        }
    }

    #[test]
    fn severities_have_the_shares_and_values_of_table_3() {
        let mut random = Stream::Case.at(1, [0, 0]);
        let levels: Vec<u8> = (0..50_500).map(|_| draw_level(&mut random)).collect();
        for (level, percent) in (1..=6).zip([2.0, 11.0, 6.0, 76.0, 4.0, 2.0]) {
            let count = levels.iter().filter(|&&it| it == level).count();
            assert_abs_diff_eq!(count as f64 / 500.0, percent, epsilon = 0.5);
        }
        assert_eq!(*SeverityDistribution::MozillaLinear.weigh(&[1, 4, 6]), [1.0, 4.0, 6.0]);
        assert_eq!(*SeverityDistribution::MozillaExponential.weigh(&[1, 4, 6]), [1.0, 8.0, 32.0]);
    }
}
