//! A function is three definitions: its body, its header and its description.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::definitions::{Reader, Scope, binding, split_docstring};
use super::fingerprint::Fingerprint;
use super::scan::{Found, Scan, bound_names};
use super::{Source, last_name};
use crate::module::{Effect, Reference, Role, description_key, header_key};
use crate::syntax::{Visit, lines, parts, walk};

/// Decorators that read neither parameters, annotations nor the docstring, and register nothing.
const PLAIN: [&str; 20] = [
    "abstractmethod",
    "asynccontextmanager",
    "cache",
    "cached_property",
    "classmethod",
    "contextmanager",
    "deleter",
    "final",
    "fixture",
    "getter",
    "lru_cache",
    "overload",
    "override",
    "patch",
    "property",
    "setter",
    "skipIf",
    "skipUnless",
    "staticmethod",
    "wraps",
];
/// Words in the name of another library's decorator that hands the function to that library.
const REGISTERING: [&str; 6] = ["connect", "hook", "listen", "receiver", "register", "subscribe"];
/// Words by which code shows that it looks at descriptions.
const READING: [&str; 8] = [
    "__doc__",
    "doctest",
    "__annotations__",
    "getdoc",
    "get_type_hints",
    "get_annotations",
    "json_schema",
    "pydoc",
];

#[derive(Default)]
struct Parameters<'a> {
    names: Vec<&'a str>,
    /// All but the annotations.
    shape: Vec<Node<'a>>,
    defaults: Vec<Node<'a>>,
    annotations: Vec<Node<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn function(
        &mut self,
        node: Node<'a>,
        decorators: &[Node<'a>],
        span: RangeInclusive<u32>,
        scope: &Scope<'a>,
    ) {
        let (source, name) = (self.source, self.source.field(node, "name"));
        let key = self.keys.next(format!("{}{name}", scope.prefix));
        let parameters = Parameters::of(source, node);
        let body = node.child_by_field_name("body").unwrap_or(node);
        let (docstring, statements) = split_docstring(body);
        let decorated_with = |word: &str| decorators.iter().any(|it| source.of(*it).contains(word));
        let is_fixture = decorators.iter().any(|it| last_name(&callee(source, *it)) == "fixture");
        let is_test = name.starts_with("test") && !is_fixture;
        let is_generator = yields(body);
        let defaults = Scan::of(source, parameters.defaults.iter().copied()).finish(Vec::new());

        let mut locals = bound_names(source, body);
        locals.extend(&parameters.names);
        locals.retain(|name| *name != "cls");
        let mut found = Scan::of(source, statements.iter().copied()).finish(locals);
        found.references.extend(defaults.references.iter().cloned());
        if is_test || is_fixture {
            let fixtures =
                parameters.names.iter().map(|name| Reference::Injected(name.to_string()));
            found.references.extend(fixtures);
        }
        if !scope.prefix.is_empty() {
            found.belongs_to(scope.top_name(name));
        }
        let text = source.of(body);
        // A call with the wrong arguments never enters the function.
        let is_reader =
            READING.iter().any(|word| text.contains(word)) || is_test && text.contains("TypeError");
        let first_line = *lines(statements.first().copied().unwrap_or(body)).start();
        let role = Role::Body { first_line, writes: found.writes, is_reader };
        let shape = Fingerprint::new(source).with(parameters.shape.iter().copied());
        self.add(key.clone(), role, &shape.clone().with(statements), span.clone()).references =
            found.references;

        let described: Vec<Node<'a>> =
            parameters.annotations.into_iter().chain(docstring).collect();
        let mut header = decorators.to_vec();
        let mut fingerprint = scope.branch.clone();
        fingerprint.add_text(if is_generator { "generator" } else { "function" });
        fingerprint.add_text(node.child(0).map_or("", |first| first.kind()));
        let is_plain = is_test || decorators.iter().all(|it| is_plain(&callee(source, *it)));
        if !is_plain {
            header.extend(&described);
        }
        if !is_plain || is_generator {
            header.extend(&parameters.defaults);
            fingerprint = fingerprint.with(parameters.shape);
        }
        let binds = binding(scope.top_name(name));
        let mut effects = self.decorating(decorators);
        effects.push(Effect::Reaches(key.clone()));
        let is_private = scope.is_closed && name.starts_with('_') && !name.ends_with('_');
        // Only code that names such a method can notice it, so the rest of its class does not.
        match is_private || is_test && scope.prefix.contains("Test") {
            true => effects.push(Effect::BindsMember(name.into())),
            false => effects.push(binds.clone()),
        }
        if is_fixture && decorated_with("autouse") && scope.prefix.is_empty() {
            effects.push(Effect::WholeModule);
        }
        let fingerprint = fingerprint.with(header.iter().copied());
        let references = Scan::of(source, header).finish(Vec::new()).references;
        let added = self.add(header_key(&key), Role::Header, &fingerprint, span.clone());
        (added.references, added.effects) = (references, effects);

        let fingerprint = shape.with(described.iter().copied());
        let mut references = Scan::of(source, described).finish(Vec::new()).references;
        references.extend(defaults.references);
        let added = self.add(description_key(&key), Role::Description, &fingerprint, span);
        (added.references, added.effects) = (references, vec![binds]);
    }

    /// What `decorators` may do beyond what they decorate.
    pub(super) fn decorating(&self, decorators: &[Node<'a>]) -> Vec<Effect> {
        let callees = decorators.iter().map(|decorator| callee(self.source, *decorator));
        let calls = |callee: String| {
            let or_module = REGISTERING.iter().any(|word| last_name(&callee).contains(word));
            Effect::Calls { callee: Reference::Local(callee), or_module }
        };
        callees.filter(|callee| !is_plain(callee)).map(calls).collect()
    }
}

impl Found {
    /// A method changes with its class, and alters that through `cls`.
    fn belongs_to(&mut self, class: &str) {
        self.references.push(Reference::Local(class.into()));
        for write in &mut self.writes {
            if matches!(write, Reference::Local(dotted) if dotted.starts_with("cls.")) {
                *write = Reference::Local(class.into());
            }
        }
    }
}

impl<'a> Parameters<'a> {
    fn of(source: Source<'a>, function: Node<'a>) -> Self {
        let mut found = Self::default();
        for parameter in function.child_by_field_name("parameters").map(parts).unwrap_or_default() {
            let has_parts = parameter.kind().ends_with("_parameter");
            let name = parameter.named_child(0).filter(|_| has_parts).unwrap_or(parameter);
            let default = parameter.child_by_field_name("value");
            found.names.push(source.of(name).trim_start_matches('*'));
            found.shape.extend([name].into_iter().chain(default));
            found.defaults.extend(default);
            found.annotations.extend(parameter.child_by_field_name("type"));
        }
        let others = ["return_type", "type_parameters"].map(|it| function.child_by_field_name(it));
        found.annotations.extend(others.into_iter().flatten());
        found
    }
}

fn callee(source: Source<'_>, decorator: Node<'_>) -> String {
    source.start_of(decorator).unwrap_or_default()
}

fn is_plain(callee: &str) -> bool {
    PLAIN.contains(&last_name(callee)) || callee.contains("mark.")
}

fn yields(body: Node<'_>) -> bool {
    let mut found = false;
    walk(body, |Visit { kind, .. }| {
        found |= kind == "yield";
        !found && !matches!(kind, "function_definition" | "lambda" | "string")
    });
    found
}
