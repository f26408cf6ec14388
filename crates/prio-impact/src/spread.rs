//! The rules by which a change spreads through the graph, until nothing is added.

use std::mem;

use prio_source::{Definition, FileId, Name, Role, Target, conventions_of, header_key, name_in};

use crate::change::{Change, CodeChange, Fate};
use crate::graph::Graph;
use crate::node::Node;
use crate::reached::Reached;
use crate::uses::Owner;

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
    pub(crate) fn postpones(&mut self, at: usize) -> bool {
        let Some(postponed) = &mut self.postponed else { return false };
        if postponed.last() != Some(&at) {
            postponed.push(at);
        }
        true
    }

    pub(crate) fn has_changed_itself(&self, at: usize) -> bool {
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

    pub(crate) fn reach_header(&mut self, file: FileId, body_key: &str, at: usize) {
        if let Some(header) = self.graph.definition(file, &header_key(body_key)) {
            self.reached.add(Node::Definition(file, &header.key), at);
        }
    }
}
