//! Adds a run's traces to the earlier ones.
//!
//! A trace that the change since then does not reach holds for the new code as well, and one that
//! it reaches is dropped. So all traces always hold for one state, however many runs made them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use prio_source::Name;

use crate::graph::Node;
use crate::state::State;
use crate::traces::Tables;
use crate::whole_files::edited;
use crate::{Difference, Graph, Input, Owner, Rules, Traces, Tree, Verdict};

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
        for test in newer.tests.keys().chain(&newer.unvouched).chain(deleted) {
            self.tests.remove(test);
        }
        let kind = |state: &State| (state.fidelity, state.checks_types);
        if self.tests.is_empty() || kind(&self.state) != kind(&newer.state) {
            return newer;
        }
        let mut today = self.state.retaken(tree, None, rules, &newer.state);
        today.overwrite_with(&newer.state);
        let differences = self.state.differences(&today, tree, rules);
        let outdated = self.drop_reached(&differences, rules);
        if edited(&differences).all(|path| newer.state.sources.contains_key(path)) {
            self.whole_files.append(&mut newer.whole_files);
            newer.whole_files = std::mem::take(&mut self.whole_files);
        }

        newer.state.lacks_functions |= self.state.lacks_functions && !self.tests.is_empty();
        newer.state.add_links_of(&self.state);

        let mut copier = Copier::default();
        let mut tests = copier.tests(&newer);
        let is_retraced: HashSet<&Owner<String>> =
            newer.contexts.iter().map(|it| &it.owner).collect();
        copier.shared_work(&newer, |_| true);
        copier.start_another();
        tests.append(&mut copier.tests(&self));
        copier.shared_work(&self, |number| {
            let owner = &self.contexts[number as usize].owner;
            let is_replaced = matches!(owner, Owner::Statement(..)) && is_retraced.contains(owner);
            !is_replaced && !outdated.contains(&number)
        });
        copier.finish(&mut newer);
        newer.tests = tests;
        newer.state.add_the_rest(today, tree, rules);
        newer
    }

    /// Drops the tests and whole files that `differences` reach, and gives the contexts that they do.
    fn drop_reached(&mut self, differences: &[Difference], rules: &dyn Rules) -> HashSet<u32> {
        let (graph, all) = (Graph::new(self, differences), Vec::from_iter(differences));
        let tests: Vec<&str> = self.tests.keys().map(String::as_str).collect();
        let spread = graph.spread(&all);
        let impact = graph.judge(&spread, &all, &tests, rules);
        let context =
            |node: &Node| if let Node::Context(number) = node { Some(*number) } else { None };
        let outdated = spread.reached.keys().filter_map(context).collect();
        let as_before = graph.files_that_load_as_before(&spread, differences);
        let as_before: HashSet<String> = as_before.into_iter().map(String::from).collect();
        drop(spread);
        drop(graph);
        self.whole_files.retain(|path, _| as_before.contains(path));
        let mut verdicts = impact.verdicts.iter();
        self.tests.retain(|_, _| {
            verdicts.next() == Some(&Verdict::Unreached) && impact.everything.is_empty()
        });
        outdated
    }
}

impl State {
    /// Takes from `newer` what both have. It knows what the tests saw, also on another machine.
    fn overwrite_with(&mut self, newer: &Self) {
        fn overwrite<K: Ord, V: Clone>(older: &mut BTreeMap<K, V>, newer: &BTreeMap<K, V>) {
            for (key, value) in older {
                newer.get(key).inspect(|newer| value.clone_from(newer));
            }
        }
        overwrite(&mut self.sources, &newer.sources);
        overwrite(&mut self.inputs, &newer.inputs);
        overwrite(&mut self.watched, &newer.watched);
        self.overwrite_settings_with(newer);
    }

    /// A setting that only one of the two has goes by its key there, and by a digest in the other.
    fn overwrite_settings_with(&mut self, newer: &Self) {
        let mut settings = HashMap::default();
        for (input, content) in &newer.inputs {
            if let Input::Setting(key) = input {
                settings.insert(Name::new(key).digest(), *content);
            }
        }
        for (input, content) in &mut self.inputs {
            if let Input::Setting(key) = input
                && let Some(newer) = settings.get(&Name::new(key).digest())
            {
                *content = *newer;
            }
        }
    }

    /// Those of a file that was edited and loaded again are outdated, unless it computes some.
    fn add_links_of(&mut self, older: &Self) {
        for (path, imported) in &older.links {
            let both = self.sources.get(path).zip(older.sources.get(path));
            if both.is_none_or(|(new, old)| {
                new.content == old.content || new.module.has_computed_import()
            }) {
                self.links.entry(path.clone()).or_default().extend(imported.iter().cloned());
            }
        }
    }

    fn add_the_rest(&mut self, rest: Self, tree: &dyn Tree, rules: &dyn Rules) {
        for (path, source) in rest.sources {
            self.sources.entry(path).or_insert(source);
        }
        for (input, content) in rest.inputs {
            self.inputs.entry(input).or_insert(content);
        }
        for (path, content) in rest.watched {
            self.watched.entry(path).or_insert(content);
        }
        let mut watched = self.watched_in(tree, rules);
        watched.append(&mut self.watched);
        self.watched = watched;
    }
}

/// Copies contexts from several traces into one table.
#[derive(Default)]
struct Copier {
    tables: Tables,
    /// The new numbers of the uses and the contexts of the traces at hand.
    uses: HashMap<u32, u32>,
    contexts: HashMap<u32, u32>,
    /// A cache's trace is all that it has ever done.
    shared_work: BTreeMap<Owner<String>, Vec<u32>>,
}

impl Copier {
    fn start_another(&mut self) {
        self.uses.clear();
        self.contexts.clear();
    }

    fn uses(&mut self, from: &Traces, context: u32) -> Vec<u32> {
        let copy = |&used: &u32| {
            *self
                .uses
                .entry(used)
                .or_insert_with(|| self.tables.add_use(from.uses[used as usize].clone()))
        };
        from.contexts[context as usize].uses.iter().map(copy).collect()
    }

    fn context(&mut self, from: &Traces, context: u32) -> u32 {
        if let Some(&number) = self.contexts.get(&context) {
            return number;
        }
        let uses = self.uses(from, context);
        let number = self.tables.add_context(from.contexts[context as usize].owner.clone(), uses);
        self.contexts.insert(context, number);
        number
    }

    fn tests(&mut self, from: &Traces) -> BTreeMap<String, Vec<u32>> {
        let copy = |(test, contexts): (&String, &Vec<u32>)| {
            (test.clone(), contexts.iter().map(|&context| self.context(from, context)).collect())
        };
        from.tests.iter().map(copy).collect()
    }

    fn shared_work(&mut self, from: &Traces, is_kept: impl Fn(u32) -> bool) {
        for (number, context) in (0..).zip(&from.contexts) {
            if !matches!(context.owner, Owner::Tests | Owner::Everyone) && is_kept(number) {
                let uses = self.uses(from, number);
                self.shared_work.entry(context.owner.clone()).or_default().extend(uses);
            }
        }
    }

    fn finish(mut self, traces: &mut Traces) {
        for (owner, uses) in self.shared_work {
            self.tables.add_context(owner, uses);
        }
        self.tables.move_into(traces);
    }
}
