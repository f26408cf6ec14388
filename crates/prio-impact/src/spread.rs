//! Spreads differences through the graph until nothing is added. Each node remembers the one that
//! reached it, so the shortest chain of reasons can be read off.

use foldhash::HashMap;
use indexmap::IndexMap;
use prio_source::{
    Definition, Effect, FileId, Module, Name, Origin, Reference, Role, Target, header_key, name_in,
};

use crate::difference::Kind;
use crate::graph::{Graph, Node};
use crate::{Difference, Fidelity, Owner};

/// Every release changes these. Who reads one names it, and does not come across it among a
/// module's other names, as a framework does across settings.
const VERSION_NAMES: [&str; 2] = ["__version__", "VERSION"];

pub(crate) struct Spread<'g, 'a> {
    pub(crate) graph: &'g Graph<'a>,
    /// What is reached, nearest first, each with the place here of its cause. `None` if it differs itself.
    pub(crate) reached: IndexMap<Node<'a>, Option<usize>, foldhash::fast::RandomState>,
    /// The descriptions that differ. They reach only the tests that read descriptions.
    pub(crate) descriptions: Vec<(FileId, &'a Definition)>,
}

impl<'g, 'a> Spread<'g, 'a> {
    pub(crate) fn new(graph: &'g Graph<'a>) -> Self {
        Self { graph, reached: IndexMap::default(), descriptions: Vec::new() }
    }

    pub(crate) fn add_difference(&mut self, Difference(kind): &'a Difference) {
        match kind {
            Kind::Source { path, old, new, is_gone } => {
                let Some(file) = self.graph.id(path) else { return };
                if old.is_opaque || new.is_opaque || *is_gone {
                    self.reach(Node::Target(Target::Module(file)), None);
                    self.reach(Node::Loading(file), None);
                }
                self.compare(file, old, new);
            }
            Kind::Input(input) => _ = self.reach(Node::of_input(input), None),
            Kind::Unread(_) | Kind::Declared(_) => {}
        }
    }

    /// What no trace shows may differ at any time. For tests that is judged one by one.
    pub(crate) fn add_unseen_work_of_code(&mut self) {
        let graph = self.graph;
        for &node in graph.used.iter().flatten().filter(|node| matches!(node, Node::Unseen(_))) {
            for &context in graph.users_of(node) {
                if !matches!(
                    graph.traces.contexts[context as usize].owner,
                    Owner::Tests | Owner::Everyone
                ) {
                    let cause = self.reach(node, None);
                    self.add(Node::Context(context), cause);
                }
            }
        }
    }

    pub(crate) fn add_description(&mut self, file: FileId, description: &'a Definition) {
        let cause = self.reach(Node::Definition(file, &description.key), None);
        description.effects.iter().for_each(|effect| self.apply(file, effect, cause));
    }

    fn compare(&mut self, file: FileId, old: &'a Module, new: &'a Module) {
        let graph = self.graph;
        for (one, other) in [(old, new), (new, old)] {
            let known: HashMap<&str, u64> =
                other.definitions.iter().map(|it| (it.key.as_str(), it.fingerprint)).collect();
            let differs = |it: &&Definition| known.get(it.key.as_str()) != Some(&it.fingerprint);
            for definition in one.definitions.iter().filter(|it| graph.counts(it)).filter(differs) {
                let at = self.reach(Node::Definition(file, &definition.key), None);
                self.reach(Node::Loading(file), None);
                if definition.role != Role::Description {
                    self.take_effect(file, definition, at);
                    self.load_for_effect(file, definition, at);
                } else if known.contains_key(definition.key.as_str()) {
                    self.descriptions.push((file, definition));
                }
            }
        }
    }

    pub(crate) fn finish(&mut self) {
        let mut at = 0;
        while let Some((&node, _)) = self.reached.get_index(at) {
            self.follow(node, at);
            at += 1;
        }
    }

    fn reach(&mut self, node: Node<'a>, cause: Option<usize>) -> usize {
        let entry = self.reached.entry(node);
        let at = entry.index();
        let known = entry.or_insert(cause);
        *known = cause.and(*known);
        at
    }

    fn add(&mut self, node: Node<'a>, cause: usize) {
        self.reach(node, Some(cause));
    }

    fn follow(&mut self, node: Node<'a>, at: usize) {
        let graph = self.graph;
        match node {
            Node::Definition(file, key) => {
                let definition = graph.definition(file, key);
                if let Some(definition) = definition.filter(|it| it.role != Role::Description) {
                    self.take_effect(file, definition, at);
                }
            }
            Node::Target(target) => {
                for &mention in graph.mentions_of(target) {
                    self.add(mention, at);
                }
                match target {
                    Target::Name(_, name) if VERSION_NAMES.iter().any(|it| name.is(it)) => {
                        self.reach_readers_of_unknown_objects(name, at);
                    }
                    Target::Name(file, _) | Target::Module(file) => {
                        self.add(Node::Target(Target::AnyName(file)), at);
                    }
                    Target::Member(_) | Target::AnyName(_) => {}
                }
                if let Target::Module(file) = target {
                    for definition in
                        graph.files[file].1.definitions.iter().filter(|it| graph.counts(it))
                    {
                        self.add(Node::Definition(file, &definition.key), at);
                    }
                }
            }
            Node::Context(context) => self.reach_owner(context, at),
            Node::Loading(_) | Node::Input(_) | Node::Setting(_) => {}
            Node::Unseen(_) => return,
        }
        for &context in graph.users_of(node) {
            self.add(Node::Context(context), at);
        }
    }

    /// Reaches `module.name` where `module` is a variable, and not where it is known to be another.
    fn reach_readers_of_unknown_objects(&mut self, name: Name<'a>, at: usize) {
        let graph = self.graph;
        let Some(name) = VERSION_NAMES.into_iter().find(|it| name.is(it)) else { return };
        let is_known =
            |it: &Reference| matches!(it, Reference::Local(dotted) if dotted.ends_with(name));
        for &node in graph.mentions_of(Target::Member(Name::new(name))) {
            let Node::Definition(file, key) = node else { continue };
            if graph.definition(file, key).is_some_and(|it| !it.references.iter().any(is_known)) {
                self.add(node, at);
            }
        }
    }

    fn take_effect(&mut self, file: FileId, definition: &'a Definition, at: usize) {
        let graph = self.graph;
        definition.effects.iter().for_each(|effect| self.apply(file, effect, at));
        let state = &graph.traces.state;
        if definition.is_body() && (state.lacks_functions || state.fidelity == Fidelity::Coverage) {
            self.reach_definition(file, &header_key(&definition.key), at);
        }
        if definition.role == Role::Types {
            self.add(Node::Loading(file), at);
        }
        // A statement alters what the functions that it ran do, as one that fills a registry.
        let context = graph.statements.get(&(file, definition.key.as_str()));
        for &used in context.into_iter().flat_map(|&it| &graph.traces.contexts[it as usize].uses) {
            if let Some(Node::Definition(file, key)) = graph.used[used as usize] {
                self.alter_what_is_written(file, key, at);
            }
        }
    }

    fn apply(&mut self, file: FileId, effect: &'a Effect, at: usize) {
        let origin = |reference| self.graph.resolver(file)?.origin(file, reference);
        let (is_placed, or_module) = match effect {
            Effect::Binds(name) => return self.add(Node::of_name(file, name), at),
            Effect::BindsMember(name) => {
                return self.add(Node::Target(Target::Member(Name::new(name))), at);
            }
            Effect::Reaches(key) => return self.add(Node::Definition(file, key), at),
            Effect::Loads(_) => return,
            Effect::WholeModule => (false, true),
            Effect::Alters { object, or_module } => (self.alter(file, object, at), *or_module),
            Effect::Calls { callee, or_module } => match origin(callee) {
                Some(Origin { file, name, has_attribute: false }) => {
                    (self.alter_what_is_written(file, name.spelling(), at), *or_module)
                }
                _ => (self.alter(file, callee, at), *or_module),
            },
        };
        if or_module && !is_placed {
            self.add(Node::Target(Target::Module(file)), at);
        }
    }

    /// Whether `object` is the project's.
    fn alter(&mut self, file: FileId, object: &'a Reference, at: usize) -> bool {
        let origin = self.graph.resolver(file).and_then(|resolver| resolver.origin(file, object));
        origin
            .map(|it| self.reach(Node::Target(Target::Name(it.file, it.name)), Some(at)))
            .is_some()
    }

    /// Whether the function with this key alters any of the project's objects. To fill a cache is
    /// not to alter it.
    fn alter_what_is_written(&mut self, file: FileId, key: &str, at: usize) -> bool {
        let is_cache = |it: &Reference| matches!(it, Reference::Local(name) if name.to_lowercase().contains("cache"));
        let mut is_placed = false;
        for object in self.graph.definition(file, key).map_or(&[][..], Definition::writes) {
            is_placed |= !is_cache(object) && self.alter(file, object, at);
        }
        is_placed
    }

    fn load_for_effect(&mut self, file: FileId, import: &'a Definition, at: usize) {
        let graph = self.graph;
        let acts = |it: &Effect| matches!(it, Effect::Alters { .. } | Effect::Calls { .. });
        for effect in &import.effects {
            let Effect::Loads(module) = effect else { continue };
            let whole =
                |target| if let Target::AnyName(loaded) = target { Some(loaded) } else { None };
            let Some(loaded) = graph.targets(file, module).into_iter().find_map(whole) else {
                continue;
            };
            let all = graph.files[loaded].1.definitions.iter();
            for effect in all.flat_map(|it| &it.effects).filter(|it| acts(it)) {
                self.apply(loaded, effect, at);
            }
        }
    }

    fn reach_owner(&mut self, context: u32, at: usize) {
        let graph = self.graph;
        let owner = &graph.traces.contexts[context as usize].owner;
        let (Owner::Statement(path, key) | Owner::Cache(path, key) | Owner::Keeper(path, key)) =
            owner
        else {
            return;
        };
        let Some(file) = graph.id(path) else { return };
        if key.is_empty() {
            return self.add(Node::Target(Target::Module(file)), at);
        }
        let at = self.reach(Node::Definition(file, key), Some(at));
        if !matches!(owner, Owner::Statement(..)) {
            for object in graph.definition(file, key).map_or(&[][..], Definition::writes) {
                self.alter(file, object, at);
            }
        }
        if matches!(owner, Owner::Cache(..)) {
            let mention = match name_in(key).rsplit_once('.') {
                None => Target::Name(file, Name::new(name_in(key))),
                // Nothing mentions a special method: it is called on the class's objects.
                Some((_, name)) if name.starts_with("__") => {
                    return self.reach_definition(file, &header_key(key), at);
                }
                Some((_, name)) => Target::Member(Name::new(name)),
            };
            self.add(Node::Target(mention), at);
        }
    }

    fn reach_definition(&mut self, file: FileId, key: &str, at: usize) {
        if let Some(definition) = self.graph.definition(file, key) {
            self.add(Node::Definition(file, &definition.key), at);
        }
    }
}
