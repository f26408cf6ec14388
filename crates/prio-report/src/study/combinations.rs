//! The combinations in which only the costs or only the severities vary.

use prio_study::{Combination, CostDistribution, SeverityDistribution};

/// These costs at unit severities.
pub(crate) fn costs(costs: CostDistribution) -> Combination {
    Combination { costs, ..Combination::UNIT }
}

/// These severities at unit costs.
pub(crate) fn severities(severities: SeverityDistribution) -> Combination {
    Combination { severities, ..Combination::UNIT }
}
