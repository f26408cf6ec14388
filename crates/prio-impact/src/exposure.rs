//! What a change may do to tests whose own traces it does not reach.
//!
//! Each rule here is blunt: it keeps tests unless there is evidence. The tests that only these rules
//! keep are *exposed*.

use prio_source::{
    AtLoad, Definition, Effect, FileId, Name, Reference, Role, Target, conventions_of, name_in,
    shown,
};

use crate::change::{Change, CodeChange, Fate};
use crate::changes::Changes;
use crate::descriptions::Descriptions;
use crate::explain;
use crate::graph::Graph;
use crate::hierarchy::{class_altered_by, notes_of};
use crate::imports::{is_accounted_for, is_of_a_known_framework};
use crate::loading::{at_load, may_fail_to_load};
use crate::node::Node;
use crate::reason::KeepAll;
use crate::sightings::{Sighting, Sought, Spot};
use crate::spread::Spread;

pub(crate) struct Exposure<'g, 'a> {
    /// What exposes every test.
    pub(crate) everything: Vec<KeepAll>,
    /// The change, spread again with all that it may share. `None` if that is nothing more.
    pub(crate) wider: Option<Spread<'g, 'a>>,
    pub(crate) descriptions: Descriptions<'g, 'a>,
}

/// Where the wider spread goes on from.
enum Lead<'a> {
    /// The second node, because of the first, which has changed.
    Reach(Node<'a>, Node<'a>),
    /// This description, as if it were code.
    Describe(FileId, &'a Definition),
}

struct Finder<'g, 'a> {
    graph: &'g Graph<'a>,
    /// The files that are new.
    added: Vec<FileId>,
    everything: Vec<KeepAll>,
    leads: Vec<Lead<'a>>,
}

impl<'g, 'a> Exposure<'g, 'a> {
    /// `reached` is the spread of `changes`.
    pub(crate) fn find(reached: &Spread<'g, 'a>, changes: &'a Changes) -> Self {
        let graph = reached.graph;
        let added = added_files(graph, changes);
        let mut finder = Finder { graph, added, everything: Vec::new(), leads: Vec::new() };
        for change in changes.iter() {
            match change {
                Change::Code(code) => finder.add_code(code),
                Change::Sighted(sighting) => finder.add_sighting(sighting),
                Change::Exposes(cause) => finder.everything.push(KeepAll::File(cause.clone())),
                Change::Input(_) | Change::Unread(_) | Change::Aside(_) | Change::Declared(_) => {}
            }
        }
        let Finder { mut everything, leads, .. } = finder;
        let reaches_more = !leads.is_empty() || reached.has_postponed();
        let wider = if reaches_more { Some(follow(reached, leads)) } else { None };
        let descriptions = Descriptions::of(reached);
        if everything.is_empty() {
            let by_code = first_that_acts(wider.as_ref().unwrap_or(reached), |_| true);
            let is_read = |node| descriptions.is_read_for(node);
            everything
                .extend(by_code.or_else(|| first_that_acts(&descriptions.described, is_read)));
        }
        Self { everything, wider, descriptions }
    }
}

fn added_files(graph: &Graph<'_>, changes: &Changes) -> Vec<FileId> {
    let mut added = Vec::new();
    for change in changes.iter() {
        if let Change::Code(code) = change
            && code.fate == Fate::Added
        {
            added.extend(graph.id(&code.path));
        }
    }
    added
}

fn follow<'g, 'a>(reached: &Spread<'g, 'a>, leads: Vec<Lead<'a>>) -> Spread<'g, 'a> {
    let mut wider = reached.clone();
    wider.widen();
    for lead in leads {
        match lead {
            Lead::Reach(cause, node) => wider.add_because_of(node, cause),
            Lead::Describe(file, description) => wider.add_as_code(file, description),
        }
    }
    wider.finish();
    wider
}

/// A statement that is there for its effect has another once what it uses has changed. So has a class
/// that a library may hand to anyone, as an ORM does a model.
fn first_that_acts<'a>(
    spread: &Spread<'_, 'a>,
    counts: impl Fn(Node<'a>) -> bool,
) -> Option<KeepAll> {
    let graph = spread.graph;
    for (at, node) in spread.reached.nodes().enumerate() {
        if let Node::Definition(file, key) = node
            && conventions_of(graph.path(file)).tests_share_modules
            && let Some(definition) = graph.definition(file, key)
            && acts_with_what_it_uses(graph, file, definition)
            && counts(node)
        {
            let chain = explain::single_chain(spread, at);
            return Some(KeepAll::LoadingReached { path: graph.path(file).into(), chain });
        }
    }
    None
}

fn acts_with_what_it_uses<'a>(graph: &Graph<'a>, file: FileId, definition: &'a Definition) -> bool {
    if definition.role == Role::Header {
        return notes_of(graph, file, definition).by_a_library;
    }
    definition.at_load == AtLoad::Acts && at_load(graph, file, definition) == AtLoad::Acts
}

impl<'a> Finder<'_, 'a> {
    fn add_code(&mut self, code: &'a CodeChange) {
        let Some(file) = self.graph.id(&code.path) else { return };
        let difference = &code.difference;
        if difference.is_opaque {
            self.acts_on_load(file, None);
            return;
        }
        for old in &difference.old_definitions {
            let definition = &code.old.definitions[old.index];
            self.add_definition(file, definition, code);
            if definition.role == Role::Import {
                self.add_descriptions_that_mention(file, name_in(&definition.key));
            }
        }
        for new in &difference.new_definitions {
            self.add_definition(file, &code.new.definitions[new.index], code);
        }
        for moved in difference.moved.iter().filter(|moved| moved.acts) {
            self.acts_on_load(file, Some(&code.new.definitions[moved.index]));
        }
        // What is loaded before the tests shows by itself that it fails to.
        let is_loaded_late = !self.graph.users_of(Node::Loading(file)).is_empty();
        if is_loaded_late && may_fail_to_load(code) {
            self.leads.push(Lead::Reach(Node::Loading(file), Node::of_module(file)));
        }
    }

    fn add_definition(&mut self, file: FileId, definition: &'a Definition, code: &'a CodeChange) {
        let graph = self.graph;
        let mut acts = at_load(graph, file, definition) != AtLoad::Binds;
        for effect in &definition.effects {
            if let Effect::Imports { module, is_inert_if_known } = effect {
                acts |= !(*is_inert_if_known && is_of_a_known_framework(graph, module)
                    || is_accounted_for(graph, file, module, code, &self.added));
            }
        }
        if definition.role == Role::Header {
            let node = Node::Definition(file, &definition.key);
            for class in [definition].into_iter().chain(class_altered_by(graph, file, definition)) {
                let notes = notes_of(graph, file, class);
                acts |= notes.by_own_code || notes.by_a_library;
                if !notes.registries.is_empty() {
                    self.leads.push(Lead::Reach(node, Node::Definition(file, &class.key)));
                }
            }
            if definition.effects.iter().any(|effect| matches!(effect, Effect::Inherits(_))) {
                self.add_finders_of_subclasses(node, graph.path(file));
            }
        }
        if acts {
            self.acts_on_load(file, Some(definition));
        }
    }

    fn add_finders_of_subclasses(&mut self, class: Node<'a>, path: &str) {
        if let Some(method) = conventions_of(path).lists_subclasses {
            self.leads.push(Lead::Reach(class, Node::Target(Target::Member(Name::new(method)))));
        }
    }

    /// An annotation may be evaluated long after its module has loaded, and then needs its names.
    fn add_descriptions_that_mention(&mut self, file: FileId, name: &str) {
        for definition in &self.graph.module(file).definitions {
            if definition.role == Role::Description
                && definition.references.iter().any(|reference| starts_from(reference, name))
            {
                self.leads.push(Lead::Describe(file, definition));
            }
        }
    }

    /// It exposes each test of a process that has loaded the module.
    fn acts_on_load(&mut self, file: FileId, definition: Option<&'a Definition>) {
        let path = self.graph.path(file);
        if conventions_of(path).tests_share_modules {
            let name = definition.map(|definition| shown(name_in(&definition.key)).into());
            self.everything.push(KeepAll::ActsOnLoad { path: path.into(), name });
        } else if let Some(definition) = definition {
            let cause = Node::Definition(file, &definition.key);
            self.leads.push(Lead::Reach(cause, Node::of_module(file)));
        }
    }

    fn add_sighting(&mut self, Sighting { of, at }: &'a Sighting) {
        let graph = self.graph;
        let cause = match of {
            Sought::Data(input) => Some(Node::of_input(input)),
            Sought::Removed { path, key } => graph.id(path).map(|file| Node::Definition(file, key)),
        };
        let node = match at {
            Spot::Definition { path, key } => {
                graph.id(path).map(|file| Node::Definition(file, key))
            }
            Spot::Module(path) => graph.id(path).map(Node::of_module),
            Spot::Data(input) => Some(Node::of_input(input)),
        };
        if let (Some(cause), Some(node)) = (cause, node) {
            self.leads.push(Lead::Reach(cause, node));
        }
    }
}

fn starts_from(reference: &Reference, name: &str) -> bool {
    let Reference::Local(dotted) = reference else { return false };
    dotted.split('.').next().is_some_and(|first| Name::new(first).is(name))
}
