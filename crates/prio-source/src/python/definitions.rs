//! Splits a module into definitions, down through its conditions and classes.

use foldhash::HashSet;
use tree_sitter::Node;

use super::conventions::binding;
use super::decorators::Decorated;
use super::fingerprint::Fingerprint;
use super::functions::Function;
use super::imports::{self, Imported, is_import};
use super::listing::DefinedFunctions;
use super::loading::{self, Loading};
use super::scan::{bound_names, references_in};
use super::scope::Scope;
use super::source::{OPENERS, Source, first_name, is_docstring, split_docstring};
use super::{frameworks, inert, statements};
use crate::builder::Builder;
use crate::definition::{Effect, Reference, Role, ShortText, description_key, header_key};
use crate::literal::{Name, without_literals};
use crate::tree::{lines, parts};

/// Words by which a class shows that it may call a method without naming it.
const REFLECTING: [&str; 5] = ["getattr", "dir(", "getmembers", "vars(", "__dict__"];

struct Reader<'b, 'a> {
    builder: &'b mut Builder,
    source: Source<'a>,
    functions: DefinedFunctions,
    /// What each import binds, by the place of its definition.
    imports: Vec<(usize, Imported<'a>)>,
}

pub(super) fn add_all<'a>(
    builder: &mut Builder,
    source: Source<'a>,
    root: Node<'a>,
) -> DefinedFunctions {
    let mut reader =
        Reader { builder, source, functions: DefinedFunctions::default(), imports: Vec::new() };
    let (docstring, statements) = split_docstring(root);
    if let Some(docstring) = docstring {
        reader.add_module_docstring(docstring);
    }
    let scope = Scope::top(source);
    for statement in statements {
        reader.add_statement(statement, &scope);
    }
    reader.mark_imports_for_effect();
    reader.functions
}

impl<'a> Reader<'_, 'a> {
    fn add_module_docstring(&mut self, docstring: Node<'a>) {
        let is_read = self.source.text.contains("__doc__");
        let role = if is_read { Role::Statement } else { Role::Description };
        let fingerprint = Fingerprint::new(self.source).with(&[docstring]).finish();
        let added = self.builder.add("__doc__".into(), role, fingerprint, lines(docstring));
        added.effects.push(Effect::Binds("__doc__".into()));
    }

    fn add_statement(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        if does_nothing(node) || self.add_if_function_or_class(node, scope) {
            return;
        }
        let source = self.source;
        match node.kind() {
            kind if is_import(kind) => self.add_import(node, scope),
            "if_statement" if source.field(node, "condition").contains("__main__") => {
                statements::add_main(self.builder, source, node, scope);
            }
            "if_statement" | "try_statement" if scope.has_room() => self.add_branches(node, scope),
            _ => match statements::exported_names(source, node) {
                Some(names) => statements::add_exports(self.builder, &names, node, scope),
                None => statements::add(self.builder, source, node, scope),
            },
        }
    }

    /// Says whether `node` was one.
    fn add_if_function_or_class(&mut self, node: Node<'a>, scope: &Scope<'a>) -> bool {
        let decorated = Decorated::of(self.source, node);
        match decorated.node.kind() {
            "function_definition" => {
                let first = self.builder.definitions().len();
                Function::of(self.source, &decorated).add_definitions(self.builder, scope);
                self.functions.insert(decorated.node.id(), first..self.builder.definitions().len());
            }
            "class_definition" if scope.has_room() => self.add_class(&decorated, scope),
            _ => return false,
        }
        true
    }

    /// The statements under `if` and `try` are definitions of their own. A condition reaches them.
    fn add_branches(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        let never_runs = scope.never_runs;
        let mut scope = scope.deeper();
        let first = self.builder.definitions().len();
        let mut conditions = Vec::new();
        let later_clauses = parts(node).into_iter().filter(|part| is_clause(*part));
        for clause in [node].into_iter().chain(later_clauses) {
            scope.branch.add_text(clause.kind());
            scope.never_runs = never_runs || is_for_type_checkers(self.source, clause);
            for part in parts(clause) {
                if part.kind() == "block" {
                    for statement in parts(part) {
                        self.add_statement(statement, &scope);
                    }
                } else if !is_clause(part) {
                    scope.branch.add(part);
                    conditions.push(part);
                }
            }
        }
        let mut reached = Vec::new();
        for definition in &self.builder.definitions()[first..] {
            if !definition.is_body() {
                reached.push(Effect::Reaches(definition.key.clone()));
            }
        }
        // Each reaches them through the one before, or a long chain of `elif` would take quadratic room.
        for condition in conditions {
            if let Some(key) = self.add_condition(condition, &reached) {
                reached = vec![Effect::Reaches(key)];
            }
        }
    }

    /// Gives its key, if it mentions anything.
    fn add_condition(&mut self, condition: Node<'a>, reached: &[Effect]) -> Option<ShortText> {
        let first_line = self.source.of(condition).lines().next().unwrap_or_default();
        let name = without_literals(first_line, &OPENERS);
        let key = self.builder.unique_key(format!("{name}\tcondition"));
        let references = references_in(self.source, &[condition]);
        if references.is_empty() {
            return None;
        }
        // An edit to it shows in the fingerprints of the statements under it.
        let constant = Fingerprint::new(self.source).finish();
        let added = self.builder.add(key, Role::Statement, constant, lines(condition));
        added.references = references;
        added.effects = reached.to_vec();
        added.effects.extend(bound_names(self.source, condition).into_iter().map(binding));
        Loading::of_code(self.source, &[condition]).write_to(added);
        Some(added.key.clone())
    }

    fn add_import(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        for imported in imports::read(self.source, node) {
            let Imported { name, target, loaded } = &imported;
            let place = self.builder.definitions().len();
            let key = self.builder.unique_key(format!("{name}\timport {loaded}"));
            let mut fingerprint = scope.branch.clone();
            fingerprint.add_text(target);
            let added = self.builder.add(key, Role::Import, fingerprint.finish(), lines(node));
            added.references.push(Reference::Absolute(target.into()));
            added.effects.push(binding(name));
            if scope.never_runs {
                continue;
            }
            if !inert::is_module(first_name(loaded)) {
                let is_inert_if_known = frameworks::is_inert_module(loaded);
                let module = Reference::Absolute(loaded.into());
                added.effects.push(Effect::Imports { module, is_inert_if_known });
            }
            self.builder.add_import(Reference::Import(loaded.into()));
            self.imports.push((place, imported));
        }
    }

    /// A module that is imported and never mentioned is there for what importing it does.
    fn mark_imports_for_effect(&mut self) {
        let mut mentioned = HashSet::default();
        for definition in self.builder.definitions() {
            for reference in &definition.references {
                if let Reference::Local(dotted) = reference {
                    mentioned.insert(Name::new(first_name(dotted)).digest());
                }
            }
        }
        for (place, imported) in self.imports.drain(..) {
            if !mentioned.contains(&Name::new(imported.name).digest()) {
                let loads = Effect::Loads(Reference::Absolute(imported.loaded.into()));
                self.builder.definition_mut(place).effects.push(loads);
            }
        }
    }

    /// A class's header holds its attributes too, in their order.
    fn add_class(&mut self, class: &Decorated<'a>, scope: &Scope<'a>) {
        let source = self.source;
        let name = format!("{}{}", scope.prefix, class.name());
        let key = self.builder.unique_key(name.clone());
        let mut within = scope.deeper();
        within.prefix = format!("{name}.");
        within.is_closed = is_closed(source, class);

        let block = class.node.child_by_field_name("body");
        let (docstring, members) = block.map(split_docstring).unwrap_or_default();
        let mut header = Vec::new();
        for member in members {
            if !does_nothing(member) && !self.add_if_function_or_class(member, &within) {
                self.add_attributes(member, &name);
                header.push(member);
            }
        }
        header.extend(class.node.child_by_field_name("superclasses"));
        header.extend(class.node.child_by_field_name("type_parameters"));
        let mut loading = class.loading();
        loading.add_code(source, &header);
        header.extend(&class.decorators);
        // A decorator or a metaclass may read the docstring.
        let has_metaclass = source.field(class.node, "superclasses").contains("metaclass");
        if has_metaclass || !class.decorators.is_empty() {
            header.extend(docstring);
        }

        let binds = binding(scope.top_name(class.name()));
        let fingerprint = scope.branch.clone().with(&header).finish();
        let added =
            self.builder.add(header_key(&key), Role::Header, fingerprint, class.lines.clone());
        added.references = references_in(source, &header);
        added.effects = class.effects();
        loading.within_a_class().write_to(added);
        added.effects.append(&mut loading::inheritance(source, class.node));
        added.effects.push(binds.clone());

        let fingerprint = Fingerprint::new(source).with(docstring.as_slice()).finish();
        let lines = class.lines.clone();
        let added = self.builder.add(description_key(&key), Role::Description, fingerprint, lines);
        added.effects.push(binds);
    }

    fn add_attributes(&mut self, statement: Node<'a>, class: &str) {
        let mut fingerprint = Fingerprint::new(self.source).with(&[statement]);
        fingerprint.add_text(class);
        for name in bound_names(self.source, statement) {
            self.builder.add_attribute(name, fingerprint.finish());
        }
    }
}

/// Whether only code that names a private method of the class can call it.
fn is_closed(source: Source<'_>, class: &Decorated<'_>) -> bool {
    let text = source.of(class.node);
    class.decorators.is_empty()
        && class.node.child_by_field_name("superclasses").is_none()
        && !REFLECTING.iter().any(|word| text.contains(word))
}

fn is_for_type_checkers(source: Source<'_>, clause: Node<'_>) -> bool {
    let condition = source.field(clause, "condition");
    // To spare the import, some modules set the name themselves.
    condition == "TYPE_CHECKING" && source.text.contains("\nTYPE_CHECKING = False\n")
        || source.resolves_to(condition, |name| name == "typing.TYPE_CHECKING")
}

fn is_clause(node: Node<'_>) -> bool {
    node.kind().ends_with("_clause")
}

fn does_nothing(statement: Node<'_>) -> bool {
    statement.kind() == "pass_statement" || is_docstring(statement)
}
