//! Adds a run's traces to the earlier ones.
//!
//! A trace that the change since then does not reach holds for the new code as well, and one that
//! it reaches is dropped. One that it only exposes is marked, and vouches for nothing until its test
//! has run. So all traces always hold for one state, however many runs made them.

use std::collections::BTreeMap;
use std::mem;
use std::time::Instant;

use foldhash::{HashMap, HashSet};
use prio_source::Name;

use crate::changes::Changes;
use crate::copier::{Copier, Copies};
use crate::decide::files_that_keep_all;
use crate::exposure::Exposure;
use crate::graph::Graph;
use crate::input::Input;
use crate::judge::Judge;
use crate::node::Node;
use crate::reason::KeepAll;
use crate::rules::Rules;
use crate::spread::Spread;
use crate::state::State;
use crate::traces::Traces;
use crate::tree::Tree;
use crate::unloaded::files_that_load_as_before;
use crate::uses::{Owner, Use};

/// The parts of some traces that a change reaches.
#[derive(Default)]
struct Outdated {
    tests: Vec<String>,
    /// The other tests that it exposes.
    exposed: Vec<String>,
    whole_files: Vec<String>,
    contexts: HashSet<u32>,
}

impl Traces {
    /// These and `newer` as one. What `newer` did not look at is taken from `tree`. The `deleted`
    /// tests are left out.
    pub fn merged(
        mut self,
        mut newer: Self,
        deleted: &[String],
        tree: &dyn Tree,
        rules: &dyn Rules,
    ) -> Self {
        let started = Instant::now();
        for test in newer.tests.keys().chain(&newer.not_passed).chain(deleted) {
            self.tests.remove(test);
        }
        let is_same_kind = self.state.level == newer.state.level
            && self.state.checks_types == newer.state.checks_types;
        if self.tests.is_empty() || !is_same_kind {
            return newer;
        }

        let mut today = self.state.read_again(tree, None, rules, &newer.state);
        overwrite_state(&mut today, &newer.state);
        let changes = Changes::between(&self.state, &today, tree, rules);
        let outdated = Outdated::find(&self, &changes, rules);
        for test in &outdated.tests {
            self.tests.remove(test);
        }
        for path in &outdated.whole_files {
            self.whole_files.remove(path);
        }
        // An edited module that the newer run did not load may keep the older files from loading.
        if changes.sources().all(|path| newer.state.sources.contains_key(path)) {
            self.whole_files.append(&mut newer.whole_files);
            newer.whole_files = mem::take(&mut self.whole_files);
        }

        newer.exposed.extend(outdated.exposed);
        newer.state.lacks_functions |= self.state.lacks_functions && !self.tests.is_empty();
        newer.state.insight.add_earlier(&self.state.insight);
        add_links(&mut newer.state, &self.state);
        add_contexts(&mut newer, &self, &outdated.contexts);
        add_the_rest(&mut newer.state, today, tree, rules);
        forget_unused_facts(&mut newer);
        tracing::debug!(
            carried_over = self.tests.len(),
            dropped = outdated.tests.len(),
            elapsed = ?started.elapsed(),
            "merged the earlier traces"
        );
        newer
    }
}

impl Outdated {
    fn find(traces: &Traces, changes: &Changes, rules: &dyn Rules) -> Self {
        let graph = Graph::new(traces, &changes.since_traced);
        let spread = Spread::new(&graph, changes.iter());
        let mut outdated = Self::default();

        let exposure = Exposure::find(&spread, changes);
        let causes = files_that_keep_all(traces, changes, rules);
        let reaches_all = !causes.iter().all(KeepAll::is_exposure);
        let exposes_all = !causes.is_empty() || !exposure.everything.is_empty();
        let mut judge = Judge::new(&spread, &exposure, changes, rules);
        for (test, contexts) in &traces.tests {
            let reason = judge.reason(test, contexts);
            if reaches_all || reason.keeps() && !reason.is_exposure() {
                outdated.tests.push(test.clone());
            } else if exposes_all || reason.is_exposure() {
                outdated.exposed.push(test.clone());
            }
        }
        let as_before = files_that_load_as_before(&spread, changes);
        for path in traces.whole_files.keys() {
            if !as_before.contains(path.as_str()) {
                outdated.whole_files.push(path.clone());
            }
        }
        for node in spread.reached.nodes() {
            if let Node::Context(context) = node {
                outdated.contexts.insert(context);
            }
        }
        outdated
    }
}

/// Adds the tests of `older`, and the work of its code that still holds.
fn add_contexts(newer: &mut Traces, older: &Traces, outdated: &HashSet<u32>) {
    let mut copies = Copies::default();
    let mut from_newer = Copier::new(newer, &mut copies);
    let mut tests = from_newer.copy_tests();
    from_newer.copy_work_of_code(|_| true);

    let traced_anew: HashSet<&Owner<String>> =
        newer.contexts.iter().map(|context| &context.owner).collect();
    let mut from_older = Copier::new(older, &mut copies);
    tests.append(&mut from_older.copy_tests());
    from_older.copy_work_of_code(|context| {
        // A statement does all its work each time, and a cache only some.
        let owner = &older.context(context).owner;
        let is_replaced = matches!(owner, Owner::Statement(..)) && traced_anew.contains(owner);
        !is_replaced && !outdated.contains(&context)
    });
    copies.move_into(newer);
    newer.tests = tests;
}

/// Takes from `newer` what both have. It knows what the tests saw, also on another machine.
fn overwrite_state(state: &mut State, newer: &State) {
    overwrite(&mut state.sources, &newer.sources);
    overwrite(&mut state.inputs, &newer.inputs);
    overwrite(&mut state.watched, &newer.watched);
    overwrite_settings(state, newer);
}

fn overwrite<K: Ord, V: Clone>(values: &mut BTreeMap<K, V>, newer: &BTreeMap<K, V>) {
    for (key, value) in values {
        if let Some(newer) = newer.get(key) {
            value.clone_from(newer);
        }
    }
}

/// A setting that only one of the two has goes by its key there, and by a digest in the other.
fn overwrite_settings(state: &mut State, newer: &State) {
    let mut settings = HashMap::default();
    for (input, content) in &newer.inputs {
        if let Input::Setting(key) = input {
            settings.insert(Name::new(key).digest(), *content);
        }
    }
    for (input, content) in &mut state.inputs {
        if let Input::Setting(key) = input
            && let Some(newer) = settings.get(&Name::new(key).digest())
        {
            *content = *newer;
        }
    }
}

/// Those of a file that was edited and loaded again are outdated, unless it computes some.
fn add_links(state: &mut State, older: &State) {
    for (path, imported) in &older.links {
        if let Some(new) = state.sources.get(path)
            && let Some(old) = older.sources.get(path)
            && new.content != old.content
            && !new.module.has_computed_import()
        {
            continue;
        }
        state.links.entry(path.clone()).or_default().extend(imported.iter().cloned());
    }
}

/// Adds what only the older traces looked at, as it is `today`.
fn add_the_rest(state: &mut State, today: State, tree: &dyn Tree, rules: &dyn Rules) {
    add_missing(&mut state.sources, today.sources);
    add_missing(&mut state.inputs, today.inputs);
    add_missing(&mut state.watched, today.watched);
    // More sources put more packages among the loaded ones.
    let watched = state.read_watched(tree, rules);
    add_missing(&mut state.watched, watched);
}

/// Each edit to a class leaves some, which would pile up.
fn forget_unused_facts(traces: &mut Traces) {
    let mut used = HashSet::default();
    for each in &traces.uses {
        if let Use::Reads(Input::Compiled(fact)) = each {
            used.insert(fact);
        }
    }
    traces.state.inputs.retain(|input, _| match input {
        Input::Compiled(fact) => used.contains(fact),
        _ => true,
    });
}

fn add_missing<K: Ord, V>(values: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
    for (key, value) in more {
        values.entry(key).or_insert(value);
    }
}
