//! What a stretch of code mentions, binds and alters.

use std::mem;

use tree_sitter::Node;

use super::imports::{self, Imported, is_import};
use super::routes::{self, Route};
use super::source::{Source, first_name, last_name};
use crate::definition::{Reference, ShortText};
use crate::literal::{Prefix, digested, digested_names};
use crate::tree::{Visit, lines, parts, walk};

/// Methods that alter their object.
const ALTERING: [&str; 12] = [
    "add",
    "append",
    "clear",
    "connect",
    "discard",
    "extend",
    "insert",
    "pop",
    "register",
    "remove",
    "setdefault",
    "update",
];

/// References as they are written. [`Scan::finish`] tells those of local variables from the others.
pub(super) struct Scan<'a> {
    source: Source<'a>,
    references: Vec<Reference>,
    /// The dotted names that may stand in the strings of annotations.
    quoted: Vec<&'a str>,
    writes: Vec<String>,
    imports: Vec<Imported<'a>>,
    globals: Vec<&'a str>,
    /// `None` if a view counts like any other name.
    routes: Option<Vec<Route>>,
    /// The ids of the views that those have, and that the walk has yet to pass over.
    views: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) references: Vec<Reference>,
    pub(super) writes: Vec<Reference>,
    pub(super) routes: Vec<Route>,
}

/// What code mentions that has no local variables.
pub(super) fn references_in<'a>(source: Source<'a>, nodes: &[Node<'a>]) -> Vec<Reference> {
    Scan::of(source, nodes).finish(Vec::new()).references
}

impl<'a> Scan<'a> {
    pub(super) fn of(source: Source<'a>, nodes: &[Node<'a>]) -> Self {
        Self::new(source, nodes, None)
    }

    /// The same, but what a URL pattern's view mentions is set apart.
    pub(super) fn with_routes(source: Source<'a>, nodes: &[Node<'a>]) -> Self {
        Self::new(source, nodes, Some(Vec::new()))
    }

    fn new(source: Source<'a>, nodes: &[Node<'a>], routes: Option<Vec<Route>>) -> Self {
        let mut scan = Self {
            source,
            references: Vec::new(),
            quoted: Vec::new(),
            writes: Vec::new(),
            imports: Vec::new(),
            globals: Vec::new(),
            routes,
            views: Vec::new(),
        };
        for &node in nodes {
            walk(node, |visit| scan.visit(visit));
        }
        scan
    }

    pub(super) fn finish(mut self, mut locals: Vec<&str>) -> Found {
        locals.retain(|name| !self.globals.contains(name));
        locals.sort_unstable();
        let written = mem::take(&mut self.references);
        let mut found = Found { references: self.place_all(written, &locals), ..Found::default() };
        for Route { lines, references } in self.routes.take().unwrap_or_default() {
            found.routes.push(Route { lines, references: self.place_all(references, &locals) });
        }
        for dotted in &self.quoted {
            found.references.extend(self.place(dotted, &locals).into_iter().map(as_digests));
        }
        for imported in &self.imports {
            found.references.push(Reference::Import(imported.loaded.as_str().into()));
        }
        for dotted in self.writes.iter().map(String::as_str).chain(self.globals.iter().copied()) {
            found.writes.extend(self.place(dotted, &locals));
        }
        found
    }

    fn place_all(&self, mut written: Vec<Reference>, locals: &[&str]) -> Vec<Reference> {
        written.sort_unstable();
        written.dedup();
        let mut placed = Vec::new();
        for reference in written {
            match reference {
                Reference::Local(dotted) => placed.extend(self.place(&dotted, locals)),
                other => placed.push(other),
            }
        }
        placed
    }

    /// What `dotted` may stand for outside this code: what the code itself imports under that name,
    /// and a name of the file unless one of the sorted `locals` hides it.
    fn place(&self, dotted: &str, locals: &[&str]) -> Vec<Reference> {
        let name = first_name(dotted);
        let attributes = &dotted[name.len()..];
        let mut places = Vec::new();
        for imported in &self.imports {
            if imported.name == name {
                places.push(Reference::Absolute(format!("{}{attributes}", imported.target).into()));
            }
        }
        if locals.binary_search(&name).is_err() {
            places.push(Reference::Local(dotted.into()));
        }
        places
    }

    /// Says whether to go on to the nodes below.
    fn visit(&mut self, Visit { node, kind, parent, field, .. }: Visit<'a>) -> bool {
        let source = self.source;
        if self.views.pop_if(|view| *view == node.id()).is_some() {
            return false;
        }
        match kind {
            "identifier" if field == "attribute" => {
                self.references.push(Reference::Member(source.of(node).into()));
            }
            "identifier" if field == "name" => {}
            "identifier" | "attribute" if !(parent == "attribute" && field == "object") => {
                self.mention(node);
                // A module hands itself to whatever then reads its names, as with `ROOT_URLCONF`.
                if source.of(node) == "__name__"
                    && !matches!(parent, "comparison_operator" | "interpolation")
                {
                    self.references.push(Reference::OwnNames);
                }
            }
            "dotted_name" => self.references.push(Reference::Local(source.of(node).into())),
            "string_content" => self.string(source.of(node)),
            "type" => self.forward_references(node),
            "call" => return self.call(node),
            "assignment" | "delete_statement" => self.store(node.named_child(0)),
            "global_statement" => {
                self.globals.extend(parts(node).iter().map(|name| source.of(*name)))
            }
            _ if is_import(kind) => {
                self.imports.extend(imports::read(source, node));
                return false;
            }
            _ => {}
        }
        true
    }

    fn mention(&mut self, node: Node<'a>) {
        if let Some(dotted) = self.source.dotted(node) {
            self.references.push(Reference::Local(dotted.into()));
        }
    }

    /// A string such as `shop.cart:total` may name an object, as for `mock.patch`.
    fn string(&mut self, text: &str) {
        if text.contains(['.', ':']) && text.split(['.', ':']).all(is_identifier) {
            self.references
                .push(Reference::Absolute(digested_names(&text.replace(':', ".")).into()));
        }
    }

    fn forward_references(&mut self, annotation: Node<'a>) {
        walk(annotation, |Visit { node, kind, depth, .. }| {
            if kind == "string_content" {
                let names =
                    self.source.of(node).split(|c: char| !c.is_alphanumeric() && !"._".contains(c));
                self.quoted.extend(names);
            }
            kind != "type" || depth == 0
        });
    }

    fn store(&mut self, target: Option<Node<'a>>) {
        let Some(target) = target else { return };
        let targets = if is_pattern(target.kind()) { parts(target) } else { vec![target] };
        for target in targets {
            let outlives_the_code = match target.kind() {
                "subscript" => true,
                // `cls.name = …` alters whichever subclass is at hand, and not what they all share.
                "attribute" => !self.source.of(target).starts_with("cls."),
                _ => false,
            };
            if outlives_the_code {
                self.writes.extend(self.source.start_of(target));
            }
        }
    }

    /// Says whether to go on to the callee and the arguments.
    fn call(&mut self, call: Node<'a>) -> bool {
        let source = self.source;
        let Some(function) = call.child_by_field_name("function") else { return true };
        if let Some(routes) = &mut self.routes
            && let Some(view) = routes::view_in(source, call)
        {
            let references = Self::of(source, &[view]).references;
            routes.push(Route { lines: lines(call), references });
            self.views.push(view.id());
        }
        match last_name(source.of(function)) {
            // A logger reads nothing of the module that it is named after.
            "getLogger" | "get_logger" if source.field(call, "arguments") == "(__name__)" => {
                self.mention(function);
                return false;
            }
            "globals" | "eval" | "exec" if function.kind() == "identifier" => {
                self.references.push(Reference::OwnNames);
            }
            "import_module" | "__import__" | "importorskip" => self.computed_import(call),
            "usefixtures" | "getfixturevalue" => self.names_in_strings(call, Reference::Injected),
            "getattr" | "hasattr" => self.names_in_strings(call, Reference::Member),
            "setattr" | "delattr" => {
                self.names_in_strings(call, Reference::Member);
                if let Some(&object) = arguments(call).first() {
                    self.writes.extend(source.start_of(object));
                }
            }
            name if ALTERING.contains(&name) && function.kind() == "attribute" => {
                self.writes.extend(source.start_of(function));
            }
            _ => {}
        }
        true
    }

    fn computed_import(&mut self, call: Node<'a>) {
        let written = arguments(call).first().and_then(|name| self.source.leading_text(*name));
        let start = imports::absolute(self.source.path, written.unwrap_or_default());
        // With nothing to go by, the tracer says which module it was.
        if !start.is_empty() {
            self.references.push(Reference::ModulesFrom(Prefix::new(&start)));
        }
    }

    fn names_in_strings(&mut self, call: Node<'a>, reference: fn(ShortText) -> Reference) {
        for argument in arguments(call) {
            if let Some(name) = self.source.leading_text(argument) {
                self.references.push(reference(digested(name).into()));
            }
        }
    }
}

fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child_by_field_name("arguments").map(parts).unwrap_or_default()
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// For a reference that comes from a string.
fn as_digests(reference: Reference) -> Reference {
    match reference {
        Reference::Local(dotted) => Reference::Local(digested_names(&dotted).into()),
        Reference::Absolute(dotted) => Reference::Absolute(digested_names(&dotted).into()),
        other => other,
    }
}

fn is_pattern(kind: &str) -> bool {
    matches!(
        kind,
        "pattern_list"
            | "tuple_pattern"
            | "list_pattern"
            | "list_splat_pattern"
            | "expression_list"
    )
}

/// The names that `root` binds in the scope that it stands in.
pub(super) fn bound_names<'a>(source: Source<'a>, root: Node<'_>) -> Vec<&'a str> {
    let mut names = Vec::new();
    walk(root, |Visit { node, kind, parent, field, .. }| {
        let is_target = match parent {
            "assignment" | "augmented_assignment" | "for_statement" => field == "left",
            "named_expression" => field == "name",
            "as_pattern_target" | "delete_statement" => true,
            _ => is_pattern(parent) && parent != "expression_list",
        };
        match kind {
            "identifier" if is_target => names.push(source.of(node)),
            "function_definition" | "class_definition" => names.push(source.field(node, "name")),
            "type_alias_statement" => names.extend(source.field(node, "left").split('[').next()),
            "lambda" | "for_in_clause" | "string" => {}
            _ if is_import(kind) => {
                names.extend(imports::read(source, node).iter().map(|imported| imported.name));
            }
            _ => return true,
        }
        false
    });
    names
}
