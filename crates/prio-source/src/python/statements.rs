//! The statements at the top of a module that are neither imports, functions nor classes.

use std::mem;

use tree_sitter::Node;

use super::conventions::{binding, is_hook};
use super::loading::{Loading, what_is_made};
use super::routes::{self, Route, URL_SETTING};
use super::scan::{Scan, bound_names, references_in};
use super::scope::Scope;
use super::source::{OPENERS, Source};
use crate::builder::Builder;
use crate::definition::{Effect, Reference, Role};
use crate::literal::{digested, without_literals};
use crate::tree::{Visit, lines, parts, walk};

pub(super) fn add<'a>(
    builder: &mut Builder,
    source: Source<'a>,
    node: Node<'a>,
    scope: &Scope<'a>,
) {
    let bound = bound_names(source, node);
    let mut found = Scan::with_routes(source, &[node]).finish(Vec::new());
    let value = node.named_child(0).and_then(|assignment| assignment.child_by_field_name("right"));
    if bound == [URL_SETTING] && value.is_some_and(|value| value.kind() == "string") {
        let references = mem::take(&mut found.references);
        found.routes.push(Route { lines: lines(node), references });
    }
    let mut effects: Vec<Effect> = bound.iter().copied().map(binding).collect();
    // An assignment to a name says what it is for. Any other statement may be there for anything.
    let or_module = bound.is_empty() || node.kind() != "expression_statement";
    for object in found.writes {
        effects.push(Effect::Alters { object, or_module });
    }
    add_calls_and_updates(&mut effects, source, node);
    if effects.is_empty() {
        effects.push(Effect::WholeModule);
    }

    // A statement that binds no name goes by how it starts.
    let start = source.of(node).split(['(', '[', '=', '\n']).next().unwrap_or_default();
    let name = without_literals(bound.first().unwrap_or(&start.trim()), &OPENERS);
    let key = builder.unique_key(format!("{name}\tstatement"));
    let fingerprint = scope.branch.clone().with(&[node]).finish();
    let added = builder.add(key.clone(), Role::Statement, fingerprint, lines(node));
    added.references = found.references;
    added.effects = effects;
    added.effects.extend(what_is_made(source, node));
    let mut loading = Loading::of_code(source, &[node]);
    if bound.iter().any(|name| is_hook(name)) {
        loading.add_unknown();
    }
    loading.write_to(added);
    routes::add(builder, &key, found.routes);
}

/// A call whose result is dropped is there for what it does, and `+=` may alter its object.
fn add_calls_and_updates(effects: &mut Vec<Effect>, source: Source<'_>, statement: Node<'_>) {
    walk(statement, |Visit { node, kind, parent, .. }| {
        if kind == "call" && parent == "expression_statement" {
            effects.push(match source.start_of(node) {
                Some(callee) => {
                    Effect::Calls { callee: Reference::Local(callee.into()), or_module: true }
                }
                None => Effect::WholeModule,
            });
        }
        if kind == "augmented_assignment"
            && let Some(left) = node.child_by_field_name("left")
            && let Some(object) = source.start_of(left)
        {
            effects
                .push(Effect::Alters { object: Reference::Local(object.into()), or_module: true });
        }
        kind != "function_definition"
    });
}

/// What stands under `if __name__ == "__main__"` does not run when the module is imported.
pub(super) fn add_main<'a>(
    builder: &mut Builder,
    source: Source<'a>,
    node: Node<'a>,
    scope: &Scope<'a>,
) {
    let key = builder.unique_key("__main__".into());
    let fingerprint = scope.branch.clone().with(&[node]).finish();
    let added = builder.add(key, Role::Statement, fingerprint, lines(node));
    added.references = references_in(source, &[node]);
    added.effects.push(binding("__main__"));
    // Its `else` does run then.
    if node.child_by_field_name("alternative").is_some() {
        add(builder, source, node, scope);
    }
}

/// The names that `statement` lists, if it is a plain `__all__`.
pub(super) fn exported_names<'a>(source: Source<'a>, statement: Node<'a>) -> Option<Vec<&'a str>> {
    let assignment = statement.named_child(0).filter(|part| part.kind().ends_with("assignment"))?;
    let list = assignment.child_by_field_name("right")?;
    if source.field(assignment, "left") != "__all__" || !matches!(list.kind(), "list" | "tuple") {
        return None;
    }
    parts(list).into_iter().map(|item| source.leading_text(item)).collect()
}

/// Each name in `__all__` is a definition, so that a new one reaches no other.
pub(super) fn add_exports(
    builder: &mut Builder,
    names: &[&str],
    node: Node<'_>,
    scope: &Scope<'_>,
) {
    for name in names {
        let key = builder.unique_key(format!("__all__\t{}\texport", digested(name)));
        let binds = match binding(name) {
            Effect::Binds(name) => Effect::Binds(digested(&name).into()),
            other => other,
        };
        let added = builder.add(key, Role::Statement, scope.branch.finish(), lines(node));
        added.effects = vec![binds, binding("__all__")];
    }
}
