//! The one way in which every claim of significance is judged: paired, with a version as the unit.
//! The paper's own test, which takes all observations for independent, is only quoted.

use prio_study::Combination;
use prio_study::stats::{ALPHA, one_way_anova};

use super::check::{Finding, Outcome};
use crate::study::results::Results;
use crate::words::{counted, p_value};

/// With fewer versions, Wilcoxon's *p* cannot fall below 0.05.
const FEWEST_VERSIONS: usize = 6;

/// What `judge` finds, unless the subject has too few versions for any test.
pub(super) fn with_enough_versions(results: &Results, judge: impl Fn() -> Finding) -> Finding {
    let (outcome, found) = judge()?;
    let versions = results.observations.by_version(&[Combination::UNIT], "random");
    let versions = versions.iter().flatten().count();
    if versions >= FEWEST_VERSIONS {
        return Some((outcome, found));
    }
    let had = counted(versions, "version");
    Some((
        Outcome::Untested,
        format!("A test takes {FEWEST_VERSIONS} versions, and this subject has {had}."),
    ))
}

/// Whether some distributions give different APFDc.
pub(super) struct Effect {
    friedman: f64,
    anova: f64,
}

impl Effect {
    /// Of `distributions` on the mean of `techniques`. Where nothing differs at all, *p* is 1.
    pub(super) fn of(
        results: &Results,
        distributions: &[(&str, Combination)],
        techniques: &[String],
    ) -> Self {
        let board = results.by_combination(distributions, techniques);
        let mut groups: Vec<Vec<f64>> = Vec::new();
        for &(_, combination) in distributions {
            let scores =
                techniques.iter().flat_map(|name| results.observations.defined(combination, name));
            groups.push(scores.collect());
        }
        Self {
            friedman: board.friedman(board.techniques()).map_or(1.0, |test| test.p),
            anova: one_way_anova(&groups).map_or(1.0, |effect| effect.p),
        }
    }

    pub(super) fn is_significant(&self) -> bool {
        self.friedman < ALPHA
    }

    /// Such as "p = 0.120 (ANOVA: p < 0.001)".
    pub(super) fn words(&self) -> String {
        format!("{} (ANOVA: {})", p_value(self.friedman), p_value(self.anova))
    }
}
