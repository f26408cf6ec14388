//! A function is three definitions: its body, its header and its description.

use tree_sitter::Node;

use super::conventions::{binding, is_hook};
use super::decorators::Decorated;
use super::fingerprint::Fingerprint;
use super::loading::Loading;
use super::routes;
use super::scan::{Found, Scan, bound_names, references_in};
use super::scope::Scope;
use super::source::{Source, split_docstring};
use crate::builder::Builder;
use crate::definition::{Effect, Reference, Role, description_key, header_key};
use crate::tree::{Visit, lines, parts, walk};

/// Words by which code shows that it looks at descriptions.
const READING: [&str; 10] = [
    "co_argcount",
    "co_varnames",
    "__doc__",
    "doctest",
    "__annotations__",
    "getdoc",
    "get_type_hints",
    "get_annotations",
    "json_schema",
    "pydoc",
];

/// A function, taken apart.
pub(super) struct Function<'f, 'a> {
    source: Source<'a>,
    decorated: &'f Decorated<'a>,
    parameters: Parameters<'a>,
    block: Node<'a>,
    /// Without the docstring.
    statements: Vec<Node<'a>>,
    /// The annotations and the docstring.
    described: Vec<Node<'a>>,
}

#[derive(Default)]
struct Parameters<'a> {
    names: Vec<&'a str>,
    /// All but the annotations.
    shape: Vec<Node<'a>>,
    defaults: Vec<Node<'a>>,
    annotations: Vec<Node<'a>>,
}

impl<'f, 'a> Function<'f, 'a> {
    pub(super) fn of(source: Source<'a>, decorated: &'f Decorated<'a>) -> Self {
        let node = decorated.node;
        let parameters = Parameters::of(source, node);
        let block = node.child_by_field_name("body").unwrap_or(node);
        let (docstring, statements) = split_docstring(block);
        let mut described = parameters.annotations.clone();
        described.extend(docstring);
        Self { source, decorated, parameters, block, statements, described }
    }

    pub(super) fn add_definitions(&self, builder: &mut Builder, scope: &Scope<'a>) {
        let key = builder.unique_key(format!("{}{}", scope.prefix, self.decorated.name()));
        self.add_body(builder, &key, scope);
        self.add_header(builder, &key, scope);
        self.add_description(builder, &key, scope);
    }

    pub(super) fn body_fingerprint(&self) -> u64 {
        Fingerprint::new(self.source).with(&self.parameters.shape).with(&self.statements).finish()
    }

    fn add_body(&self, builder: &mut Builder, key: &str, scope: &Scope<'a>) {
        let mut locals = bound_names(self.source, self.block);
        locals.extend(&self.parameters.names);
        // What is written through `cls` outlives the call.
        locals.retain(|name| *name != "cls");
        let mut found = Scan::with_routes(self.source, &self.statements).finish(locals);
        found.references.extend(references_in(self.source, &self.parameters.defaults));
        if self.decorated.is_test() || self.decorated.is_fixture() {
            for &name in &self.parameters.names {
                found.references.push(Reference::Injected(name.into()));
            }
        }
        if scope.is_in_class() {
            tie_to_class(&mut found, scope.top_name(self.decorated.name()));
        }
        let first_statement = self.statements.first().copied().unwrap_or(self.block);
        let role = Role::Body {
            first_line: *lines(first_statement).start(),
            writes: found.writes,
            is_reader: self.reads_descriptions(),
        };
        let lines = self.decorated.lines.clone();
        builder.add(key.into(), role, self.body_fingerprint(), lines).references = found.references;
        routes::add(builder, key, found.routes);
    }

    fn reads_descriptions(&self) -> bool {
        let text = self.source.of(self.block);
        // A call with the wrong arguments never enters the function.
        let expects_wrong_arguments = self.decorated.is_test() && text.contains("TypeError");
        expects_wrong_arguments || READING.iter().any(|word| text.contains(word))
    }

    fn add_header(&self, builder: &mut Builder, key: &str, scope: &Scope<'a>) {
        let is_generator = yields(self.block);
        let is_plain = self.decorated.is_test() || self.decorated.is_plain();
        let mut fingerprint = scope.branch.clone();
        fingerprint.add_text(if is_generator { "generator" } else { "function" });
        // This is `async` or `def`.
        fingerprint.add_text(self.decorated.node.child(0).map_or("", |first| first.kind()));
        let mut header = self.decorated.decorators.clone();
        if !is_plain {
            header.extend(&self.described);
        }
        let defaults_only_bind =
            Loading::of_code(self.source, &self.parameters.defaults).only_binds();
        // A generator takes its arguments without being entered.
        if !is_plain || is_generator || !defaults_only_bind {
            header.extend(&self.parameters.defaults);
            fingerprint = fingerprint.with(&self.parameters.shape);
        }
        let fingerprint = fingerprint.with(&header).finish();
        let lines = self.decorated.lines.clone();
        let added = builder.add(header_key(key), Role::Header, fingerprint, lines);
        added.references = references_in(self.source, &header);
        added.effects = self.decorated.effects();
        let mut loading = self.decorated.loading();
        loading.add_code(self.source, &self.parameters.defaults);
        // The runner calls a hook for the whole session, in whichever folder it lies.
        if !scope.is_in_class() && is_hook(self.decorated.name()) {
            loading.add_unknown();
        }
        loading.write_to(added);
        added.effects.push(Effect::Reaches(key.into()));
        added.effects.push(self.binding_in(scope));
        if !scope.is_in_class() && self.decorated.is_autouse_fixture() {
            added.effects.push(Effect::WholeModule);
        }
    }

    fn binding_in(&self, scope: &Scope<'a>) -> Effect {
        let name = self.decorated.name();
        let is_private = scope.is_closed && name.starts_with('_') && !name.ends_with('_');
        let is_test_method = self.decorated.is_test() && scope.prefix.contains("Test");
        // Only code that names such a method can notice it, so the rest of its class does not.
        if is_private || is_test_method {
            return Effect::BindsMember(name.into());
        }
        binding(scope.top_name(name))
    }

    fn add_description(&self, builder: &mut Builder, key: &str, scope: &Scope<'a>) {
        let shape = Fingerprint::new(self.source).with(&self.parameters.shape);
        let fingerprint = shape.with(&self.described).finish();
        let lines = self.decorated.lines.clone();
        let added = builder.add(description_key(key), Role::Description, fingerprint, lines);
        added.references = references_in(self.source, &self.described);
        added.references.extend(references_in(self.source, &self.parameters.defaults));
        added.effects.push(binding(scope.top_name(self.decorated.name())));
    }
}

/// A method changes with its class, and alters that through `cls`.
fn tie_to_class(method: &mut Found, class: &str) {
    method.references.push(Reference::Local(class.into()));
    for write in &mut method.writes {
        if matches!(write, Reference::Local(dotted) if dotted.starts_with("cls.")) {
            *write = Reference::Local(class.into());
        }
    }
}

impl<'a> Parameters<'a> {
    fn of(source: Source<'a>, function: Node<'a>) -> Self {
        let mut found = Self::default();
        for parameter in function.child_by_field_name("parameters").map(parts).unwrap_or_default() {
            let name = match parameter.named_child(0) {
                Some(name) if parameter.kind().ends_with("_parameter") => name,
                _ => parameter,
            };
            found.names.push(source.of(name).trim_start_matches('*'));
            found.shape.push(name);
            if let Some(default) = parameter.child_by_field_name("value") {
                found.shape.push(default);
                found.defaults.push(default);
            }
            found.annotations.extend(parameter.child_by_field_name("type"));
        }
        found.annotations.extend(function.child_by_field_name("return_type"));
        found.annotations.extend(function.child_by_field_name("type_parameters"));
        found
    }
}

fn yields(block: Node<'_>) -> bool {
    let mut found = false;
    walk(block, |Visit { kind, .. }| {
        found |= kind == "yield";
        !found && !matches!(kind, "function_definition" | "lambda" | "string")
    });
    found
}
