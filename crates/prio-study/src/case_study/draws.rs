//! The cases of a study, as its techniques meet them.

use std::sync::Arc;

use prio_core::{Evidence, Faults};

use super::CaseStudy;
use super::case::{Case, Setting};
use crate::{Combination, Error};

/// One suite with one version, under one combination of drawn costs and severities.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draw {
    /// The suite's name.
    pub suite: String,
    /// The version's name.
    pub version: String,
    /// The distributions.
    pub combination: Combination,
    /// The tests' ids, in the case's shuffled order.
    pub tests: Arc<[String]>,
    /// What a technique gets, with the drawn costs and criticalities.
    pub evidence: Evidence,
    /// What it is judged against, with the drawn severities.
    pub faults: Faults,
    /// The seed that it gets.
    pub seed: u64,
}

impl<'a> CaseStudy<'a> {
    /// What [`Self::run`] draws, by case and then by combination. Each case is made when it is asked for.
    pub fn draws(&self) -> Result<impl Iterator<Item = Draw> + use<'a>, Error> {
        let design = self.design(&mut Vec::new())?;
        let (suites, versions) = (design.suite_names(), design.version_names());
        let (combinations, seed, withheld) = (self.combinations(), self.seed, self.withheld);
        let positions = design.cases(versions.len());
        Ok(positions.into_iter().flat_map(move |at| {
            let (case, ids) = (Case::draw(&design, at, seed, withheld), design.step(at).0.tests);
            let tests: Arc<[String]> = case.places.iter().map(|&it| ids[it].into()).collect();
            let draw = |&combination| {
                let Setting { evidence, faults } = case.setting(combination, 1.0);
                let (suite, version) = (suites[at[0]].clone(), versions[at[1]].clone());
                let (tests, seed) = (tests.clone(), case.seed);
                Draw { suite, version, combination, tests, evidence, faults, seed }
            };
            Vec::from_iter(combinations.iter().map(draw))
        }))
    }
}
