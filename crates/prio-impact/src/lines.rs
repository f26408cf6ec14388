//! Finds the definitions at the lines that a runner names.

use foldhash::{HashMap, HashSet};
use prio_source::{
    Definition, Module, Name, Role, conventions_of, description_key, language_of, name_in,
};

use crate::state::State;
use crate::uses::{Owner, TraceLevel, Use};

pub(crate) struct Lines<'a> {
    state: &'a State,
    by_line: HashMap<&'a str, Vec<Option<&'a Definition>>>,
    /// The definitions that run on each line as their file loads.
    loading_by_line: HashMap<&'a str, Vec<Vec<&'a Definition>>>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(state: &'a State) -> Self {
        Self { state, by_line: HashMap::default(), loading_by_line: HashMap::default() }
    }

    /// What `used` is in terms of definitions.
    pub(crate) fn uses(&mut self, used: &Use<u32>) -> Vec<Use<String>> {
        match used {
            Use::Enters(path, _) | Use::Inspects(path, _) | Use::Resolves(path, _)
                if self.is_opaque(path) =>
            {
                vec![Use::Within(path.clone())]
            }
            Use::Enters(path, line) => match self.code_at(path, *line) {
                Some(code) => vec![Use::Enters(path.clone(), code.key.to_string())],
                None => Vec::new(),
            },
            Use::Inspects(path, line) => match self.code_at(path, *line) {
                Some(code) if code.is_body() => {
                    vec![Use::Inspects(path.clone(), description_key(&code.key))]
                }
                Some(code) => vec![Use::Enters(path.clone(), code.key.to_string())],
                None => Vec::new(),
            },
            Use::Resolves(path, line) => self.routes_at(path, *line),
            Use::Describes => vec![Use::Describes],
            Use::Within(path) => with_surroundings(path).into_iter().map(Use::Within).collect(),
            Use::EntersAllBut(path, idle) => self.functions_other_than(path, idle),
            Use::Imports(path) => vec![Use::Imports(path.clone())],
            Use::Names(path, name) => vec![Use::Names(path.clone(), name.clone())],
            Use::ReadsNames(path) => vec![Use::ReadsNames(path.clone())],
            Use::Loads(path) => vec![Use::Loads(path.clone())],
            Use::Reads(input) => vec![Use::Reads(input.clone())],
            Use::Unseen(what) => vec![Use::Unseen(what.clone())],
        }
    }

    /// The definitions that own a context. An empty key stands for the whole file.
    pub(crate) fn owners(&mut self, owner: &Owner<u32>) -> Vec<Owner<String>> {
        match owner {
            Owner::Tests => vec![Owner::Tests],
            Owner::Everyone => vec![Owner::Everyone],
            Owner::Shared => vec![Owner::Shared],
            Owner::Cache(path, line) => vec![Owner::Cache(path.clone(), self.key_at(path, *line))],
            Owner::Memoizer(path, line) => {
                vec![Owner::Memoizer(path.clone(), self.key_at(path, *line))]
            }
            Owner::Statement(path, line) => self.statements_at(path, *line),
        }
    }

    /// The function at `line`, or else the statement or class that holds a lambda there.
    fn code_at(&mut self, path: &str, line: u32) -> Option<&'a Definition> {
        let (path, source) = self.state.sources.get_key_value(path)?;
        let is_traced = self.state.level == TraceLevel::Traced;
        let lines = self.by_line.entry(path).or_insert_with(|| {
            source.module.by_line(|role| match role {
                Role::Body { .. } | Role::Statement => true,
                Role::Header => is_traced,
                Role::Description | Role::Import | Role::Types | Role::Route(_) => false,
            })
        });
        let code = (*lines.get(line as usize)?)?;
        match code.role {
            // Coverage also has the lines that run when a function is merely defined.
            Role::Body { first_line, .. } if !is_traced && line < first_line => None,
            _ => Some(code),
        }
    }

    fn key_at(&mut self, path: &str, line: u32) -> String {
        self.code_at(path, line).map(|code| code.key.to_string()).unwrap_or_default()
    }

    fn statements_at(&mut self, path: &str, line: u32) -> Vec<Owner<String>> {
        let Some((path, source)) = self.state.sources.get_key_value(path) else {
            return Vec::new();
        };
        if source.module.is_opaque || line == 0 {
            return vec![Owner::Statement(path.clone(), String::new())];
        }
        let by_line =
            self.loading_by_line.entry(path).or_insert_with(|| loading_by_line(&source.module));
        let here = by_line.get(line as usize).into_iter().flatten();
        here.map(|definition| Owner::Statement(path.clone(), definition.key.to_string())).collect()
    }

    fn routes_at(&self, path: &str, line: u32) -> Vec<Use<String>> {
        let mut routes = Vec::new();
        for definition in self.definitions(path) {
            if matches!(definition.role, Role::Route(_)) && definition.lines.contains(&line) {
                routes.push(Use::Resolves(path.into(), definition.key.to_string()));
            }
        }
        routes
    }

    fn functions_other_than(&self, path: &str, idle: &[String]) -> Vec<Use<String>> {
        let idle: HashSet<Name<'_>> = idle.iter().map(|name| Name::new(name)).collect();
        // A runner calls a constructor by the name of its class.
        let constructor = conventions_of(path).constructor;
        let mut entered = Vec::new();
        for function in self.definitions(path).iter().filter(|code| code.is_body()) {
            let name = name_in(&function.key).rsplit('.').find(|&part| Some(part) != constructor);
            if !name.is_some_and(|name| idle.contains(&Name::new(name))) {
                entered.push(Use::Enters(path.into(), function.key.to_string()));
            }
        }
        entered
    }

    fn definitions(&self, path: &str) -> &'a [Definition] {
        self.state.sources.get(path).map_or(&[], |source| &source.module.definitions)
    }

    fn is_opaque(&self, path: &str) -> bool {
        self.state.sources.get(path).is_some_and(|source| source.module.is_opaque)
    }
}

fn loading_by_line(module: &Module) -> Vec<Vec<&Definition>> {
    let mut by_line: Vec<Vec<&Definition>> = Vec::new();
    for definition in &module.definitions {
        if !matches!(definition.role, Role::Header | Role::Statement | Role::Import) {
            continue;
        }
        for line in definition.lines.clone() {
            if by_line.len() <= line as usize {
                by_line.resize(line as usize + 1, Vec::new());
            }
            by_line[line as usize].push(definition);
        }
    }
    by_line
}

/// The files that apply to the tests at `path`, and then `path` itself.
pub(crate) fn with_surroundings(path: &str) -> Vec<String> {
    let mut paths = match language_of(path) {
        Some(language) => language.surroundings(path),
        None => Vec::new(),
    };
    paths.push(path.into());
    paths
}
