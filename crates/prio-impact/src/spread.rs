//! The rules by which a change spreads through the graph, until nothing is added.

use prio_source::{
    Definition, Effect, FileId, Name, Origin, Reference, Role, Target, conventions_of, difference,
    header_key, name_in,
};

use crate::change::{Change, CodeChange};
use crate::graph::Graph;
use crate::node::Node;
use crate::reached::Reached;
use crate::uses::{Owner, TraceLevel};

#[derive(Clone)]
pub(crate) struct Spread<'g, 'a> {
    pub(crate) graph: &'g Graph<'a>,
    pub(crate) reached: Reached<'a>,
    /// The descriptions that differ. They reach only the tests that read descriptions.
    descriptions: Vec<(FileId, &'a Definition)>,
    /// How many of the reached nodes have been followed.
    followed: usize,
}

impl<'g, 'a> Spread<'g, 'a> {
    /// All that `changes` reach.
    pub(crate) fn new(graph: &'g Graph<'a>, changes: impl IntoIterator<Item = &'a Change>) -> Self {
        let mut spread = Self::empty(graph);
        for change in changes {
            match change {
                Change::Code(code) => spread.add_code(code),
                Change::Input(input) => _ = spread.reached.add_changed(Node::of_input(input)),
                _ => {}
            }
        }
        spread.add_unseen_work_of_code();
        spread.finish();
        spread
    }

    fn empty(graph: &'g Graph<'a>) -> Self {
        Self { graph, reached: Reached::default(), descriptions: Vec::new(), followed: 0 }
    }

    /// What the changed descriptions would reach if they were code.
    pub(crate) fn of_descriptions(&self) -> Self {
        let mut spread = Self::empty(self.graph);
        for &(file, description) in &self.descriptions {
            spread.add_as_code(file, description);
        }
        spread.finish();
        spread
    }

    /// Has `description` reach whatever uses the name that it describes.
    pub(crate) fn add_as_code(&mut self, file: FileId, description: &'a Definition) {
        let at = self.reached.add_or_find(Node::Definition(file, &description.key));
        for effect in &description.effects {
            self.apply(file, effect, at);
        }
    }

    pub(crate) fn add_because_of(&mut self, node: Node<'a>, cause: Node<'a>) {
        let cause = self.reached.add_or_find(cause);
        self.reached.add(node, cause);
    }

    fn add_code(&mut self, code: &'a CodeChange) {
        let Some(file) = self.graph.id(&code.path) else { return };
        let difference = difference(&code.old, &code.new);
        if difference.is_opaque || code.is_gone {
            self.reached.add_changed(Node::of_module(file));
            self.reached.add_changed(Node::Loading(file));
        }
        for old in difference.old_definitions {
            self.add_definition(file, &code.old.definitions[old.index], old.is_in_both);
        }
        for new in difference.new_definitions {
            self.add_definition(file, &code.new.definitions[new.index], new.is_in_both);
        }
        for moved in difference.moved {
            self.add_definition(file, &code.new.definitions[moved.index], true);
        }
    }

    /// Adds one version of a definition that differs.
    fn add_definition(&mut self, file: FileId, definition: &'a Definition, is_in_both: bool) {
        if !self.graph.counts(definition) {
            return;
        }
        let at = self.reached.add_changed(Node::Definition(file, &definition.key));
        self.reached.add_changed(Node::Loading(file));
        if definition.role != Role::Description {
            self.take_effect(file, definition, at);
            self.load_for_effect(file, definition, at);
        } else if is_in_both {
            self.descriptions.push((file, definition));
        }
    }

    /// What no trace shows may differ at any time. For tests that is judged one by one.
    fn add_unseen_work_of_code(&mut self) {
        let graph = self.graph;
        for node in graph.usage.nodes().filter(|node| matches!(node, Node::Unseen(_))) {
            for &context in graph.users_of(node) {
                if graph.traces.context(context).owner.is_code() {
                    let cause = self.reached.add_changed(node);
                    self.reached.add(Node::Context(context), cause);
                }
            }
        }
    }

    pub(crate) fn finish(&mut self) {
        while self.followed < self.reached.len() {
            self.follow(self.followed);
            self.followed += 1;
        }
    }

    /// Adds what the node at `at` reaches directly.
    fn follow(&mut self, at: usize) {
        let node = self.reached.node(at);
        match node {
            Node::Definition(file, key) => {
                if let Some(definition) = self.graph.definition(file, key)
                    && definition.role != Role::Description
                {
                    self.take_effect(file, definition, at);
                }
            }
            Node::Target(target) => self.follow_target(target, at),
            Node::Context(context) => self.reach_owner(context, at),
            Node::Loading(_) | Node::Input(_) | Node::Setting(_) => {}
            Node::Unseen(_) => return,
        }
        for &context in self.graph.users_of(node) {
            self.reached.add(Node::Context(context), at);
        }
    }

    fn follow_target(&mut self, target: Target<'a>, at: usize) {
        for mention in self.graph.mentions_of(target) {
            self.reached.add(mention, at);
        }
        match target {
            Target::Name(file, name) => match self.as_version_name(file, name) {
                Some(version) => self.reach_readers_of_unknown_objects(version, at),
                None => _ = self.reached.add(Node::Target(Target::AnyName(file)), at),
            },
            Target::Module(file) => {
                self.reached.add(Node::Target(Target::AnyName(file)), at);
                for definition in &self.graph.module(file).definitions {
                    if self.graph.counts(definition) {
                        self.reached.add(Node::Definition(file, &definition.key), at);
                    }
                }
            }
            Target::Member(_) | Target::AnyName(_) => {}
        }
    }

    /// Every release changes a version. Who reads one names it, and does not come across it among
    /// a module's other names, as a framework does across settings.
    fn as_version_name(&self, file: FileId, name: Name<'a>) -> Option<&'static str> {
        let versions = conventions_of(self.graph.path(file)).version_names;
        versions.iter().copied().find(|version| name.is(version))
    }

    /// Reaches `module.name` where `module` is a variable, and not where it is known to be another.
    fn reach_readers_of_unknown_objects(&mut self, name: &'a str, at: usize) {
        for node in self.graph.mentions_of(Target::Member(Name::new(name))) {
            let Node::Definition(file, key) = node else { continue };
            let Some(reader) = self.graph.definition(file, key) else { continue };
            let knows_the_object = reader.references.iter().any(
                |reference| matches!(reference, Reference::Local(dotted) if dotted.ends_with(name)),
            );
            if !knows_the_object {
                self.reached.add(node, at);
            }
        }
    }

    fn take_effect(&mut self, file: FileId, definition: &'a Definition, at: usize) {
        let graph = self.graph;
        for effect in &definition.effects {
            self.apply(file, effect, at);
        }
        // Where it is not known who entered a function, it counts for all that mentions it.
        let state = &graph.traces.state;
        if definition.is_body() && (state.lacks_functions || state.level == TraceLevel::Coverage) {
            self.reach_header(file, &definition.key, at);
        }
        if definition.role == Role::Types {
            self.reached.add(Node::Loading(file), at);
        }
        // A statement alters what the functions that it ran do, as one that fills a registry.
        let Some(context) = graph.context_of_statement(file, &definition.key) else { return };
        for used in graph.uses_of(context) {
            if let Node::Definition(file, key) = used {
                self.alter_what_is_written(file, key, at);
            }
        }
    }

    fn apply(&mut self, file: FileId, effect: &'a Effect, at: usize) {
        let node = match effect {
            Effect::Binds(name) => Node::of_name(file, name),
            Effect::BindsMember(name) => Node::Target(Target::Member(Name::new(name))),
            Effect::Reaches(key) => Node::Definition(file, key),
            Effect::WholeModule => Node::of_module(file),
            Effect::Loads(_) | Effect::Inherits(_) | Effect::Imports(_) => return,
            Effect::Alters { object, or_module } => {
                if self.alter(file, object, at) || !or_module {
                    return;
                }
                Node::of_module(file)
            }
            Effect::Calls { callee, or_module } => {
                if self.call(file, callee, at) || !or_module {
                    return;
                }
                Node::of_module(file)
            }
        };
        self.reached.add(node, at);
    }

    /// Reaches `object`, and says whether it is the project's.
    fn alter(&mut self, file: FileId, object: &'a Reference, at: usize) -> bool {
        let Some(origin) = self.graph.origin(file, object) else { return false };
        self.reached.add(Node::Target(Target::Name(origin.file, origin.name)), at);
        true
    }

    /// Reaches what a function alters, or a method's object. It says whether that is the project's.
    fn call(&mut self, file: FileId, callee: &'a Reference, at: usize) -> bool {
        match self.graph.origin(file, callee) {
            Some(Origin { file, name, has_attribute: false }) => {
                self.alter_what_is_written(file, name.spelling(), at)
            }
            _ => self.alter(file, callee, at),
        }
    }

    /// The same for the function with this key.
    fn alter_what_is_written(&mut self, file: FileId, key: &str, at: usize) -> bool {
        let mut alters_any = false;
        for object in self.graph.writes(file, key) {
            alters_any |= self.alter(file, object, at);
        }
        alters_any
    }

    /// An import that is there for nothing else does what its module does to others.
    fn load_for_effect(&mut self, file: FileId, import: &'a Definition, at: usize) {
        for effect in &import.effects {
            let Effect::Loads(module) = effect else { continue };
            let Some(loaded) = self.file_imported_by(file, module) else { continue };
            let definitions = &self.graph.module(loaded).definitions;
            for effect in definitions.iter().flat_map(|definition| &definition.effects) {
                if acts_on_others(effect) {
                    self.apply(loaded, effect, at);
                }
            }
        }
    }

    fn file_imported_by(&self, file: FileId, import: &'a Reference) -> Option<FileId> {
        self.graph.targets(file, import).into_iter().find_map(|target| match target {
            Target::AnyName(imported) => Some(imported),
            _ => None,
        })
    }

    /// Work that was done once for some code counts for all that uses the code.
    fn reach_owner(&mut self, context: u32, at: usize) {
        let owner = &self.graph.traces.context(context).owner;
        let (Owner::Statement(path, key) | Owner::Cache(path, key) | Owner::Memoizer(path, key)) =
            owner
        else {
            return;
        };
        let Some(file) = self.graph.id(path) else { return };
        if key.is_empty() {
            self.reached.add(Node::of_module(file), at);
            return;
        }
        let at = self.reached.add(Node::Definition(file, key), at);
        if !matches!(owner, Owner::Statement(..)) {
            for object in self.graph.writes(file, key) {
                self.alter(file, object, at);
            }
        }
        if matches!(owner, Owner::Cache(..)) {
            self.reach_callers(file, key, at);
        }
    }

    /// No trace shows who got a cached result, so it counts for all that mentions the function.
    fn reach_callers(&mut self, file: FileId, key: &'a str, at: usize) {
        let conventions = conventions_of(self.graph.path(file));
        let mention = match name_in(key).rsplit_once('.') {
            None => Target::Name(file, Name::new(name_in(key))),
            // Nothing mentions a special method: it is called on the class's objects.
            Some((_, name)) if conventions.is_special_method(name) => {
                return self.reach_header(file, key, at);
            }
            Some((_, name)) => Target::Member(Name::new(name)),
        };
        self.reached.add(Node::Target(mention), at);
    }

    fn reach_header(&mut self, file: FileId, body_key: &str, at: usize) {
        if let Some(header) = self.graph.definition(file, &header_key(body_key)) {
            self.reached.add(Node::Definition(file, &header.key), at);
        }
    }
}

/// Whether `effect` calls or alters something, and does not merely bind a name.
pub(crate) fn acts_on_others(effect: &Effect) -> bool {
    matches!(effect, Effect::Alters { .. } | Effect::Calls { .. })
}
