//! Finds the functions that each test enters, by one run of the commit that is checked out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, anyhow};
use prio_core::Ids;
use prio_impact::Traces;
use prio_source::{JavaScript, Language};
use prio_store::{Choice, Store};

use super::marking;
use crate::trial::{Runner, Seen, Tool, Trial, Variation, is_of_tests};

/// The functions under test that each test entered, as `path::name`.
pub(super) type Entered = BTreeMap<String, BTreeSet<String>>;

/// `usual` is a plain run of the same commit.
pub(super) fn entered(trial: &Trial, usual: &Seen) -> Result<Entered> {
    if trial.runner == Runner::Vitest { by_marks(trial, usual) } else { by_prio(trial) }
}

/// Vitest would start with the files that failed last, and their costs would include warming up.
pub(super) fn without_cache() -> Variation {
    let mut variation = Variation::default();
    variation.add_flags(["--no-cache"]);
    variation
}

fn by_prio(trial: &Trial) -> Result<Entered> {
    trial.forget(Tool::Prio)?;
    let mut entered = Entered::new();
    if !trial.select(Tool::Prio, &Variation::default())?.is_whole() {
        return Ok(entered);
    }
    let store = Store::open(trial.data_of(Tool::Prio))?;
    let bytes = store
        .traces(&store.choose_scope(None)?, None, Choice::NEWEST)?
        .with_context(|| format!("prio left no traces; see {}", trial.logs()))?;
    let traces = Traces::from_bytes(&bytes).map_err(|cause| anyhow!(cause))?;
    for (test, functions) in traces.entered() {
        let own = functions.into_iter().filter(|(path, _)| !is_of_tests(path));
        entered.insert(test.into(), own.map(|(path, name)| format!("{path}::{name}")).collect());
    }
    Ok(entered)
}

/// prio traces JavaScript by the file of tests, which is too coarse for a series.
fn by_marks(trial: &Trial, usual: &Seen) -> Result<Entered> {
    let tracked = trial.git(&["ls-files"])?;
    let under_test = trial.runner.code_among(&tracked);
    let test_files: BTreeSet<&str> =
        usual.ran.iter().filter_map(|(test, _)| test.split("::").next()).collect();
    let mut functions = Ids::new();
    let mut files = Vec::new();
    for path in tracked.lines() {
        let is_test_file = test_files.contains(path);
        let is_code = under_test.contains(path) && JavaScript.claims(path);
        if !is_test_file && !is_code {
            continue;
        }
        let text = fs::read_to_string(trial.tree.join(path))
            .with_context(|| format!("cannot read {path}"))?;
        let marked = if is_test_file {
            marking::with_hook(&text)
        } else {
            marking::with_marks(path, &text, &mut functions)
        };
        files.push((path.to_string(), Some(marked.into_bytes())));
    }

    let (seen, marks) = trial.with_files(&files, || trial.run_by_case(&without_cache()))?;
    let mut entered = Entered::new();
    for (test, numbers) in marks {
        // A test that the marks broke has only a part of its trace.
        if !seen.failed.contains(&test) {
            entered.insert(test, numbers.iter().map(|&at| functions[at].to_string()).collect());
        }
    }
    Ok(entered)
}
