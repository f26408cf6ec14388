//! What a definition does as its module loads, as far as the whole project tells.

use foldhash::HashSet;
use prio_source::{
    Assumption, AtLoad, Definition, Effect, FileId, Module, Origin, Reference, Role, name_in,
};

use crate::change::CodeChange;
use crate::graph::Graph;

/// That of `definition`, which stands in `file`.
pub(crate) fn at_load<'a>(graph: &Graph<'a>, file: FileId, definition: &'a Definition) -> AtLoad {
    if definition.assumptions().next().is_none() {
        return definition.at_load;
    }
    let mut most = AtLoad::Binds;
    for (assumption, otherwise) in definition.assumptions() {
        if otherwise > most && !holds(graph, file, assumption) {
            most = otherwise;
        }
    }
    most
}

fn holds<'a>(graph: &Graph<'a>, file: FileId, assumption: &'a Assumption) -> bool {
    match assumption {
        Assumption::Knows(framework) => graph.knows(framework),
        Assumption::IsHolder(object) => is_holder(graph, file, object),
        Assumption::IsMark(name) => {
            graph.origin(file, name).is_some_and(|it| is_made_by(graph, it, &Effect::MakesMark))
        }
        Assumption::LacksMethod(name) => !graph.has_method(name),
        Assumption::Impossible => false,
    }
}

/// Whether `object`, which stands in `file`, is a variable of the project's that has a holder.
pub(crate) fn is_holder<'a>(graph: &Graph<'a>, file: FileId, object: &'a Reference) -> bool {
    graph.origin(file, object).is_some_and(|origin| is_made_by(graph, origin, &Effect::MakesHolder))
}

/// Whether each definition that gives this variable a new object has the effect `makes`.
pub(crate) fn is_made_by(graph: &Graph<'_>, variable: Origin<'_>, makes: &Effect) -> bool {
    let mut is_made = false;
    for definition in graph.binders_of(variable.file, variable.name) {
        if definition.effects.contains(makes) && is_of_known_frameworks(graph, definition) {
            is_made = true;
        } else if !is_update(definition) {
            return false;
        }
    }
    is_made && !variable.has_attribute
}

fn is_of_known_frameworks(graph: &Graph<'_>, definition: &Definition) -> bool {
    definition.assumptions().all(|(assumption, _)| match assumption {
        Assumption::Knows(framework) => graph.knows(framework),
        _ => true,
    })
}

/// Whether it is like `routes += …`, which binds the name to the same object again.
fn is_update(definition: &Definition) -> bool {
    definition.effects.iter().any(|effect| match effect {
        Effect::Alters { object: Reference::Local(name), .. } => name == name_in(&definition.key),
        _ => false,
    })
}

/// Whether the new text may raise an error as it loads. It is taken not to if it runs only harmless
/// code, on names that the old text needed too.
pub(crate) fn may_fail_to_load(code: &CodeChange) -> bool {
    let difference = &code.difference;
    for old in &difference.old_definitions {
        if !old.is_in_both && !code.old.definitions[old.index].is_body() {
            return true;
        }
    }
    let mut needed = HashSet::default();
    for definition in code.old.definitions.iter().filter(|definition| !definition.is_body()) {
        needed.extend(&definition.references);
    }
    for new in &difference.new_definitions {
        let definition = &code.new.definitions[new.index];
        if definition.role == Role::Import || definition.at_load != AtLoad::Binds {
            return true;
        }
        let mut more = definition.references.iter().filter(|it| !needed.contains(it));
        if !definition.is_body() && more.any(|it| !is_assigned_to(it, definition, &code.new)) {
            return true;
        }
    }
    !difference.moved.is_empty()
}

/// The target of an assignment is among what it mentions.
fn is_assigned_to(reference: &Reference, definition: &Definition, module: &Module) -> bool {
    let Reference::Local(name) = reference else { return false };
    definition.effects.contains(&Effect::Binds(name.clone())) || module.has_attribute(name)
}
