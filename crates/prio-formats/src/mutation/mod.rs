//! Mutation reports as subjects: the mutants are the faults.

mod bounded;
mod pit;
mod stryker;

use std::path::Path;

pub(crate) use pit::read_pit;
use prio_core::{Costs, Coverage, Evidence, Faults, Ids, Level, Matrix, Release};
pub(crate) use stryker::read_stryker;

use crate::error::located;
use crate::limits::{self, NAMES, OverLimit, TESTS};
use crate::{Error, Parsed, Result};

/// One mutant, with tests by their numbers.
#[derive(Debug, Default)]
struct Mutant {
    /// Its file or class and its line, which stand for a statement.
    place: String,
    function: Option<String>,
    killed: bool,
    killers: Vec<usize>,
    /// The tests that reach it, killers included, if the report says.
    covered_by: Option<Vec<usize>>,
}

/// What both tools report.
#[derive(Debug, Default)]
struct Mutants {
    tests: Ids,
    mutants: Vec<Mutant>,
    /// Whether every killer is named, and not only the first.
    full_matrix: bool,
}

impl Mutants {
    fn test(&mut self, id: &str) -> Result<usize, OverLimit> {
        let number = self.tests.intern(id);
        limits::ensure(self.tests.len(), TESTS, "tests")?;
        Ok(number)
    }

    fn push(&mut self, mutant: Mutant) -> Result<(), OverLimit> {
        self.mutants.push(mutant);
        limits::ensure(self.mutants.len(), NAMES, "mutants")
    }

    /// `option` is the tool's setting that makes it name every killer.
    fn finish(self, name: &str, file: &Path, option: &str) -> Result<Parsed<Release>> {
        if self.tests.is_empty() {
            return Err(Error::invalid(file, None, "the report names no test"));
        }
        let mut warnings = Vec::new();
        if !self.full_matrix {
            let message = format!(
                "it names only each mutant's first killer, so scores favour the order that was \
                 run; set `{option}` to get them all"
            );
            warnings.push(located(file, None, message));
        }
        let unnamed = self.mutants.iter().filter(|it| it.killed && it.killers.is_empty()).count();
        if unnamed > 0 {
            let all = self.mutants.len();
            let message = format!(
                "{unnamed} of {all} mutants were killed by no named test, as on a timeout, and \
                 count as undetected"
            );
            warnings.push(located(file, None, message));
        }
        let release = self.release(name).map_err(|cause| Error::invalid(file, None, cause))?;
        Ok(Parsed::new(release, warnings))
    }

    fn release(self, name: &str) -> Result<Release, prio_core::Error> {
        let mut places = Ids::new();
        let mut functions = Ids::new();
        let mut ids = Ids::new();
        let mut place_functions = Vec::new();
        let mut fault_functions = Vec::new();
        // Each of these has a row for each test.
        let mut kills = vec![Vec::new(); self.tests.len()];
        let mut statements = vec![Vec::new(); self.tests.len()];
        let mut calls = vec![Vec::new(); self.tests.len()];
        for (fault, mutant) in self.mutants.iter().enumerate() {
            ids.intern(&format!("{}#{}", mutant.place, fault + 1));
            let function = mutant.function.as_deref().map(|function| functions.intern(function));
            fault_functions.push(function);
            let place = places.intern(&mutant.place);
            place_functions.resize(places.len(), function);
            for &test in &mutant.killers {
                kills[test].push(fault);
            }
            for &test in mutant.covered_by.iter().flatten() {
                statements[test].push(place);
                calls[test].extend(function);
            }
        }
        let mut evidence = Evidence::new(Costs::unit(self.tests.len()));
        if statements.iter().any(|row| !row.is_empty()) {
            let coverage = Coverage::new(Matrix::from_rows(places.len(), statements)?);
            evidence = evidence
                .with_coverage(Level::Statement, coverage.with_functions(place_functions)?)?;
        }
        if calls.iter().any(|row| !row.is_empty()) {
            let coverage = Coverage::new(Matrix::from_rows(functions.len(), calls)?);
            evidence = evidence.with_coverage(Level::Function, coverage)?;
        }
        let faults = Faults::equally_severe(Matrix::from_rows(ids.len(), kills)?);
        let release = Release::new(name, self.tests, evidence)?.with_functions(functions);
        release.with_faults(ids, faults, fault_functions)
    }
}
