//! Who depends on what: definitions on names, and contexts on what they used.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;
use prio_source::{
    Definition, File, FileId, LANGUAGES, Module, Name, Reference, Resolver, Role, Target,
};
use rayon::prelude::*;

use crate::difference::Kind;
use crate::{Difference, Input, Owner, Traces, Use};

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
}

/// The traces and the code, ready to spread any number of changes.
pub struct Graph<'a> {
    pub(crate) traces: &'a Traces,
    pub(crate) files: Vec<File<'a>>,
    ids: HashMap<&'a str, FileId>,
    resolvers: Vec<Box<dyn Resolver<'a> + 'a>>,
    by_key: Vec<OnceLock<HashMap<&'a str, &'a Definition>>>,
    /// An edit to bodies alone never needs this.
    mentions: OnceLock<HashMap<Target<'a>, Vec<Node<'a>>>>,
    /// The node of each use, and the contexts that have each.
    pub(crate) used: Vec<Option<Node<'a>>>,
    users: HashMap<Node<'a>, Vec<u32>>,
    /// The context of each statement that has one.
    pub(crate) statements: HashMap<(FileId, &'a str), u32>,
}

impl<'a> Graph<'a> {
    /// For the code of `traces` once `differences` are applied to it.
    pub fn new(traces: &'a Traces, differences: &'a [Difference]) -> Self {
        let sources = traces.state.sources.iter();
        let mut files: BTreeMap<&str, &Module> =
            sources.map(|(path, it)| (path.as_str(), &*it.module)).collect();
        for Difference(kind) in differences {
            if let Kind::Source { path, new, .. } = kind {
                files.insert(path, new);
            }
        }
        let files = Vec::from_iter(files);
        let mut graph = Self {
            traces,
            ids: files.iter().map(|(path, _)| *path).zip(0..).collect(),
            resolvers: LANGUAGES
                .iter()
                .map(|language| language.resolver(&files, &traces.state.links))
                .collect(),
            by_key: files.iter().map(|_| OnceLock::new()).collect(),
            files,
            mentions: OnceLock::new(),
            used: Vec::new(),
            users: HashMap::default(),
            statements: HashMap::default(),
        };
        graph.used = traces.uses.iter().map(|used| graph.node_of(used)).collect();
        let mut users = vec![Vec::new(); traces.uses.len()];
        for (number, context) in (0..).zip(&traces.contexts) {
            context.uses.iter().for_each(|&used| users[used as usize].push(number));
            if let Owner::Statement(path, key) = &context.owner {
                graph.statements.extend(graph.id(path).map(|file| ((file, key.as_str()), number)));
            }
        }
        graph.users.reserve(users.len());
        for (node, mut users) in graph.used.iter().zip(users) {
            // Two uses may be one node, as a setting's key and its digest are.
            if let Some(node) = node {
                let all = graph.users.entry(*node).or_default();
                users.append(all);
                *all = users;
            }
        }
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
            Use::Within(path) | Use::Imports(path) => Node::Target(Target::Module(self.id(path)?)),
            Use::Loads(path) => Node::Loading(self.id(path)?),
            Use::Reads(input) => Node::of_input(input),
            Use::Unseen(what) => Node::Unseen(what),
        })
    }

    pub(crate) fn id(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    pub(crate) fn definition(&self, file: FileId, key: &str) -> Option<&'a Definition> {
        let index =
            || self.files[file].1.definitions.iter().map(|it| (it.key.as_str(), it)).collect();
        self.by_key[file].get_or_init(index).get(key).copied()
    }

    pub(crate) fn resolver(&self, file: FileId) -> Option<&dyn Resolver<'a>> {
        let language = LANGUAGES.iter().position(|language| language.claims(self.files[file].0))?;
        Some(&*self.resolvers[language])
    }

    pub(crate) fn targets(&self, file: FileId, reference: &'a Reference) -> Vec<Target<'a>> {
        let mut targets = Vec::new();
        self.resolver(file).inspect(|resolver| resolver.targets(file, reference, &mut targets));
        targets
    }

    /// Whether `definition` can matter to these tests at all.
    pub(crate) fn counts(&self, definition: &Definition) -> bool {
        definition.role != Role::Types || self.traces.state.checks_types
    }

    pub(crate) fn users_of(&self, node: Node<'a>) -> &[u32] {
        self.users.get(&node).map_or(&[], Vec::as_slice)
    }

    /// The definitions that mention `target`, or the modules that import it.
    pub(crate) fn mentions_of(&self, target: Target<'a>) -> &[Node<'a>] {
        let index = || {
            let of_files: Vec<_> =
                (0..self.files.len()).into_par_iter().map(|it| self.mentions_in(it)).collect();
            let mut mentions: HashMap<_, Vec<_>> = HashMap::default();
            for (target, node) in of_files.into_iter().flatten() {
                mentions.entry(target).or_default().push(node);
            }
            mentions
        };
        self.mentions.get_or_init(index).get(&target).map_or(&[], Vec::as_slice)
    }

    fn mentions_in(&self, file: FileId) -> Vec<(Target<'a>, Node<'a>)> {
        let (module, mut mentions) = (self.files[file].1, Vec::new());
        let mut known: HashMap<&Reference, Vec<Target<'a>>> = HashMap::default();
        let skips_imports = self.resolver(file).is_some_and(|it| it.sees_through_imports());
        for definition in module.definitions.iter().filter(|it| self.counts(it)) {
            if skips_imports && definition.role == Role::Import {
                continue;
            }
            let node = Node::Definition(file, &definition.key);
            // To import a module is not yet to read its names.
            let counts =
                |it: &&Target| definition.role != Role::Import || !matches!(it, Target::AnyName(_));
            for reference in &definition.references {
                let targets =
                    known.entry(reference).or_insert_with(|| self.targets(file, reference));
                mentions.extend(targets.iter().filter(counts).map(|&target| (target, node)));
            }
        }
        let mut imported =
            Vec::from_iter(module.imports.iter().flat_map(|it| self.targets(file, it)));
        self.resolver(file).inspect(|resolver| resolver.unspelled_imports(file, &mut imported));
        mentions.extend(
            imported.into_iter().map(|target| (target, Node::Target(Target::Module(file)))),
        );
        mentions
    }
}
