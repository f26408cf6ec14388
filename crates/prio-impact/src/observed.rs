//! From what a runner saw, by lines, to traces, by definitions.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use prio_source::{Links, digested, language_of};
use rayon::prelude::*;

use crate::class_path::ClassPath;
use crate::content::Content;
use crate::input::{Environment, Input};
use crate::insight::Insight;
use crate::lines::{Lines, with_surroundings};
use crate::rules::Rules;
use crate::source_file::SourceFile;
use crate::state::State;
use crate::traces::{Tables, Traces};
use crate::tree::Tree;
use crate::uses::{Context, Owner, TraceLevel, Use};
use crate::whole_file::WholeFile;

/// What a runner saw of one run. Paths start at the project's root.
#[derive(Debug, Clone, Default)]
pub struct Observed {
    /// How much it could see. With less than everything, [`Use::Enters`] is any line that ran.
    pub level: TraceLevel,
    /// Whether it saw modules and no functions. An edit to one then counts for all that mentions it.
    pub lacks_functions: bool,
    /// Whether an error in the types fails a test.
    pub checks_types: bool,
    /// What each source imported.
    pub links: Links,
    /// What it found out about the run as a whole.
    pub insight: Insight,
    /// The folders and jars of the project's compiled classes, in their order.
    pub class_path: Vec<String>,
    /// What ran the tests.
    pub interpreter: String,
    /// What they ran in.
    pub environment: Environment,
    /// All that any context used.
    pub uses: Vec<Use<u32>>,
    /// The contexts, which name those by number.
    pub contexts: Vec<Context<u32>>,
    /// Each test that passed, with the numbers of its own context and then those that it shares.
    pub tests: BTreeMap<String, Vec<u32>>,
    /// The other tests that ran.
    pub not_passed: Vec<String>,
    /// The test files of which the runner listed every test.
    pub whole_files: BTreeMap<String, WholeFile>,
    /// The source files that were loaded.
    pub sources: BTreeSet<String>,
    /// The files that the run makes, such as its reports.
    pub outputs: BTreeSet<String>,
    /// The files of which the tests may have seen another text than the one that is there now.
    pub unsettled: BTreeSet<String>,
}

impl Observed {
    /// Adds a piece of work, and the sources that it uses. It gives the number of its context.
    pub fn add_context(
        &mut self,
        owner: Owner<u32>,
        uses: impl IntoIterator<Item = Use<u32>>,
    ) -> u32 {
        let mut numbers = Vec::new();
        for used in uses {
            self.sources.extend(used.source().map(String::from));
            numbers.push(self.uses.len() as u32);
            self.uses.push(used);
        }
        self.contexts.push(Context { owner, uses: numbers });
        self.contexts.len() as u32 - 1
    }

    /// Adds a test that passed, and that shares no work with another.
    pub fn add_test(&mut self, id: &str, uses: impl IntoIterator<Item = Use<u32>>) {
        let context = self.add_context(Owner::Tests, uses);
        self.tests.insert(id.into(), vec![context]);
    }

    /// The files that `test` used. `None` if it has no trace, or did what no trace shows.
    pub fn files_used_by(&self, test: &str) -> Option<BTreeSet<&str>> {
        let mut files = BTreeSet::new();
        for &context in self.tests.get(test)? {
            for &used in &self.contexts[context as usize].uses {
                match &self.uses[used as usize] {
                    // Nothing tells which files a class was compiled from.
                    Use::Unseen(_) | Use::Reads(Input::Compiled(_)) => return None,
                    Use::Reads(input) => files.extend(input.path()),
                    code => files.extend(code.source()),
                }
            }
        }
        Some(files)
    }

    /// The traces, given the files as they were. `earlier` ones save parsing.
    pub fn into_traces(
        mut self,
        tree: &dyn Tree,
        rules: &dyn Rules,
        earlier: Option<&Traces>,
    ) -> Traces {
        let started = Instant::now();
        self.digest_absent_settings();
        let state = self.state(tree, rules, earlier);
        let mut tables = Tables::default();
        let numbers = self.add_contexts_to(&mut tables, &state);
        for contexts in self.tests.values_mut() {
            *contexts = contexts.iter().filter_map(|&old| numbers[old as usize]).collect();
        }
        let mut traces = Traces {
            interpreter: self.interpreter,
            state,
            tests: self.tests,
            not_passed: self.not_passed,
            whole_files: self.whole_files,
            ..Traces::default()
        };
        tables.move_into(&mut traces);
        tracing::debug!(
            tests = traces.tests.len(),
            sources = traces.state.sources.len(),
            inputs = traces.state.inputs.len(),
            watched = traces.state.watched.len(),
            elapsed = ?started.elapsed(),
            "made traces"
        );
        traces
    }

    /// It gives the new number of each context that tests can name.
    fn add_contexts_to(&self, tables: &mut Tables, state: &State) -> Vec<Option<u32>> {
        let mut lines = Lines::new(state);
        let mut new_uses: Vec<Vec<u32>> = Vec::with_capacity(self.uses.len());
        for used in &self.uses {
            new_uses.push(lines.uses(used).into_iter().map(|new| tables.add_use(new)).collect());
        }

        // One definition may own several contexts, by several of its lines.
        let mut work_of_code: BTreeMap<Owner<String>, Vec<u32>> = BTreeMap::new();
        let mut numbers = vec![None; self.contexts.len()];
        for (context, number) in self.contexts.iter().zip(&mut numbers) {
            let uses = context.uses.iter().flat_map(|&old| &new_uses[old as usize]).copied();
            for owner in lines.owners(&context.owner) {
                if owner.is_code() {
                    work_of_code.entry(owner).or_default().extend(uses.clone());
                } else {
                    *number = Some(tables.add_context(owner, uses.clone().collect()));
                }
            }
        }
        for (owner, uses) in work_of_code {
            tables.add_context(owner, uses);
        }
        numbers
    }

    /// A test may ask for a package by any text, so a key is only kept if the environment has it.
    fn digest_absent_settings(&mut self) {
        for used in &mut self.uses {
            if let Use::Reads(Input::Setting(key)) = used
                && !self.environment.contains_key(key)
            {
                *key = digested(key);
            }
        }
    }

    fn state(&self, tree: &dyn Tree, rules: &dyn Rules, earlier: Option<&Traces>) -> State {
        let mut state = State {
            level: self.level,
            lacks_functions: self.lacks_functions,
            checks_types: self.checks_types,
            links: self.links_to_code(tree),
            insight: self.insight.clone().with_digests(),
            class_path: self.class_path.clone(),
            sources: self.read_sources(tree, earlier),
            inputs: self.read_inputs(tree),
            watched: BTreeMap::new(),
        };
        state.watched = state.read_watched(tree, rules);
        for (path, content) in &mut state.watched {
            if self.unsettled.contains(path) {
                *content = Content::Unsettled;
            } else if self.outputs.contains(path) {
                *content = Content::Output;
            }
        }
        state
    }

    /// A runner may take any specifier for a path, even a URL with a password in it.
    fn links_to_code(&self, tree: &dyn Tree) -> Links {
        let mut links = self.links.clone();
        for imported in links.values_mut() {
            imported.retain(|path| {
                self.sources.contains(path)
                    || language_of(path).is_some() && tree.open(path).is_some()
            });
        }
        links
    }

    /// Those that were loaded, and those that count without that.
    fn source_paths(&self, tree: &dyn Tree) -> BTreeSet<String> {
        let mut paths = self.sources.clone();
        if self.checks_types {
            for path in tree.files() {
                if language_of(path).is_some_and(|language| language.has_types(path)) {
                    paths.insert(path.clone());
                }
            }
        }
        for used in &self.uses {
            if let Use::Within(path) = used {
                paths.extend(with_surroundings(path));
            }
        }
        paths
    }

    fn read_sources(
        &self,
        tree: &dyn Tree,
        earlier: Option<&Traces>,
    ) -> BTreeMap<String, SourceFile> {
        let sources = self.source_paths(tree).into_par_iter().map(|path| {
            if self.unsettled.contains(&path) {
                return (path, SourceFile::unsettled());
            }
            let known = earlier.and_then(|earlier| earlier.state.sources.get(&path));
            let source = tree.source(&path, known);
            (path, source)
        });
        sources.collect()
    }

    fn read_inputs(&self, tree: &dyn Tree) -> BTreeMap<Input, Content> {
        let mut inputs = BTreeSet::new();
        for used in &self.uses {
            if let Use::Reads(input) = used {
                inputs.insert(input);
            }
        }
        let classes = ClassPath::new(tree, &self.class_path);
        let contents = inputs.into_par_iter().map(|input| match input.path() {
            Some(path) if self.unsettled.contains(path) => (input.clone(), Content::Unsettled),
            _ => (input.clone(), input.content(&classes, &self.environment)),
        });
        contents.collect()
    }
}
