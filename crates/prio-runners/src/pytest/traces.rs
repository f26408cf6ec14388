//! The traces that the plugin's processes leave, as those of one run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use prio_impact::{Context, Input, Observed, Owner, Use};
use prio_suite::Environment;
use serde::Deserialize;

use super::environment::{is_package_key, package_key};
use crate::Traced;
use crate::exchange::Suite;

/// What one process saw.
#[derive(Deserialize)]
struct Part {
    started: f64,
    uses: Vec<Use<u32>>,
    contexts: Vec<Context<u32>>,
    /// The number of the context of what ran outside any test.
    everyone: usize,
    tests: BTreeMap<String, Vec<u32>>,
    sources: BTreeSet<String>,
    written: BTreeSet<String>,
    imported: BTreeSet<String>,
    copies: BTreeMap<String, PathBuf>,
}

/// `None` if no process got to write its own. One that is cut short leaves its tests without.
pub(super) fn read(suite: &Suite) -> Option<Traced> {
    let environment = suite.listed.as_ref()?.0.environment.as_ref()?;
    let parts =
        suite.files("trace").filter_map(|file| serde_json::from_slice(&fs::read(file).ok()?).ok());
    let parts: Vec<Part> = parts.filter(Part::is_whole).collect();
    let started = parts.iter().map(|part| part.started).reduce(f64::min)?;
    let mut traced = Traced {
        observed: Observed::default(),
        started: UNIX_EPOCH + Duration::try_from_secs_f64(started).ok()?,
        written: BTreeSet::new(),
        copies: BTreeMap::new(),
    };
    traced.observed.contexts.push(Context { owner: Owner::Everyone, uses: Vec::new() });
    let mut imported = BTreeSet::new();
    for mut part in parts {
        imported.append(&mut part.imported);
        traced.written.append(&mut part.written);
        traced.copies.append(&mut part.copies);
        part.add_to(&mut traced.observed);
    }
    // The project's own version may change with each commit.
    let is_own = |name: &str| {
        traced.copies.keys().any(|it| Path::new(it).with_extension("").iter().any(|it| it == name))
    };
    imported.retain(|name| !is_own(name));
    add_environment(&mut traced.observed, environment, &imported);
    Some(traced)
}

impl Part {
    fn is_whole(&self) -> bool {
        let are_below = |numbers: &[u32], count| numbers.iter().all(|&it| (it as usize) < count);
        self.everyone < self.contexts.len()
            && self.contexts.iter().all(|it| are_below(&it.uses, self.uses.len()))
            && self.tests.values().all(|it| are_below(it, self.contexts.len()))
    }

    fn add_to(mut self, all: &mut Observed) {
        let (first_use, first_context) = (all.uses.len() as u32, all.contexts.len() as u32);
        self.contexts.iter_mut().flat_map(|it| &mut it.uses).for_each(|used| *used += first_use);
        let common = &mut self.contexts[self.everyone];
        all.contexts[0].uses.append(&mut common.uses);
        common.owner = Owner::Tests;
        for (test, contexts) in self.tests {
            let contexts = contexts.into_iter().map(|context| context + first_context);
            all.tests.entry(test).or_default().extend(contexts.chain([0]));
        }
        all.uses.append(&mut self.uses);
        all.contexts.append(&mut self.contexts);
        all.sources.append(&mut self.sources);
    }
}

/// A package that was asked for and is not there counts too, since it may be one day.
fn add_environment(
    observed: &mut Observed,
    environment: &Environment,
    imported: &BTreeSet<String>,
) {
    let others = environment.settings.keys().filter(|key| !is_package_key(key)).cloned();
    for key in others.chain(imported.iter().map(|name| package_key(name))) {
        observed.contexts[0].uses.push(observed.uses.len() as u32);
        observed.uses.push(Use::Reads(Input::Setting(key)));
    }
    observed.interpreter.clone_from(&environment.interpreter);
    observed.environment.clone_from(&environment.settings);
}
