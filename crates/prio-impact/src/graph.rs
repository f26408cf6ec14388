//! Who depends on what: definitions on names, and contexts on what they used.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;
use prio_source::{
    Definition, File, FileId, LANGUAGES, Module, Name, Origin, Reference, Resolver, Role, Target,
};
use rayon::prelude::*;

use crate::changes::Change;
use crate::input::Input;
use crate::traces::Traces;
use crate::uses::{Owner, Use};

/// Something that a change can reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Node<'a> {
    Definition(FileId, &'a str),
    Target(Target<'a>),
    /// A file's text, which may fail to load after any edit.
    Loading(FileId),
    Input(&'a Input),
    /// The input that is a setting. Its key is a digest where it was absent.
    Setting(Name<'a>),
    Unseen(&'a str),
    Context(u32),
}

impl<'a> Node<'a> {
    pub(crate) fn of_input(input: &'a Input) -> Self {
        match input {
            Input::Setting(key) => Self::Setting(Name::new(key)),
            _ => Self::Input(input),
        }
    }

    pub(crate) fn of_name(file: FileId, name: &'a str) -> Self {
        Self::Target(Target::Name(file, Name::new(name)))
    }

    pub(crate) fn of_module(file: FileId) -> Self {
        Self::Target(Target::Module(file))
    }
}

/// The traces and the code, ready to spread any number of changes.
pub(crate) struct Graph<'a> {
    pub(crate) traces: &'a Traces,
    files: Vec<File<'a>>,
    ids: HashMap<&'a str, FileId>,
    /// One for each language.
    resolvers: Vec<Box<dyn Resolver<'a> + 'a>>,
    by_key: Vec<OnceLock<HashMap<&'a str, &'a Definition>>>,
    /// An edit to bodies alone never needs this.
    mentions: OnceLock<HashMap<Target<'a>, Vec<Node<'a>>>>,
    /// The node of each use.
    pub(crate) used: Vec<Option<Node<'a>>>,
    /// The contexts that use each node.
    users: HashMap<Node<'a>, Vec<u32>>,
    /// The context of each statement that has one.
    statements: HashMap<(FileId, &'a str), u32>,
}

impl<'a> Graph<'a> {
    /// For the code of `traces` once `changes` are applied to it.
    pub(crate) fn new(traces: &'a Traces, changes: &'a [Change]) -> Self {
        let mut modules: BTreeMap<&str, &Module> = BTreeMap::new();
        for (path, source) in &traces.state.sources {
            modules.insert(path, &source.module);
        }
        for change in changes {
            if let Change::Code(code) = change {
                modules.insert(&code.path, &code.new);
            }
        }
        let ids = modules.keys().copied().zip(0..).collect();
        let files = Vec::from_iter(modules);
        let links = &traces.state.links;
        let mut graph = Self {
            traces,
            ids,
            resolvers: LANGUAGES.iter().map(|language| language.resolver(&files, links)).collect(),
            by_key: vec![OnceLock::new(); files.len()],
            files,
            mentions: OnceLock::new(),
            used: Vec::new(),
            users: HashMap::default(),
            statements: HashMap::default(),
        };
        graph.used = traces.uses.iter().map(|used| graph.node_of(used)).collect();
        graph.index_contexts();
        graph
    }

    fn node_of(&self, used: &'a Use<String>) -> Option<Node<'a>> {
        Some(match used {
            Use::Enters(path, key) | Use::Inspects(path, key) => {
                Node::Definition(self.id(path)?, key)
            }
            Use::Names(path, name) => Node::of_name(self.id(path)?, name),
            Use::ReadsNames(path) => Node::Target(Target::AnyName(self.id(path)?)),
            Use::EntersAllBut(..) => return None,
            Use::Within(path) | Use::Imports(path) => Node::of_module(self.id(path)?),
            Use::Loads(path) => Node::Loading(self.id(path)?),
            Use::Reads(input) => Node::of_input(input),
            Use::Unseen(what) => Node::Unseen(what),
        })
    }

    fn index_contexts(&mut self) {
        let mut users_by_use = vec![Vec::new(); self.used.len()];
        for (number, context) in (0..).zip(&self.traces.contexts) {
            for &used in &context.uses {
                users_by_use[used as usize].push(number);
            }
            if let Owner::Statement(path, key) = &context.owner
                && let Some(file) = self.id(path)
            {
                self.statements.insert((file, key), number);
            }
        }
        self.users.reserve(users_by_use.len());
        for (node, mut users) in self.used.iter().zip(users_by_use) {
            let Some(node) = node else { continue };
            // Two uses may be one node, as a setting's key and its digest are.
            let known = self.users.entry(*node).or_default();
            users.append(known);
            *known = users;
        }
    }

    pub(crate) fn id(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    pub(crate) fn path(&self, file: FileId) -> &'a str {
        self.files[file].0
    }

    pub(crate) fn module(&self, file: FileId) -> &'a Module {
        self.files[file].1
    }

    /// The file in which `node` lies, if there is one.
    pub(crate) fn path_of(&self, node: Node<'a>) -> Option<&'a str> {
        match node {
            Node::Definition(file, _)
            | Node::Loading(file)
            | Node::Target(Target::Name(file, _) | Target::AnyName(file) | Target::Module(file)) => {
                Some(self.path(file))
            }
            Node::Input(input) => input.path(),
            Node::Target(Target::Member(_)) | Node::Setting(_) => None,
            Node::Unseen(_) | Node::Context(_) => None,
        }
    }

    pub(crate) fn definition(&self, file: FileId, key: &str) -> Option<&'a Definition> {
        let by_key = self.by_key[file].get_or_init(|| {
            let definitions = self.module(file).definitions.iter();
            definitions.map(|definition| (definition.key.as_str(), definition)).collect()
        });
        by_key.get(key).copied()
    }

    /// The objects outside it that the function with this key alters.
    pub(crate) fn writes(&self, file: FileId, key: &str) -> &'a [Reference] {
        self.definition(file, key).map_or(&[], Definition::writes)
    }

    fn resolver(&self, file: FileId) -> Option<&dyn Resolver<'a>> {
        let language = LANGUAGES.iter().position(|language| language.claims(self.path(file)))?;
        Some(&*self.resolvers[language])
    }

    /// All that `reference`, which stands in `file`, depends on.
    pub(crate) fn targets(&self, file: FileId, reference: &'a Reference) -> Vec<Target<'a>> {
        let mut targets = Vec::new();
        if let Some(resolver) = self.resolver(file) {
            resolver.targets(file, reference, &mut targets);
        }
        targets
    }

    /// Where the object is defined that `reference` starts from, if it is the project's.
    pub(crate) fn origin(&self, file: FileId, reference: &'a Reference) -> Option<Origin<'a>> {
        self.resolver(file)?.origin(file, reference)
    }

    /// Whether `definition` can matter to these tests at all.
    pub(crate) fn counts(&self, definition: &Definition) -> bool {
        definition.role != Role::Types || self.traces.state.checks_types
    }

    pub(crate) fn users_of(&self, node: Node<'a>) -> &[u32] {
        self.users.get(&node).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn uses_of(&self, context: u32) -> impl Iterator<Item = Node<'a>> {
        self.traces.context(context).uses.iter().filter_map(|&used| self.used[used as usize])
    }

    /// What `context` did that no trace shows.
    pub(crate) fn unseen_in(&self, context: u32) -> Option<&'a str> {
        self.uses_of(context).find_map(|node| match node {
            Node::Unseen(what) => Some(what),
            _ => None,
        })
    }

    /// The context of what ran for the statement with this key.
    pub(crate) fn context_of_statement(&self, file: FileId, key: &'a str) -> Option<u32> {
        self.statements.get(&(file, key)).copied()
    }

    /// The definitions that mention `target`, or the modules that import it.
    pub(crate) fn mentions_of(&self, target: Target<'a>) -> &[Node<'a>] {
        let mentions = self.mentions.get_or_init(|| self.index_mentions());
        mentions.get(&target).map_or(&[], Vec::as_slice)
    }

    fn index_mentions(&self) -> HashMap<Target<'a>, Vec<Node<'a>>> {
        let files = (0..self.files.len()).into_par_iter();
        let by_file: Vec<_> = files.map(|file| self.mentions_in(file)).collect();
        let mut mentions: HashMap<_, Vec<_>> = HashMap::default();
        for (target, node) in by_file.into_iter().flatten() {
            mentions.entry(target).or_default().push(node);
        }
        mentions
    }

    fn mentions_in(&self, file: FileId) -> Vec<(Target<'a>, Node<'a>)> {
        let mut mentions = Vec::new();
        let Some(resolver) = self.resolver(file) else { return mentions };
        let mut resolved: HashMap<&Reference, Vec<Target<'a>>> = HashMap::default();
        for definition in &self.module(file).definitions {
            let is_import = definition.role == Role::Import;
            if !self.counts(definition) || is_import && resolver.sees_through_imports() {
                continue;
            }
            for reference in &definition.references {
                let targets =
                    resolved.entry(reference).or_insert_with(|| self.targets(file, reference));
                for &target in targets.iter() {
                    // To import a module is not yet to read its names.
                    if !(is_import && matches!(target, Target::AnyName(_))) {
                        mentions.push((target, Node::Definition(file, &definition.key)));
                    }
                }
            }
        }
        let mut imported = Vec::new();
        for import in &self.module(file).imports {
            imported.append(&mut self.targets(file, import));
        }
        resolver.unspelled_imports(file, &mut imported);
        for target in imported {
            mentions.push((target, Node::of_module(file)));
        }
        mentions
    }
}
