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
        let suites = design.suite_names();
        let versions = design.version_names();
        let combinations = self.combinations();
        let Self { seed, withheld, .. } = *self;
        let positions = design.cases(versions.len());
        Ok(positions.into_iter().flat_map(move |at @ [suite, version]| {
            let case = Case::draw(&design, at, seed, withheld);
            let ids = design.step(at).0.tests;
            let tests: Arc<[String]> = case.places.iter().map(|&place| ids[place].into()).collect();
            let mut draws = Vec::with_capacity(combinations.len());
            for &combination in &combinations {
                let Setting { evidence, faults } = case.setting(combination, 1.0);
                draws.push(Draw {
                    suite: suites[suite].clone(),
                    version: versions[version].clone(),
                    combination,
                    tests: tests.clone(),
                    evidence,
                    faults,
                    seed: case.seed,
                });
            }
            draws
        }))
    }
}
