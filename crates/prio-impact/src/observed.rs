//! From what a runner saw, by lines, to traces, by definitions.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use prio_source::{
    Definition, Module, Name, Role, description_key, digested, language_of, name_in,
};
use rayon::prelude::*;

use crate::state::{Content, Source, State};
use crate::traces::Tables;
use crate::{
    Context, Environment, Fidelity, Input, Links, Owner, Rules, Traces, Tree, Use, WholeFile,
};

/// What a runner saw of one run. Paths start at the project's root.
#[derive(Debug, Clone, Default)]
pub struct Observed {
    /// How much it could see. With less than everything, [`Use::Enters`] is any line that ran.
    pub fidelity: Fidelity,
    /// Whether it saw modules and no functions. An edit to one then counts for all that mentions it.
    pub lacks_functions: bool,
    /// Whether an error in the types fails a test.
    pub checks_types: bool,
    /// What each source imported.
    pub links: Links,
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
    pub unvouched: Vec<String>,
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
    /// The traces, given the files as they were. `earlier` ones save parsing.
    pub fn into_traces(
        mut self,
        tree: &dyn Tree,
        rules: &dyn Rules,
        earlier: Option<&Traces>,
    ) -> Traces {
        self.digest_absent_settings();
        let state = self.state(tree, rules, earlier);
        let mut places = Places { state: &state, by_line: HashMap::default() };
        let mut tables = Tables::default();
        let mut numbered = |used: &Use<u32>| -> Vec<u32> {
            places.uses(used).into_iter().map(|used| tables.add_use(used)).collect()
        };
        let uses: Vec<Vec<u32>> = self.uses.iter().map(&mut numbered).collect();

        let mut of_code: BTreeMap<Owner<String>, Vec<u32>> = BTreeMap::new();
        let mut numbers = Vec::new();
        for Context { owner, uses: used } in &self.contexts {
            let used = || used.iter().flat_map(|&it| &uses[it as usize]).copied();
            numbers.push(match owner {
                Owner::Tests => Some(tables.add_context(Owner::Tests, used().collect())),
                Owner::Everyone => Some(tables.add_context(Owner::Everyone, used().collect())),
                _ => None,
            });
            for owner in places.owners(owner) {
                of_code.entry(owner).or_default().extend(used());
            }
        }
        of_code.into_iter().for_each(|(owner, uses)| _ = tables.add_context(owner, uses));
        for contexts in self.tests.values_mut() {
            *contexts = contexts.iter().filter_map(|&it| numbers[it as usize]).collect();
        }
        let mut traces = Traces {
            interpreter: self.interpreter,
            state,
            tests: self.tests,
            unvouched: self.unvouched,
            whole_files: self.whole_files,
            ..Traces::default()
        };
        tables.move_into(&mut traces);
        traces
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

    fn state(&self, tree: &dyn Tree, rules: &dyn Rules, earlier: Option<&Traces>) -> State {
        let (mut sources, mut inputs) = (self.sources.clone(), BTreeSet::new());
        let has_types = |path: &&String| language_of(path).is_some_and(|it| it.has_types(path));
        sources
            .extend(tree.files().iter().filter(|_| self.checks_types).filter(has_types).cloned());
        for used in &self.uses {
            match used {
                Use::Within(path) => sources.extend(surrounded(path)),
                Use::Reads(input) => _ = inputs.insert(input),
                _ => {}
            }
        }
        let unsettled = |path: &str| self.unsettled.contains(path).then_some(Content::Unsettled);
        let source = |path: String| {
            let known = earlier.and_then(|earlier| earlier.state.sources.get(&path));
            let source = match unsettled(&path) {
                Some(content) => Source { content, module: Module::opaque().into() },
                None => Source::read(tree, &path, known),
            };
            (path, source)
        };
        let input = |input: &Input| {
            let content = input.path().and_then(unsettled);
            (input.clone(), content.unwrap_or_else(|| input.content(tree, &self.environment)))
        };
        let mut state = State {
            fidelity: self.fidelity,
            lacks_functions: self.lacks_functions,
            checks_types: self.checks_types,
            links: self.links_to_code(tree),
            sources: sources.into_par_iter().map(source).collect(),
            inputs: inputs.into_par_iter().map(input).collect(),
            watched: BTreeMap::new(),
        };
        state.watched = state.watched_in(tree, rules);
        for (path, content) in &mut state.watched {
            let output = self.outputs.contains(path).then_some(Content::Output);
            *content = unsettled(path).or(output).unwrap_or(*content);
        }
        state
    }
}

/// `path` and the files that apply to the tests in it.
fn surrounded(path: &str) -> Vec<String> {
    let around = language_of(path).map(|language| language.surroundings(path));
    around.into_iter().flatten().chain([path.into()]).collect()
}

/// Finds the definitions at lines.
struct Places<'a> {
    state: &'a State,
    by_line: HashMap<&'a str, Vec<Option<&'a Definition>>>,
}

impl<'a> Places<'a> {
    /// The function at `line`, or else the statement or class that holds a lambda there.
    fn code_at(&mut self, path: &str, line: u32) -> Option<&'a Definition> {
        let (path, source) = self.state.sources.get_key_value(path)?;
        let is_traced = self.state.fidelity == Fidelity::Traced;
        let is_code = |role: &Role| match role {
            Role::Body { .. } | Role::Statement => true,
            Role::Header => is_traced,
            Role::Description | Role::Import | Role::Types => false,
        };
        let lines = self.by_line.entry(path).or_insert_with(|| source.module.by_line(is_code));
        let found = (*lines.get(line as usize)?)?;
        let is_only_defined =
            matches!(found.role, Role::Body { first_line, .. } if !is_traced && line < first_line);
        (!is_only_defined).then_some(found)
    }

    fn uses(&mut self, used: &Use<u32>) -> Vec<Use<String>> {
        let is_opaque = |path| self.state.sources.get(path).is_some_and(|it| it.module.is_opaque);
        let used = match used {
            Use::Enters(path, _) | Use::Inspects(path, _) if is_opaque(path) => {
                Some(Use::Within(path.clone()))
            }
            Use::Enters(path, line) => {
                self.code_at(path, *line).map(|it| Use::Enters(path.clone(), it.key.clone()))
            }
            Use::Inspects(path, line) => self.code_at(path, *line).map(|it| match it.is_body() {
                true => Use::Inspects(path.clone(), description_key(&it.key)),
                false => Use::Enters(path.clone(), it.key.clone()),
            }),
            Use::Within(path) => return surrounded(path).into_iter().map(Use::Within).collect(),
            Use::Imports(path) => Some(Use::Imports(path.clone())),
            Use::EntersAllBut(path, idle) => return self.entered(path, idle),
            Use::Names(path, name) => Some(Use::Names(path.clone(), name.clone())),
            Use::ReadsNames(path) => Some(Use::ReadsNames(path.clone())),
            Use::Loads(path) => Some(Use::Loads(path.clone())),
            Use::Reads(input) => Some(Use::Reads(input.clone())),
            Use::Unseen(what) => Some(Use::Unseen(what.clone())),
        };
        Vec::from_iter(used)
    }

    fn entered(&self, path: &str, idle: &[String]) -> Vec<Use<String>> {
        let idle: HashSet<Name<'_>> = idle.iter().map(|name| Name::new(name)).collect();
        let is_idle = |it: &Definition| {
            let mut parts = name_in(&it.key).rsplit('.');
            let name = parts.find(|part| *part != "constructor");
            name.is_some_and(|name| idle.contains(&Name::new(name)))
        };
        let all = self.state.sources.get(path).into_iter().flat_map(|it| &it.module.definitions);
        let entered = all.filter(|it| it.is_body() && !is_idle(it));
        entered.map(|it| Use::Enters(path.into(), it.key.clone())).collect()
    }

    /// The definitions that own a context. In a file that was not parsed, that is the whole file.
    fn owners(&mut self, owner: &Owner<u32>) -> Vec<Owner<String>> {
        let mut key_at =
            |path, line| self.code_at(path, line).map(|it| it.key.clone()).unwrap_or_default();
        match owner {
            Owner::Tests | Owner::Everyone => Vec::new(),
            Owner::Cache(path, line) => vec![Owner::Cache(path.clone(), key_at(path, *line))],
            Owner::Keeper(path, line) => vec![Owner::Keeper(path.clone(), key_at(path, *line))],
            Owner::Statement(path, line) => {
                let all =
                    self.state.sources.get(path).into_iter().flat_map(|it| &it.module.definitions);
                let runs = |it: &&Definition| {
                    it.lines.contains(line)
                        && matches!(it.role, Role::Header | Role::Statement | Role::Import)
                };
                let mut keys: Vec<String> = all.filter(runs).map(|it| it.key.clone()).collect();
                let is_opaque = self.state.sources.get(path).is_some_and(|it| it.module.is_opaque);
                keys.extend(is_opaque.then(String::new));
                keys.into_iter().map(|key| Owner::Statement(path.clone(), key)).collect()
            }
        }
    }
}
