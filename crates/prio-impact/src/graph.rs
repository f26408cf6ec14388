//! Who depends on what: definitions on names, and contexts on what they used.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use prio_source::{
    Definition, Effect, File, FileId, LANGUAGES, Module, Name, Origin, Reference, Resolver, Role,
    Target, name_in,
};

use crate::change::Change;
use crate::input::Input;
use crate::mentions::{By, Mention, Mentions};
use crate::node::Node;
use crate::traces::Traces;
use crate::usage::Usage;
use crate::uses::{Owner, Use};

/// The traces and the code, ready to spread any number of changes.
pub(crate) struct Graph<'a> {
    pub(crate) traces: &'a Traces,
    files: Vec<File<'a>>,
    ids: HashMap<&'a str, FileId>,
    /// One for each language.
    resolvers: Vec<Box<dyn Resolver<'a> + 'a>>,
    by_key: Vec<OnceLock<HashMap<&'a str, &'a Definition>>>,
    binders: Vec<OnceLock<Binders<'a>>>,
    methods: OnceLock<HashSet<&'a str>>,
    /// An edit to bodies alone never needs this.
    mentions: OnceLock<Mentions>,
    pub(crate) usage: Usage<'a>,
    /// The context of each statement that has one.
    statements: HashMap<(FileId, &'a str), u32>,
}

/// The definitions of one file that bind each name, by its digest.
type Binders<'a> = HashMap<u64, Vec<&'a Definition>>;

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
            binders: vec![OnceLock::new(); files.len()],
            methods: OnceLock::new(),
            files,
            mentions: OnceLock::new(),
            usage: Usage::default(),
            statements: HashMap::default(),
        };
        let used = traces.uses.iter().map(|used| graph.node_of(used));
        graph.usage = Usage::new(used, &traces.contexts);
        graph.index_statements();
        graph
    }

    fn node_of(&self, used: &'a Use<String>) -> Option<Node<'a>> {
        Some(match used {
            Use::Enters(path, key) | Use::Inspects(path, key) | Use::Resolves(path, key) => {
                Node::Definition(self.id(path)?, key)
            }
            Use::Names(path, name) => Node::of_name(self.id(path)?, name),
            Use::ReadsNames(path) => Node::Target(Target::AnyName(self.id(path)?)),
            Use::EntersAllBut(..) => return None,
            Use::Within(path) | Use::Imports(path) => Node::of_module(self.id(path)?),
            Use::Loads(path) => Node::Loading(self.id(path)?),
            Use::Reads(input) => Node::of_input(input),
            Use::Describes => Node::Descriptions,
            Use::Unseen(what) => Node::Unseen(what),
        })
    }

    fn index_statements(&mut self) {
        for (number, context) in (0..).zip(&self.traces.contexts) {
            if let Owner::Statement(path, key) = &context.owner
                && let Some(file) = self.id(path)
            {
                self.statements.insert((file, key), number);
            }
        }
    }

    pub(crate) fn file_count(&self) -> usize {
        self.files.len()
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
            Node::Input(Input::Compiled(fact)) => Some(fact.subject()),
            Node::Input(input) => input.path(),
            Node::Target(Target::Member(_)) | Node::Setting(_) => None,
            Node::Descriptions | Node::Unseen(_) | Node::Context(_) => None,
        }
    }

    pub(crate) fn definition(&self, file: FileId, key: &str) -> Option<&'a Definition> {
        let by_key = self.by_key[file].get_or_init(|| {
            let definitions = self.module(file).definitions.iter();
            definitions.map(|definition| (definition.key.as_str(), definition)).collect()
        });
        by_key.get(key).copied()
    }

    /// The definitions that bind `name` at the top of `file`.
    pub(crate) fn binders_of(
        &self,
        file: FileId,
        name: Name<'_>,
    ) -> impl Iterator<Item = &'a Definition> {
        let binders = self.binders[file].get_or_init(|| binders_in(self.module(file)));
        binders.get(&name.digest()).into_iter().flatten().copied()
    }

    /// Whether any class has a method of this name.
    pub(crate) fn has_method(&self, name: &str) -> bool {
        let methods = self.methods.get_or_init(|| {
            let mut methods = HashSet::default();
            for definition in self.files.iter().flat_map(|(_, module)| &module.definitions) {
                if definition.is_body() {
                    methods.extend(name_in(&definition.key).rsplit_once('.').map(|(_, it)| it));
                }
            }
            methods
        });
        methods.contains(name)
    }

    /// Whether the tests ran on a version of `framework` that their tracer knows.
    pub(crate) fn knows(&self, framework: &str) -> bool {
        self.traces.state.insight.knows(framework)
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
        self.usage.users_of(node)
    }

    pub(crate) fn uses_of(&self, context: u32) -> impl Iterator<Item = Node<'a>> {
        self.traces.context(context).uses.iter().filter_map(|&used| self.usage.node(used as usize))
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
    pub(crate) fn mentions_of(&self, target: Target<'a>) -> impl Iterator<Item = Node<'a>> {
        let mentions = self
            .mentions
            .get_or_init(|| Mentions::new(self.files.len(), |file| self.mentions_in(file)));
        mentions.of(target).iter().map(|mention| match mention.by {
            By::Definition(index) => {
                let definition = &self.module(mention.file()).definitions[index as usize];
                Node::Definition(mention.file(), &definition.key)
            }
            By::Module => Node::of_module(mention.file()),
        })
    }

    fn mentions_in(&self, file: FileId) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let Some(resolver) = self.resolver(file) else { return mentions };
        let mut resolved: HashMap<&Reference, Vec<Target<'a>>> = HashMap::default();
        for (index, definition) in (0..).zip(&self.module(file).definitions) {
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
                        mentions.push(Mention::new(target, file, By::Definition(index)));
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
            mentions.push(Mention::new(target, file, By::Module));
        }
        mentions
    }
}

fn binders_in(module: &Module) -> Binders<'_> {
    let mut binders = Binders::default();
    for definition in module.definitions.iter().filter(|it| !it.key.ends_with("\texport")) {
        for effect in &definition.effects {
            if let Effect::Binds(name) = effect {
                binders.entry(Name::new(name).digest()).or_default().push(definition);
            }
        }
    }
    binders
}
