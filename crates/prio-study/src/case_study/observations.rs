use super::case::Column;
use super::example::Example;
use crate::design::Design;
use crate::{Combination, CostDistribution, Scoreboard, stats};

/// What a [`CaseStudy`](crate::CaseStudy) measured. Its cases go suite by suite, and within a suite
/// version by version.
#[derive(Debug, Clone, PartialEq)]
pub struct Observations {
    seed: u64,
    suites: Vec<String>,
    versions: Vec<String>,
    combinations: Vec<Combination>,
    techniques: Vec<String>,
    of_paper: usize,
    /// By technique, combination and case.
    values: Vec<Vec<Vec<Option<f64>>>>,
    pub(super) notes: Vec<String>,
    pub(super) example: Option<Example>,
}

/// One technique's order of one suite, judged on one version under one combination.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Observation<'a> {
    /// The suite's name.
    pub suite: &'a str,
    /// The version's name.
    pub version: &'a str,
    /// The distributions.
    pub combination: Combination,
    /// The technique's name.
    pub technique: &'a str,
    /// `None` where the suite detects none of the version's faults.
    pub apfdc: Option<f64>,
}

impl Observations {
    pub(super) fn new(
        design: &Design,
        seed: u64,
        combinations: Vec<Combination>,
        notes: Vec<String>,
    ) -> Self {
        Self {
            seed,
            suites: design.suite_names(),
            versions: design.version_names(),
            combinations,
            techniques: Vec::new(),
            of_paper: 0,
            values: Vec::new(),
            notes,
            example: None,
        }
    }

    /// Adds a technique with its column in each case. The paper's come first.
    pub(super) fn push(&mut self, technique: &str, of_paper: bool, cases: &[&Column]) {
        let mut by_combination = Vec::new();
        for combination in 0..self.combinations.len() {
            by_combination.push(cases.iter().map(|case| case.values[combination]).collect());
        }
        self.values.push(by_combination);
        self.techniques.push(technique.into());
        self.of_paper += usize::from(of_paper);
        let greedy = cases.iter().filter(|case| !case.exact).count();
        if greedy > 0 {
            self.notes.push(format!(
                "`{technique}` is greedy, and may fall short of the best order, in {greedy} of {} \
                 cases: they have too many faults for an exact search.",
                cases.len()
            ));
        }
    }

    /// The study's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The suites' names.
    pub fn suites(&self) -> &[String] {
        &self.suites
    }

    /// The versions' names.
    pub fn versions(&self) -> &[String] {
        &self.versions
    }

    /// The paper's nine combinations, and three more for a subject with costs of its own.
    pub fn combinations(&self) -> &[Combination] {
        &self.combinations
    }

    /// The techniques that had their evidence: the paper's, and then the added ones.
    pub fn techniques(&self) -> &[String] {
        &self.techniques
    }

    /// Those of them that are the paper's. The first is `random`.
    pub fn paper_techniques(&self) -> &[String] {
        &self.techniques[..self.of_paper]
    }

    /// A sentence for each way in which this study departs from the paper's.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The case for the paper's Figure 7.
    pub fn example(&self) -> Option<&Example> {
        self.example.as_ref()
    }

    /// In how many cases the suite detects a fault of the version.
    pub fn defined_cases(&self) -> usize {
        self.defined(Combination::UNIT, &self.techniques[0]).len()
    }

    /// Every observation, by case, then combination, then technique.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Observation<'_>> {
        let techniques = self.techniques.len();
        let combinations = self.combinations.len();
        let cases = self.suites.len() * self.versions.len();
        (0..cases * combinations * techniques).map(move |row| {
            let technique = row % techniques;
            let combination = row / techniques % combinations;
            let case = row / techniques / combinations;
            let (suite, version) = self.names_of(case);
            Observation {
                suite,
                version,
                combination: self.combinations[combination],
                technique: &self.techniques[technique],
                apfdc: self.values[technique][combination][case],
            }
        })
    }

    /// The APFDc in each case. It is empty for a combination or technique that the study lacks.
    pub fn by_case(&self, combination: Combination, technique: &str) -> &[Option<f64>] {
        let technique = self.techniques.iter().position(|it| it == technique);
        let combination = self.combinations.iter().position(|&it| it == combination);
        technique.zip(combination).map_or(&[], |(at, under)| &self.values[at][under])
    }

    /// The values of [`Self::by_case`] that are defined.
    pub fn defined(&self, combination: Combination, technique: &str) -> Vec<f64> {
        self.by_case(combination, technique).iter().flatten().copied().collect()
    }

    /// Their mean.
    pub fn mean(&self, combination: Combination, technique: &str) -> Option<f64> {
        stats::mean(self.defined(combination, technique))
    }

    /// The two values of each case in which both are defined.
    pub fn paired(&self, a: (Combination, &str), b: (Combination, &str)) -> Vec<(f64, f64)> {
        let cases = self.by_case(a.0, a.1).iter().zip(self.by_case(b.0, b.1));
        cases.filter_map(|(a, b)| a.zip(*b)).collect()
    }

    /// The combinations on which techniques are compared: the subject's own costs with each
    /// severity distribution if it has costs, or else the paper's nine.
    pub fn main_combinations(&self) -> &[Combination] {
        let drawn =
            self.combinations.partition_point(|under| under.costs != CostDistribution::Measured);
        match self.combinations.split_at(drawn) {
            (drawn, []) => drawn,
            (_, measured) => measured,
        }
    }

    /// For each version, the mean APFDc of `technique` over the suites and `combinations`.
    pub fn by_version(&self, combinations: &[Combination], technique: &str) -> Vec<Option<f64>> {
        let columns: Vec<_> = combinations.iter().map(|&it| self.by_case(it, technique)).collect();
        let versions = self.versions.len();
        let mut means = Vec::with_capacity(versions);
        for version in 0..versions {
            let cases =
                columns.iter().flat_map(|cases| cases.iter().skip(version).step_by(versions));
            means.push(stats::mean(cases.flatten().copied()));
        }
        means
    }

    /// Every technique's [`Self::by_version`], on the versions in which a suite detects a fault.
    pub fn scoreboard(&self, combinations: &[Combination]) -> Scoreboard {
        let rows: Vec<Vec<Option<f64>>> =
            self.techniques.iter().map(|name| self.by_version(combinations, name)).collect();
        let mut board = Scoreboard::new();
        for (at, version) in self.versions.iter().enumerate().filter(|it| rows[0][it.0].is_some()) {
            let scores = self.techniques.iter().zip(&rows);
            board.push(version, scores.filter_map(|(name, row)| Some((name.as_str(), row[at]?))));
        }
        board
    }

    /// The names of a case's suite and version.
    pub(super) fn names_of(&self, case: usize) -> (&str, &str) {
        (&self.suites[case / self.versions.len()], &self.versions[case % self.versions.len()])
    }
}
