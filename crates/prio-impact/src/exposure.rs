//! What a change may do to tests whose own traces it does not reach.
//!
//! Each rule here is blunt: it keeps tests unless there is evidence. The tests that only these rules
//! keep are *exposed*.

use prio_source::{
    AtLoad, Definition, Difference, Effect, FileId, Name, Reference, Role, Target, conventions_of,
    difference, name_in, shown,
};

use crate::change::{Change, CodeChange};
use crate::changes::Changes;
use crate::explain;
use crate::graph::Graph;
use crate::hierarchy::is_noted_by_a_base;
use crate::imports::is_loaded_either_way;
use crate::node::Node;
use crate::reason::KeepAll;
use crate::sightings::{Sighting, Sought, Spot};
use crate::spread::Spread;

pub(crate) struct Exposure<'g, 'a> {
    /// What exposes every test.
    pub(crate) everything: Vec<KeepAll>,
    /// The change, spread again with all that it may share. `None` if that is nothing more.
    pub(crate) wider: Option<Spread<'g, 'a>>,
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
    everything: Vec<KeepAll>,
    leads: Vec<Lead<'a>>,
}

impl<'g, 'a> Exposure<'g, 'a> {
    /// `reached` is the spread of `changes`.
    pub(crate) fn find(reached: &Spread<'g, 'a>, changes: &'a Changes) -> Self {
        let mut finder = Finder { graph: reached.graph, everything: Vec::new(), leads: Vec::new() };
        for change in changes.iter() {
            match change {
                Change::Code(code) => finder.add_code(code),
                Change::Sighted(sighting) => finder.add_sighting(sighting),
                Change::Exposes(cause) => finder.everything.push(KeepAll::File(cause.clone())),
                Change::Input(_) | Change::Unread(_) | Change::Declared(_) => {}
            }
        }
        let Finder { mut everything, leads, .. } = finder;
        let wider = if leads.is_empty() { None } else { Some(follow(reached, leads)) };
        if everything.is_empty() {
            everything.extend(first_that_acts(wider.as_ref().unwrap_or(reached)));
        }
        Self { everything, wider }
    }
}

fn follow<'g, 'a>(reached: &Spread<'g, 'a>, leads: Vec<Lead<'a>>) -> Spread<'g, 'a> {
    let mut wider = reached.clone();
    for lead in leads {
        match lead {
            Lead::Reach(cause, node) => wider.add_because_of(node, cause),
            Lead::Describe(file, description) => wider.add_as_code(file, description),
        }
    }
    wider.finish();
    wider
}

/// A statement that is there for its effect has another once what it uses has changed.
fn first_that_acts(spread: &Spread<'_, '_>) -> Option<KeepAll> {
    let graph = spread.graph;
    for (at, node) in spread.reached.nodes().enumerate() {
        if let Node::Definition(file, key) = node
            && conventions_of(graph.path(file)).tests_share_modules
            && graph.definition(file, key).is_some_and(|found| found.at_load == AtLoad::Acts)
        {
            let chain = explain::single_chain(spread, at);
            return Some(KeepAll::LoadingReached { path: graph.path(file).into(), chain });
        }
    }
    None
}

impl<'a> Finder<'_, 'a> {
    fn add_code(&mut self, code: &'a CodeChange) {
        let Some(file) = self.graph.id(&code.path) else { return };
        let difference = difference(&code.old, &code.new);
        if difference.is_opaque {
            self.acts_on_load(file, None);
            return;
        }
        for (module, changed) in
            [(&code.old, &difference.old_definitions), (&code.new, &difference.new_definitions)]
        {
            for changed in changed {
                self.add_definition(
                    file,
                    &module.definitions[changed.index],
                    code,
                    changed.is_in_both,
                );
            }
        }
        self.add_moves(file, code, &difference);
    }

    fn add_definition(
        &mut self,
        file: FileId,
        definition: &'a Definition,
        code: &'a CodeChange,
        is_in_both: bool,
    ) {
        let graph = self.graph;
        let node = Node::Definition(file, &definition.key);
        let mut acts = definition.at_load != AtLoad::Binds;
        for effect in &definition.effects {
            match effect {
                Effect::Inherits(base) => {
                    acts |= is_noted_by_a_base(graph, file, base);
                    self.add_finders_of_subclasses(node, graph.path(file));
                }
                Effect::Imports(module) => acts |= !is_loaded_either_way(graph, file, module, code),
                _ => {}
            }
        }
        if acts {
            self.acts_on_load(file, Some(definition));
        }
        match definition.role {
            // A library may show a docstring, or act on an annotation.
            Role::Description if is_in_both => self.leads.push(Lead::Describe(file, definition)),
            Role::Import => self.add_descriptions_that_mention(file, name_in(&definition.key)),
            _ => {}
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

    fn add_moves(&mut self, file: FileId, code: &'a CodeChange, difference: &Difference) {
        for moved in difference.moved.iter().filter(|moved| moved.acts) {
            self.acts_on_load(file, Some(&code.new.definitions[moved.index]));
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
