//! The rules by which a change spreads through the graph, until nothing is added.

use std::mem;

use prio_source::{
    Assumption, Definition, Effect, FileId, Name, Origin, Reference, Role, Target, conventions_of,
    header_key, name_in,
};

use crate::change::{Change, CodeChange, Fate};
use crate::graph::Graph;
use crate::hierarchy::notes_of;
use crate::loading::is_holder;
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
    /// The positions of the nodes that lead on only to what tests share, and so only once the spread is
    /// widened. From then on it is `None`.
    postponed: Option<Vec<usize>>,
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
        Self {
            graph,
            reached: Reached::default(),
            descriptions: Vec::new(),
            followed: 0,
            postponed: Some(Vec::new()),
        }
    }

    /// Whether widening it would reach more.
    pub(crate) fn has_postponed(&self) -> bool {
        self.postponed.as_ref().is_some_and(|nodes| !nodes.is_empty())
    }

    /// From now on it also goes through work that was done once, and through what code does to other
    /// objects as it loads.
    pub(crate) fn widen(&mut self) {
        for at in mem::take(&mut self.postponed).unwrap_or_default() {
            self.follow(at);
        }
    }

    /// Says whether the node at `at` has to wait for that.
    fn postpones(&mut self, at: usize) -> bool {
        let Some(postponed) = &mut self.postponed else { return false };
        if postponed.last() != Some(&at) {
            postponed.push(at);
        }
        true
    }

    fn has_changed_itself(&self, at: usize) -> bool {
        self.reached.cause(at).is_none()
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

    /// All that may hold something which was made from a description, whichever that was.
    pub(crate) fn of_readers(graph: &'g Graph<'a>) -> Self {
        let mut spread = Self::empty(graph);
        spread.widen();
        spread.reached.add_changed(Node::Descriptions);
        for file in 0..graph.file_count() {
            for member in conventions_of(graph.path(file)).description_members {
                spread.reached.add_changed(Node::Target(Target::Member(Name::new(member))));
            }
            for definition in &graph.module(file).definitions {
                if matches!(definition.role, Role::Body { is_reader: true, .. }) {
                    spread.reached.add_changed(Node::Definition(file, &definition.key));
                }
            }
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
        let difference = &code.difference;
        if difference.is_opaque || code.fate == Fate::Deleted {
            self.reached.add_changed(Node::of_module(file));
            self.reached.add_changed(Node::Loading(file));
        }
        // The parser accepts some text that the language does not, such as an empty block.
        if conventions_of(&code.path).tests_share_modules {
            self.reached.add_changed(Node::Loading(file));
        }
        for old in &difference.old_definitions {
            self.add_definition(file, &code.old.definitions[old.index], old.is_in_both);
        }
        for new in &difference.new_definitions {
            self.add_definition(file, &code.new.definitions[new.index], new.is_in_both);
        }
        for moved in &difference.moved {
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
            self.alter_holders(file, definition, at);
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
            Node::Loading(_) | Node::Input(_) | Node::Setting(_) | Node::Descriptions => {}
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
            Target::Name(file, _) => _ = self.reached.add(Node::Target(Target::AnyName(file)), at),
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

    /// It is harmless only because all that it may do is done to these.
    fn alter_holders(&mut self, file: FileId, definition: &'a Definition, at: usize) {
        for (assumption, _) in definition.assumptions() {
            if let Assumption::IsHolder(object) = assumption
                && is_holder(self.graph, file, object)
            {
                self.alter(file, object, at);
            }
        }
    }

    fn take_effect(&mut self, file: FileId, definition: &'a Definition, at: usize) {
        let graph = self.graph;
        let is_set_aside = matches!(&definition.role, Role::Route(by) if graph.knows(by));
        let is_shared =
            conventions_of(graph.path(file)).tests_share_modules && !self.has_changed_itself(at);
        for effect in &definition.effects {
            let waits = is_shared && acts_on_others(effect) && self.postpones(at);
            if !(waits || is_set_aside && matches!(effect, Effect::Reaches(_))) {
                self.apply(file, effect, at);
            }
        }
        // Where it is not known who entered a function, it counts for all that mentions it.
        let state = &graph.traces.state;
        if definition.is_body() && (state.lacks_functions || state.level == TraceLevel::Coverage) {
            self.reach_header(file, &definition.key, at);
        }
        if definition.role == Role::Types || is_set_aside {
            self.reached.add(Node::Loading(file), at);
        }
        if definition.role == Role::Header {
            self.reach_registries(file, definition, at);
        }
        // A statement alters what the functions that it ran do, as one that fills a registry.
        let Some(context) = graph.context_of_statement(file, &definition.key) else { return };
        if is_shared && self.postpones(at) {
            return;
        }
        for used in graph.uses_of(context) {
            if let Node::Definition(file, key) = used {
                self.alter_what_is_written(file, key, at);
            }
        }
    }

    /// A class reaches all who share the registry that it is in.
    fn reach_registries(&mut self, file: FileId, class: &'a Definition, at: usize) {
        let registries = notes_of(self.graph, file, class).registries;
        if registries.is_empty() || self.postpones(at) {
            return;
        }
        for (home, registry) in registries {
            self.reached.add(Node::Definition(home, &registry.key), at);
            // It may keep its notes in an object that it was given.
            for given in &registry.references {
                self.alter(home, given, at);
            }
        }
    }

    fn apply(&mut self, file: FileId, effect: &'a Effect, at: usize) {
        let node = match effect {
            Effect::Binds(name) => Node::of_name(file, name),
            Effect::BindsMember(name) => Node::Target(Target::Member(Name::new(name))),
            Effect::Reaches(key) => Node::Definition(file, key),
            Effect::WholeModule => Node::of_module(file),
            Effect::Loads(_) | Effect::Inherits(_) | Effect::Imports { .. } => return,
            Effect::Unless(..) => return,
            Effect::MakesHolder | Effect::MakesMark | Effect::MakesRegistry => return,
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
        // What a statement makes with an edited function, or from an edited file, has changed too.
        let is_made_from_the_change = matches!(owner, Owner::Statement(..))
            && self.reached.cause(at).is_some_and(|cause| self.has_changed_itself(cause));
        if !is_made_from_the_change && self.postpones(at) {
            return;
        }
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
