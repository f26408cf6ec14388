//! Stryker's JSON report, in the schema of mutation-testing-elements.

use std::collections::HashMap;

use prio_core::Release;
use serde::Deserialize;

use super::bounded::{ByPath, File, List};
use super::{Mutant, Mutants};
use crate::input::Input;
use crate::limits::OverLimit;
use crate::{Error, Parsed, Result, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    files: ByPath<SourceFile>,
    test_files: Option<ByPath<TestFile>>,
    config: Option<Config>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    disable_bail: Option<bool>,
}

#[derive(Deserialize)]
struct SourceFile {
    mutants: List<Entry>,
}

impl File for SourceFile {
    const ITEMS: &str = "mutants";

    fn count(&self) -> usize {
        self.mutants.0.len()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    status: Option<String>,
    location: Option<Location>,
    killed_by: Option<List<String>>,
    covered_by: Option<List<String>>,
}

#[derive(Deserialize)]
struct Location {
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: u64,
}

#[derive(Deserialize)]
struct TestFile {
    tests: List<Test>,
}

impl File for TestFile {
    const ITEMS: &str = "tests";

    fn count(&self) -> usize {
        self.tests.0.len()
    }
}

#[derive(Deserialize)]
struct Test {
    id: String,
    name: String,
}

pub(crate) fn read_stryker(name: &str, input: Input) -> Result<Parsed<Release>> {
    let file = input.name.clone();
    let report = json::read(input, "a Stryker report")?;
    let mutants = mutants(report).map_err(|cause| Error::invalid(&file, None, cause))?;
    mutants.finish(name, &file, "disableBail")
}

fn mutants(report: Report) -> Result<Mutants, OverLimit> {
    let full_matrix = report.config.and_then(|config| config.disable_bail).unwrap_or(false);
    let mut mutants = Mutants { full_matrix, ..Mutants::default() };
    let mut numbers = HashMap::new();
    for (path, file) in report.test_files.into_iter().flat_map(|files| files.0) {
        for Test { id, name } in file.tests.0 {
            let name = if path.is_empty() { name } else { format!("{path}::{name}") };
            let number = add_test(&mut mutants, name, &id)?;
            numbers.insert(id, number);
        }
    }
    for (path, file) in report.files.0 {
        for entry in file.mutants.0 {
            let covered_by = test_numbers(entry.covered_by, &mut numbers, &mut mutants)?;
            let killers = test_numbers(entry.killed_by, &mut numbers, &mut mutants)?;
            let mutant = Mutant {
                place: format!("{path}:{}", entry.location.map_or(0, |it| it.start.line)),
                function: None,
                killed: matches!(entry.status.as_deref(), Some("Killed" | "Timeout")),
                covered_by,
                killers: killers.unwrap_or_default(),
            };
            mutants.push(mutant)?;
        }
    }
    Ok(mutants)
}

/// The numbers of the tests `ids`, if the report lists any. `known` has those met so far.
fn test_numbers(
    ids: Option<List<String>>,
    known: &mut HashMap<String, usize>,
    mutants: &mut Mutants,
) -> Result<Option<Vec<usize>>, OverLimit> {
    let Some(List(ids)) = ids else { return Ok(None) };
    let numbers = ids.into_iter().map(|id| {
        if let Some(&number) = known.get(&id) {
            return Ok(number);
        }
        // A test that `testFiles` lacks goes by its id.
        let number = add_test(mutants, id.clone(), &id)?;
        known.insert(id, number);
        Ok(number)
    });
    numbers.collect::<Result<_, _>>().map(Some)
}

/// Adds a test. If another has its name, its id is added to tell them apart.
fn add_test(mutants: &mut Mutants, name: String, id: &str) -> Result<usize, OverLimit> {
    let taken = name.is_empty() || mutants.tests.position(&name).is_some();
    mutants.test(&if taken { format!("{name}#{id}") } else { name })
}
