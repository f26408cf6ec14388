//! The ways in which a version is ordered and scored.

use prio_core::{Faults, Weights};

/// What a technique is told besides the version's own evidence. Each takes an order of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Told {
    EqualCosts,
    MeasuredCosts,
    /// Measured costs, and the criticality that earlier faults suggest.
    Learnt(Scale),
    /// Measured costs, and the severities of the version's own faults as criticality.
    Oracle(Scale),
}

/// Which costs an order is scored with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Clock {
    Equal,
    Measured,
}

/// What a severity is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Equal,
    /// As the subject gives it.
    Linear,
    /// As a level of the 2001 paper's Table 3, each of which is worth twice the one below.
    Exponential,
}

impl Scale {
    /// Whether `severity` is one of the paper's six levels.
    pub(super) fn is_level(severity: f64) -> bool {
        (1.0..=6.0).contains(&severity) && severity.fract() == 0.0
    }

    pub(super) fn worth(self, severity: f64) -> f64 {
        match self {
            Self::Equal => 1.0,
            Self::Linear => severity,
            Self::Exponential => (severity - 1.0).exp2(),
        }
    }

    pub(super) fn weigh(self, faults: &Faults) -> Faults {
        let worths = Weights::new(faults.severities().iter().map(|&it| self.worth(it)));
        Faults::new(faults.detections().clone(), worths.expect("only levels are raised"))
            .expect("each fault has its worth")
    }
}

/// What the techniques are told, and the costs and severities with which their orders are scored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Measure {
    name: &'static str,
    pub(super) told: Told,
    pub(super) clock: Clock,
    pub(super) scale: Scale,
}

impl Measure {
    /// APFDc under measured costs and the subject's own severities.
    pub const REAL: Self = Self::timed("real", Told::MeasuredCosts, Scale::Linear);
    /// The same on the exponential scale.
    pub const REAL_EXPONENTIAL: Self =
        Self::timed("real-exponential", Told::MeasuredCosts, Scale::Exponential);
    /// APFDc under measured costs and equal severities.
    pub const COSTS: Self = Self::timed("costs", Told::MeasuredCosts, Scale::Equal);
    /// APFD, of the orders that the techniques give at equal costs.
    pub const APFD: Self = Self::untimed("apfd", Told::EqualCosts, Scale::Equal);
    /// APFD, of the orders that [`Self::REAL`] scores.
    pub const APFD_OF_REAL_ORDERS: Self =
        Self::untimed("apfd-of-real-orders", Told::MeasuredCosts, Scale::Equal);
    /// APFDc under equal costs and the subject's own severities.
    pub const SEVERITIES: Self = Self::untimed("severities", Told::EqualCosts, Scale::Linear);
    /// The same on the exponential scale.
    pub const SEVERITIES_EXPONENTIAL: Self =
        Self::untimed("severities-exponential", Told::EqualCosts, Scale::Exponential);
    /// [`Self::REAL`], with a criticality learnt from the faults that were fixed before any of the
    /// version's.
    pub const LEARNT: Self = Self::timed("learnt", Told::Learnt(Scale::Linear), Scale::Linear);
    /// The same on the exponential scale.
    pub const LEARNT_EXPONENTIAL: Self =
        Self::timed("learnt-exponential", Told::Learnt(Scale::Exponential), Scale::Exponential);
    /// [`Self::REAL`], where each faulty file is as critical as its faults in the version are severe.
    pub const ORACLE: Self = Self::timed("oracle", Told::Oracle(Scale::Linear), Scale::Linear);
    /// The same on the exponential scale.
    pub const ORACLE_EXPONENTIAL: Self =
        Self::timed("oracle-exponential", Told::Oracle(Scale::Exponential), Scale::Exponential);

    /// Every measure.
    pub const ALL: &[Self] = &[
        Self::REAL,
        Self::REAL_EXPONENTIAL,
        Self::COSTS,
        Self::APFD,
        Self::APFD_OF_REAL_ORDERS,
        Self::SEVERITIES,
        Self::SEVERITIES_EXPONENTIAL,
        Self::LEARNT,
        Self::LEARNT_EXPONENTIAL,
        Self::ORACLE,
        Self::ORACLE_EXPONENTIAL,
    ];

    /// Its name in every output.
    pub fn name(self) -> &'static str {
        self.name
    }

    const fn timed(name: &'static str, told: Told, scale: Scale) -> Self {
        Self { name, told, clock: Clock::Measured, scale }
    }

    const fn untimed(name: &'static str, told: Told, scale: Scale) -> Self {
        Self { name, told, clock: Clock::Equal, scale }
    }
}
