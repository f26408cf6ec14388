//! Both papers' results from one seed, and the views of them that claims and figures share.

use prio_study::stats::mean;
use prio_study::{
    Combination, CostDistribution, Experiment, Experiments, Observations, Scoreboard,
};

use super::combinations::costs;
use super::ranking::ranked;

pub(super) struct Results {
    pub(super) observations: Observations,
    pub(super) experiments: Experiments,
}

impl Results {
    /// The paper's techniques, less `random`.
    pub(super) fn heuristics(&self) -> &[String] {
        &self.observations.paper_techniques()[1..]
    }

    /// The cost distributions, with `measured` last if there is one.
    pub(super) fn cost_distributions(&self) -> Vec<CostDistribution> {
        let at_unit = self.observations.combinations().iter().filter(|it| **it == costs(it.costs));
        at_unit.map(|it| it.costs).collect()
    }

    pub(super) fn has_measured_costs(&self) -> bool {
        self.observations.combinations().contains(&costs(CostDistribution::Measured))
    }

    /// Only measured costs can leave all of a combination undefined, and then this is 0.
    pub(super) fn mean(&self, combination: Combination, technique: &str) -> f64 {
        self.observations.mean(combination, technique).unwrap_or(0.0)
    }

    /// The mean over the paper's techniques.
    pub(super) fn overall_mean(&self, combination: Combination) -> f64 {
        let techniques = self.observations.paper_techniques();
        mean(techniques.iter().map(|it| self.mean(combination, it))).unwrap_or(0.0)
    }

    /// How far each case's APFDc under `combination` lies from that at unit costs and severities.
    pub(super) fn distances(&self, combination: Combination, technique: &str) -> Vec<f64> {
        let pairs =
            self.observations.paired((Combination::UNIT, technique), (combination, technique));
        pairs.into_iter().map(|(unit, other)| (other - unit).abs()).collect()
    }

    /// The techniques of the third experiment that could be used, the one that saves most first.
    pub(super) fn best_orderings(&self) -> Vec<&Experiment> {
        let usable = self
            .experiments
            .prioritization
            .iter()
            .filter(|experiment| experiment.technique != "optimal");
        let by_savings = ranked(usable, |experiment| {
            mean(experiment.by_version(|trial| trial.assessments[3].savings())).unwrap_or(0.0)
        });
        by_savings.into_iter().map(|(experiment, _)| experiment).collect()
    }

    /// A board on which named combinations compete, and not techniques. Each version scores the
    /// mean of `techniques`.
    pub(super) fn by_combination(
        &self,
        combinations: &[(&str, Combination)],
        techniques: &[String],
    ) -> Scoreboard {
        // By combination, then technique, then version.
        let mut table: Vec<Vec<Vec<Option<f64>>>> = Vec::new();
        for &(_, combination) in combinations {
            let rows =
                techniques.iter().map(|name| self.observations.by_version(&[combination], name));
            table.push(rows.collect());
        }
        let mut board = Scoreboard::new();
        for (at, version) in self.observations.versions().iter().enumerate() {
            let scores = combinations.iter().zip(&table).filter_map(|((name, _), rows)| {
                Some((*name, mean(rows.iter().filter_map(|row| row[at]))?))
            });
            board.push(version, scores);
        }
        board
    }
}
