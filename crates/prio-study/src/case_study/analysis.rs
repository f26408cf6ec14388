//! The paper's section 5 in numbers.

use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::observations::Observations;
use crate::seed::Stream;
use crate::stats::{
    Difference, Effect, Regression, Summary, TwoWay, one_way_anova, tukey, two_way_anova,
};
use crate::{Combination, CostDistribution, SeverityDistribution};

/// How many cases Figure 8 samples.
const SAMPLED_CASES: usize = 50;

/// The statistics of a case study, as the paper makes them. Undefined observations are left out.
///
/// They take every observation for independent, though the suites of one version meet the same
/// faults. To infer anything about other faults, use [`Observations::scoreboard`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Each technique under each combination (Figures 4 and 6).
    pub means: Vec<Cell>,
    /// The effect of the paper's five cost distributions on its techniques, at unit severities.
    pub costs: Factor,
    /// The effect of the three severity distributions on them, at unit costs.
    pub severities: Factor,
    /// Under each combination, how all the study's techniques differ.
    pub techniques: Vec<Labelled<Combination>>,
    /// The same among the paper's techniques alone, as the paper tests them.
    pub paper_techniques: Vec<Labelled<Combination>>,
    /// The two combinations of Mozilla's costs and severities against unit ones (Figure 8).
    pub combined: Vec<Fit>,
}

/// One technique under one combination.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// The distributions.
    #[serde(flatten)]
    pub combination: Combination,
    /// The technique's name.
    pub technique: String,
    /// How many of its observations are defined.
    pub defined: usize,
    /// Their APFDc.
    #[serde(flatten)]
    pub summary: Option<Summary>,
}

/// How a set of distributions affects APFDc.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Factor {
    /// With the distributions as rows and the techniques as columns.
    pub two_way: Option<TwoWay>,
    /// The distributions compared over all the techniques.
    pub overall: Comparison,
    /// The same for each technique.
    pub by_technique: Vec<Labelled<String>>,
}

/// A comparison with what it holds for.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Labelled<T> {
    /// A technique's name, or a combination.
    pub under: T,
    /// The comparison.
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// Whether some groups of observations differ, and which do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The one-way analysis of variance.
    pub anova: Option<Effect>,
    /// Tukey's test of each pair.
    pub tukey: Vec<Pair>,
}

/// Two groups by name, and how the second differs from the first.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The earlier group.
    pub first: String,
    /// The later one.
    pub second: String,
    /// The test and the effect sizes.
    #[serde(flatten)]
    pub test: Difference,
}

/// Sampled cases' APFDc under one combination, against their APFDc at unit costs and severities.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The distributions.
    #[serde(flatten)]
    pub combination: Combination,
    /// `st-addtl`, or else the first of the paper's heuristics that the study has, or `random`.
    pub technique: String,
    /// Each case's APFDc at unit costs and severities, and under the combination.
    #[serde(skip)]
    pub points: Vec<(f64, f64)>,
    /// The line through them.
    pub line: Option<Regression>,
}

impl Analysis {
    /// Analyses a study, on the current rayon pool.
    pub fn of(observations: &Observations) -> Self {
        let costs = CostDistribution::PAPER
            .iter()
            .map(|&costs| (costs.name(), Combination { costs, ..Combination::UNIT }));
        let severities = SeverityDistribution::PAPER.iter().map(|&severities| {
            (severities.name(), Combination { severities, ..Combination::UNIT })
        });
        let combinations = observations.combinations().par_iter();
        Self {
            means: combinations.flat_map_iter(|&under| Cell::all(observations, under)).collect(),
            costs: Factor::of(observations, costs.unzip()),
            severities: Factor::of(observations, severities.unzip()),
            techniques: compare(observations, observations.techniques()),
            paper_techniques: compare(observations, observations.paper_techniques()),
            combined: Fit::both(observations),
        }
    }

    /// The APFDc of `technique` under `combination`, if any of it is defined.
    pub fn summary(&self, combination: Combination, technique: &str) -> Option<Summary> {
        let mut cells = self.means.iter();
        cells.find(|cell| cell.combination == combination && cell.technique == technique)?.summary
    }
}

impl Cell {
    /// A cell for each technique.
    fn all(observations: &Observations, combination: Combination) -> Vec<Self> {
        let mut cells = Vec::new();
        for technique in observations.techniques() {
            let values = observations.defined(combination, technique);
            cells.push(Self {
                combination,
                technique: technique.clone(),
                defined: values.len(),
                summary: Summary::of(&values),
            });
        }
        cells
    }
}

/// How `techniques` differ under each combination.
fn compare(observations: &Observations, techniques: &[String]) -> Vec<Labelled<Combination>> {
    let comparisons = observations.combinations().par_iter().map(|&under| {
        let groups = groups(observations, under, techniques);
        Labelled { under, comparison: Comparison::of(techniques, groups) }
    });
    comparisons.collect()
}

/// The defined observations of each of `techniques`.
fn groups(observations: &Observations, under: Combination, techniques: &[String]) -> Vec<Vec<f64>> {
    techniques.iter().map(|technique| observations.defined(under, technique)).collect()
}

impl Factor {
    fn of(observations: &Observations, (names, levels): (Vec<&str>, Vec<Combination>)) -> Self {
        let techniques = observations.paper_techniques();
        let table: Vec<Vec<Vec<f64>>> =
            levels.iter().map(|&level| groups(observations, level, techniques)).collect();
        let columns = techniques.par_iter().enumerate().map(|(column, technique)| {
            let groups = table.iter().map(|row| row[column].clone()).collect();
            Labelled { under: technique.clone(), comparison: Comparison::of(&names, groups) }
        });
        let (overall, by_technique) = rayon::join(
            || Comparison::of(&names, table.iter().map(|row| row.concat()).collect()),
            || columns.collect(),
        );
        Self { two_way: two_way_anova(&table), overall, by_technique }
    }
}

impl Comparison {
    fn of(names: &[impl ToString], groups: Vec<Vec<f64>>) -> Self {
        let mut pairs = Vec::new();
        for test in tukey(&groups).unwrap_or_default() {
            let first = names[test.first].to_string();
            let second = names[test.second].to_string();
            pairs.push(Pair { first, second, test });
        }
        Self { anova: one_way_anova(&groups), tukey: pairs }
    }
}

impl Fit {
    /// The fits of Figure 8: with linear severities, and with exponential ones.
    pub fn both(observations: &Observations) -> Vec<Self> {
        let techniques = observations.paper_techniques();
        let technique = techniques.get(1).unwrap_or(&techniques[0]);
        let mut fits = Vec::new();
        for &severities in &SeverityDistribution::PAPER[1..] {
            let combination = Combination::new(CostDistribution::Mozilla, severities);
            let all = observations.paired((Combination::UNIT, technique), (combination, technique));
            // Each fit starts the stream afresh, and so samples the same cases.
            let mut random = Stream::Sample.at(observations.seed(), [0, 0]);
            let points: Vec<_> = all.sample(&mut random, SAMPLED_CASES).copied().collect();
            let line = Regression::fit(&points);
            fits.push(Self { combination, technique: technique.clone(), line, points });
        }
        fits
    }
}
