//! What a piece of code does, beyond binding names, as its module loads.

use tree_sitter::Node;

use super::source::{Source, last_name};
use super::{frameworks, inert};
use crate::definition::{Assumption, AtLoad, Base, Definition, Effect, Reference};
use crate::tree::{Visit, parts, walk};

/// So that a statement with very many calls takes linear time.
const MAX_ASSUMPTIONS: usize = 32;

/// What some code does, and what would show that to be harmless.
pub(super) struct Loading {
    at_load: AtLoad,
    assumptions: Vec<(Assumption, AtLoad)>,
}

impl Loading {
    /// For statements and expressions. A function's body does not run yet.
    pub(super) fn of_code(source: Source<'_>, nodes: &[Node<'_>]) -> Self {
        let mut loading = Self { at_load: AtLoad::Binds, assumptions: Vec::new() };
        loading.add_code(source, nodes);
        loading
    }

    pub(super) fn only_binds(&self) -> bool {
        self.at_load == AtLoad::Binds
    }

    pub(super) fn add_code(&mut self, source: Source<'_>, nodes: &[Node<'_>]) {
        for &node in nodes {
            walk(node, |visit| {
                self.add_node(source, visit);
                let is_body = visit.parent == "function_definition" && visit.field == "body";
                !is_body && visit.kind != "lambda"
            });
        }
    }

    /// `decorator` is what follows an `@`.
    pub(super) fn add_decorator(&mut self, source: Source<'_>, decorator: Node<'_>) {
        if decorator.kind() == "call" {
            return self.add_code(source, &[decorator]);
        }
        let name = source.dotted(decorator).unwrap_or_default();
        if !is_plain_decorator(source, &name) {
            self.add(AtLoad::MayAct, assumptions_of_call(source, &name));
        }
    }

    /// Adds something of which nothing is known.
    pub(super) fn add_unknown(&mut self) {
        self.add(AtLoad::MayAct, Vec::new());
    }

    /// It is its attributes that a class is there for, whatever else its body does.
    pub(super) fn within_a_class(mut self) -> Self {
        self.at_load = self.at_load.min(AtLoad::MayAct);
        for (_, at_load) in &mut self.assumptions {
            *at_load = AtLoad::MayAct;
        }
        self
    }

    pub(super) fn write_to(self, definition: &mut Definition) {
        definition.at_load = self.at_load;
        if self.assumptions.iter().any(|(assumption, _)| *assumption != Assumption::Impossible) {
            for (assumption, at_load) in self.assumptions {
                definition.effects.push(Effect::Unless(assumption, at_load));
            }
        }
    }

    /// With no `unless`, nothing can show it to be harmless.
    fn add(&mut self, at_load: AtLoad, mut unless: Vec<Assumption>) {
        self.at_load = self.at_load.max(at_load);
        if unless.is_empty() || self.assumptions.len() > MAX_ASSUMPTIONS {
            unless = vec![Assumption::Impossible];
        }
        for assumption in unless {
            let entry = (assumption, at_load);
            if !self.assumptions.contains(&entry) {
                self.assumptions.push(entry);
            }
        }
    }

    fn add_node(&mut self, source: Source<'_>, Visit { node, kind, parent, .. }: Visit<'_>) {
        match kind {
            "call" if only_makes_a_value(source, node) => {}
            "call" => {
                let callee = node.child_by_field_name("function");
                let name = callee.and_then(|callee| source.dotted(callee)).unwrap_or_default();
                let is_dropped = parent == "expression_statement";
                let at_load = if is_dropped { AtLoad::Acts } else { AtLoad::MayAct };
                self.add(at_load, assumptions_of_call(source, &name));
            }
            "assignment" | "delete_statement" if stores_into_an_object(node) => {
                self.add(AtLoad::Acts, assumptions_of_store(source, node));
            }
            // It may alter a list that others hold too.
            "augmented_assignment" if source.field(node, "left") != "__all__" => {
                self.add(AtLoad::Acts, assumptions_of_store(source, node));
            }
            "with_statement" | "raise_statement" | "assert_statement" => self.add_unknown(),
            // Within a loop, say, these are no definitions of their own.
            "decorator" | "class_definition" | "import_statement" | "import_from_statement" => {
                self.add_unknown();
            }
            _ => {}
        }
    }
}

/// What shows a call of `dotted` to alter nothing, or nothing but its own object.
fn assumptions_of_call(source: Source<'_>, dotted: &str) -> Vec<Assumption> {
    let known = frameworks::with_name(source, dotted, |it| it.calls)
        .or_else(|| frameworks::with_name(source, dotted, |it| it.holders))
        .or_else(|| frameworks::with_name(source, dotted, |it| it.registries));
    if let Some(package) = known {
        return vec![Assumption::Knows(package.into())];
    }
    for framework in frameworks::ALL {
        if framework.methods.iter().any(|method| dotted.ends_with(method)) {
            let method = Assumption::LacksMethod(last_name(dotted).into());
            return vec![Assumption::Knows(framework.package.into()), method];
        }
    }
    match dotted.rsplit_once('.') {
        Some((object, _)) => vec![Assumption::IsHolder(Reference::Local(object.into()))],
        None => vec![Assumption::IsMark(Reference::Local(dotted.into()))],
    }
}

/// The same for `table[key] = …` and `table += …`.
fn assumptions_of_store(source: Source<'_>, statement: Node<'_>) -> Vec<Assumption> {
    let object = match statement.named_child(0) {
        Some(target) if target.kind() == "subscript" => target.child_by_field_name("value"),
        Some(target) if target.kind() == "identifier" => Some(target),
        _ => None,
    };
    match object.and_then(|object| source.dotted(object)) {
        Some(name) => vec![Assumption::IsHolder(Reference::Local(name.into()))],
        None => Vec::new(),
    }
}

fn stores_into_an_object(statement: Node<'_>) -> bool {
    let Some(target) = statement.named_child(0) else { return false };
    let mut found = false;
    walk(target, |Visit { kind, .. }| {
        found |= matches!(kind, "attribute" | "subscript");
        !found
    });
    found
}

fn only_makes_a_value(source: Source<'_>, call: Node<'_>) -> bool {
    let Some(callee) = call.child_by_field_name("function") else { return false };
    let Some(dotted) = source.dotted(callee) else {
        // This is a method of a string, as in `", ".join(names)`.
        return callee
            .child_by_field_name("object")
            .is_some_and(|object| object.kind() == "string");
    };
    if source.resolves_to(&dotted, |name| name == "builtins.map") {
        let arguments = call.child_by_field_name("arguments").map(parts).unwrap_or_default();
        let mapped = arguments.first().and_then(|function| source.dotted(*function));
        return mapped.is_some_and(|function| source.resolves_to(&function, inert::is_call));
    }
    dotted.starts_with("__all__.") || source.resolves_to(&dotted, inert::is_call)
}

/// Whether the decorator of this name neither reads nor registers what it decorates.
pub(super) fn is_plain_decorator(source: Source<'_>, dotted: &str) -> bool {
    let is_of_a_property =
        dotted.contains('.') && matches!(last_name(dotted), "setter" | "getter" | "deleter");
    is_of_a_property || source.resolves_to(dotted, inert::is_call)
}

/// What `statement` makes, if it is `name = …` and that is a holder, a mark or a registry.
pub(super) fn what_is_made(source: Source<'_>, statement: Node<'_>) -> Option<Effect> {
    let assignment = statement.named_child(0).filter(|part| part.kind() == "assignment")?;
    if assignment.child_by_field_name("left")?.kind() != "identifier" {
        return None;
    }
    let value = assignment.child_by_field_name("right")?;
    if matches!(value.kind(), "list" | "dictionary" | "set") {
        return Some(Effect::MakesHolder);
    }
    let callee = source.dotted(value.child_by_field_name("function").unwrap_or(value))?;
    if source.resolves_to(&callee, inert::is_mark) {
        return Some(Effect::MakesMark);
    }
    if value.kind() != "call" {
        return None;
    }
    if source.resolves_to(&callee, inert::is_holder)
        || frameworks::with_name(source, &callee, |it| it.holders).is_some()
    {
        return Some(Effect::MakesHolder);
    }
    frameworks::with_name(source, &callee, |it| it.registries).and(Some(Effect::MakesRegistry))
}

/// An effect for each base class or metaclass that may take note of `class`.
pub(super) fn inheritance(source: Source<'_>, class: Node<'_>) -> Vec<Effect> {
    let mut effects = Vec::new();
    for base in class.child_by_field_name("superclasses").map(parts).unwrap_or_default() {
        let base = match base.kind() {
            "keyword_argument" if source.field(base, "name") != "metaclass" => continue,
            "keyword_argument" => base.child_by_field_name("value").unwrap_or(base),
            _ => base,
        };
        // One that has no name resolves to nothing, and so counts as a library's.
        let name = source.start_of(base).unwrap_or_default();
        if !source.resolves_to(&name, inert::is_base) {
            effects.push(Effect::Inherits(base_named(source, name)));
        }
    }
    effects
}

fn base_named(source: Source<'_>, name: String) -> Base {
    if source.resolves_to(&name, |resolved| resolved == "builtins.type") {
        return Base::Metaclass;
    }
    if let Some(package) = frameworks::with_name(source, &name, |it| it.bases) {
        return Base::Plain(package.into());
    }
    if let Some(package) = frameworks::with_name(source, &name, |it| it.registries) {
        return Base::Registry(package.into());
    }
    Base::Named(Reference::Local(name.into()))
}
