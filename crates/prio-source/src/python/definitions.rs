//! Splits a module into definitions: its imports, statements and classes. Functions have a file of
//! their own.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use tree_sitter::Node;

use super::fingerprint::Fingerprint;
use super::imports::{self, Imported, STAR, is_import};
use super::scan::{Scan, bound_names, leading_text};
use super::{OPENERS, Source, first_name};
use crate::literal::{Name, digested, without_literals};
use crate::module::{
    Definition, Effect, Keys, Module, Reference, Role, description_key, header_key, name_in,
};
use crate::outline::is_docstring;
use crate::syntax::{Visit, lines, parts, walk};

/// Python refuses code that is indented more deeply.
const MAX_DEPTH: usize = 100;
/// Names that are looked up in a module, though nothing mentions them.
const LOOKED_UP: [&str; 14] = [
    "__getattr__",
    "__path__",
    "__test__",
    "collect_ignore",
    "collect_ignore_glob",
    "load_tests",
    "pytestmark",
    "setUpModule",
    "setup",
    "setup_function",
    "setup_module",
    "tearDownModule",
    "teardown_function",
    "teardown_module",
];

pub(super) struct Reader<'a> {
    pub(super) source: Source<'a>,
    pub(super) module: Module,
    pub(super) keys: Keys,
}

/// What lies around a statement.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    /// The classes, such as `Outer.Inner.`.
    pub(super) prefix: String,
    /// The branches of `if` and `try`, so that a statement changes when it moves to another.
    pub(super) branch: Fingerprint<'a>,
    /// Whether the class is one whose private methods are called only by code that names them.
    pub(super) is_closed: bool,
    depth: usize,
}

impl Scope<'_> {
    /// The name at the top of the module by which `name` is reached.
    pub(super) fn top_name<'s>(&'s self, name: &'s str) -> &'s str {
        if self.prefix.is_empty() { name } else { first_name(&self.prefix) }
    }
}

pub(super) fn read<'a>(source: Source<'a>, root: Node<'a>) -> Module {
    let mut reader = Reader { source, module: Module::default(), keys: Keys::default() };
    let scope = Scope {
        prefix: String::new(),
        branch: Fingerprint::new(source),
        is_closed: false,
        depth: 0,
    };
    let (docstring, statements) = split_docstring(root);
    if let Some(docstring) = docstring {
        let role =
            if source.text.contains("__doc__") { Role::Statement } else { Role::Description };
        let fingerprint = scope.branch.clone().with([docstring]);
        let added = reader.add("__doc__".into(), role, &fingerprint, lines(docstring));
        added.effects.push(Effect::Binds("__doc__".into()));
    }
    statements.into_iter().for_each(|statement| reader.top_statement(statement, &scope));
    reader.mark_imports_for_effect();
    reader.module
}

/// The docstring of a module or a block, and its other statements.
pub(super) fn split_docstring(block: Node<'_>) -> (Option<Node<'_>>, Vec<Node<'_>>) {
    let mut statements = parts(block);
    let has_one = statements.first().is_some_and(|first| is_docstring(*first));
    (has_one.then(|| statements.remove(0)), statements)
}

/// What binding `name` at the top of a module reaches.
pub(super) fn binding(name: &str) -> Effect {
    match LOOKED_UP.contains(&name) || name.starts_with("pytest_") || name == STAR {
        true => Effect::WholeModule,
        false => Effect::Binds(name.into()),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn add(
        &mut self,
        key: String,
        role: Role,
        fingerprint: &Fingerprint<'_>,
        lines: RangeInclusive<u32>,
    ) -> &mut Definition {
        self.module.add(key, role, fingerprint.finish(), lines)
    }

    fn top_statement(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        match node.kind() {
            _ if self.definition(node, scope) => {}
            kind if is_import(kind) => self.import(node, scope),
            "if_statement" if self.source.field(node, "condition").contains("__main__") => {
                let references = Scan::of(self.source, [node]).finish(Vec::new()).references;
                let (key, fingerprint) = (self.keys.next("__main__".into()), scope.branch.clone());
                let added = self.add(key, Role::Statement, &fingerprint.with([node]), lines(node));
                (added.references, added.effects) = (references, vec![binding("__main__")]);
                if node.child_by_field_name("alternative").is_some() {
                    self.statement(node, scope);
                }
            }
            "if_statement" | "try_statement" if scope.depth < MAX_DEPTH => {
                self.branches(node, scope)
            }
            "pass_statement" => {}
            _ if is_docstring(node) || self.exports(node, scope) => {}
            _ => self.statement(node, scope),
        }
    }

    /// Adds `node` if it is a function or a class.
    fn definition(&mut self, node: Node<'a>, scope: &Scope<'a>) -> bool {
        let inner = node.child_by_field_name("definition").unwrap_or(node);
        let decorators = || {
            let decorators = parts(node).into_iter().filter(|part| part.kind() == "decorator");
            decorators.filter_map(|decorator| decorator.named_child(0)).collect::<Vec<_>>()
        };
        match inner.kind() {
            "function_definition" => self.function(inner, &decorators(), lines(node), scope),
            "class_definition" if scope.depth < MAX_DEPTH => {
                self.class(inner, &decorators(), lines(node), scope);
            }
            _ => return false,
        }
        true
    }

    /// The statements under `if` and `try` are definitions of their own. A condition reaches them.
    fn branches(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        let clauses = parts(node).into_iter().filter(|part| part.kind().ends_with("_clause"));
        let mut scope = Scope { depth: scope.depth + 1, ..scope.clone() };
        let (first, mut conditions) = (self.module.definitions.len(), Vec::new());
        for clause in [node].into_iter().chain(clauses) {
            scope.branch.add_text(clause.kind());
            for part in parts(clause).into_iter().filter(|part| !part.kind().ends_with("_clause")) {
                if part.kind() == "block" {
                    parts(part).into_iter().for_each(|inner| self.top_statement(inner, &scope));
                } else {
                    scope.branch.add(part);
                    conditions.push(part);
                }
            }
        }
        let within = self.module.definitions[first..].iter().filter(|it| !it.is_body());
        let reached: Vec<Effect> = within.map(|it| Effect::Reaches(it.key.clone())).collect();
        for condition in conditions {
            let text = self.source.of(condition).lines().next().unwrap_or_default();
            let key = self.keys.next(format!("{}\tcondition", without_literals(text, &OPENERS)));
            let references = Scan::of(self.source, [condition]).finish(Vec::new()).references;
            let bound = bound_names(self.source, condition).into_iter().map(binding);
            let effects = reached.iter().cloned().chain(bound).collect();
            // An edit to it shows in the fingerprints of the statements under it.
            if !references.is_empty() {
                let constant = Fingerprint::new(self.source);
                let added = self.add(key, Role::Statement, &constant, lines(condition));
                (added.references, added.effects) = (references, effects);
            }
        }
    }

    fn import(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        for Imported { name, target, loaded } in imports::read(self.source, node) {
            let key = self.keys.next(format!("{name}\timport {loaded}"));
            let mut fingerprint = scope.branch.clone();
            fingerprint.add_text(&target);
            let added = self.add(key, Role::Import, &fingerprint, lines(node));
            added.references.push(Reference::Absolute(target));
            added.effects.push(binding(name));
            self.module.imports.push(Reference::Import(loaded));
        }
    }

    /// A module that is imported and never mentioned is there for what importing it does.
    fn mark_imports_for_effect(&mut self) {
        let references = self.module.definitions.iter().flat_map(|it| &it.references);
        let mentioned = references.filter_map(|reference| match reference {
            Reference::Local(dotted) => Some(Name::new(first_name(dotted)).digest()),
            _ => None,
        });
        let mentioned: HashSet<u64> = mentioned.collect();
        let imports = self.module.definitions.iter_mut().filter(|it| it.role == Role::Import);
        for (import, loaded) in imports.zip(&self.module.imports) {
            if let (false, Reference::Import(name)) =
                (mentioned.contains(&Name::new(name_in(&import.key)).digest()), loaded)
            {
                import.effects.push(Effect::Loads(Reference::Absolute(name.clone())));
            }
        }
    }

    /// Adds each name in a plain `__all__` as a definition, so that a new one reaches no other.
    fn exports(&mut self, node: Node<'a>, scope: &Scope<'a>) -> bool {
        let assignment =
            node.named_child(0).filter(|it| self.source.field(*it, "left") == "__all__");
        let list = assignment.and_then(|assignment| assignment.child_by_field_name("right"));
        let list = list.filter(|list| matches!(list.kind(), "list" | "tuple")).map(parts);
        let names = list.and_then(|list| {
            list.into_iter().map(|it| leading_text(self.source, it)).collect::<Option<Vec<_>>>()
        });
        for name in names.iter().flatten() {
            let key = self.keys.next(format!("__all__\t{}\texport", digested(name)));
            let binds = match binding(name) {
                Effect::Binds(name) => Effect::Binds(digested(&name)),
                other => other,
            };
            let added = self.add(key, Role::Statement, &scope.branch, lines(node));
            added.effects = vec![binds, binding("__all__")];
        }
        names.is_some()
    }

    fn statement(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        let source = self.source;
        let (bound, found) =
            (bound_names(source, node), Scan::of(source, [node]).finish(Vec::new()));
        let mut effects: Vec<Effect> = bound.iter().copied().map(binding).collect();
        let or_module = bound.is_empty() || node.kind() != "expression_statement";
        effects.extend(found.writes.into_iter().map(|object| Effect::Alters { object, or_module }));
        walk(node, |Visit { node, kind, parent, .. }| {
            if kind == "call" && parent == "expression_statement" {
                let callee = source.start_of(node).map(Reference::Local);
                effects.push(callee.map_or(Effect::WholeModule, |callee| Effect::Calls {
                    callee,
                    or_module: true,
                }));
            }
            if kind == "augmented_assignment" {
                let target = node.child_by_field_name("left").and_then(|it| source.start_of(it));
                let alters = |it| Effect::Alters { object: Reference::Local(it), or_module: true };
                effects.extend(target.map(alters));
            }
            kind != "function_definition"
        });
        if effects.is_empty() {
            effects.push(Effect::WholeModule);
        }
        let start = source.of(node).split(['(', '[', '=', '\n']).next().unwrap_or_default();
        let name = without_literals(bound.first().unwrap_or(&start.trim()), &OPENERS);
        let key = self.keys.next(format!("{name}\tstatement"));
        let added = self.add(key, Role::Statement, &scope.branch.clone().with([node]), lines(node));
        (added.references, added.effects) = (found.references, effects);
    }

    /// A class's header holds its attributes too, in their order.
    fn class(
        &mut self,
        node: Node<'a>,
        decorators: &[Node<'a>],
        lines: RangeInclusive<u32>,
        scope: &Scope<'a>,
    ) {
        let (source, name) = (self.source, self.source.field(node, "name"));
        let key = self.keys.next(format!("{}{name}", scope.prefix));
        let prefix = format!("{}{name}.", scope.prefix);
        let is_closed = decorators.is_empty()
            && node.child_by_field_name("superclasses").is_none()
            && !["getattr", "dir(", "getmembers", "vars(", "__dict__"]
                .iter()
                .any(|it| source.of(node).contains(it));
        let within = Scope { prefix, is_closed, depth: scope.depth + 1, ..scope.clone() };
        let body = node.child_by_field_name("body");
        let (docstring, mut header) = body.map(split_docstring).unwrap_or_default();
        header.retain(|it| !(self.definition(*it, &within) || is_docstring(*it)));
        header.retain(|statement| statement.kind() != "pass_statement");
        header.extend(
            ["superclasses", "type_parameters"]
                .map(|it| node.child_by_field_name(it))
                .into_iter()
                .flatten(),
        );
        header.extend(decorators);
        if !decorators.is_empty() || source.field(node, "superclasses").contains("metaclass") {
            header.extend(docstring);
        }

        let binds = binding(scope.top_name(name));
        let mut effects = self.decorating(decorators);
        effects.push(binds.clone());
        let fingerprint = scope.branch.clone().with(header.iter().copied());
        let references = Scan::of(source, header).finish(Vec::new()).references;
        let added = self.add(header_key(&key), Role::Header, &fingerprint, lines.clone());
        (added.references, added.effects) = (references, effects);

        let fingerprint = Fingerprint::new(source).with(docstring);
        self.add(description_key(&key), Role::Description, &fingerprint, lines).effects.push(binds);
    }
}
