//! What a definition that is reached does to other names and objects.

use prio_source::{
    Assumption, Definition, Effect, FileId, Name, Origin, Reference, Role, Target, conventions_of,
};

use crate::hierarchy::notes_of;
use crate::loading::is_holder;
use crate::node::Node;
use crate::spread::Spread;
use crate::uses::TraceLevel;

impl<'a> Spread<'_, 'a> {
    /// It is harmless only because all that it may do is done to these.
    pub(crate) fn alter_holders(&mut self, file: FileId, definition: &'a Definition, at: usize) {
        for (assumption, _) in definition.assumptions() {
            if let Assumption::IsHolder(object) = assumption
                && is_holder(self.graph, file, object)
            {
                self.alter(file, object, at);
            }
        }
    }

    pub(crate) fn take_effect(&mut self, file: FileId, definition: &'a Definition, at: usize) {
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

    pub(crate) fn apply(&mut self, file: FileId, effect: &'a Effect, at: usize) {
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
    pub(crate) fn alter(&mut self, file: FileId, object: &'a Reference, at: usize) -> bool {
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
    pub(crate) fn load_for_effect(&mut self, file: FileId, import: &'a Definition, at: usize) {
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
}

/// Whether `effect` calls or alters something, and does not merely bind a name.
pub(crate) fn acts_on_others(effect: &Effect) -> bool {
    matches!(effect, Effect::Alters { .. } | Effect::Calls { .. })
}
