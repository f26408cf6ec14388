//! What a stretch of code mentions, binds and alters.

use tree_sitter::Node;

use super::imports::{self, Imported, is_import};
use super::{Source, first_name, last_name};
use crate::literal::{Prefix, digested, digested_names};
use crate::module::Reference;
use crate::syntax::{Visit, parts, walk};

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
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) references: Vec<Reference>,
    pub(super) writes: Vec<Reference>,
}

impl<'a> Scan<'a> {
    pub(super) fn of(source: Source<'a>, nodes: impl IntoIterator<Item = Node<'a>>) -> Self {
        let mut scan = Self {
            source,
            references: Vec::new(),
            quoted: Vec::new(),
            writes: Vec::new(),
            imports: Vec::new(),
            globals: Vec::new(),
        };
        nodes.into_iter().for_each(|node| walk(node, |visit| scan.visit(visit)));
        scan
    }

    pub(super) fn finish(mut self, mut locals: Vec<&str>) -> Found {
        locals.retain(|name| !self.globals.contains(name));
        locals.sort_unstable();
        let placed = |dotted: &str| -> Vec<Reference> {
            let name = first_name(dotted);
            let imports = self.imports.iter().filter(|it| it.name == name);
            let absolute = |it: &Imported| format!("{}{}", it.target, &dotted[name.len()..]);
            let local = locals.binary_search(&name).is_err().then(|| dotted.to_string());
            imports
                .map(absolute)
                .map(Reference::Absolute)
                .chain(local.map(Reference::Local))
                .collect()
        };
        self.references.sort_unstable();
        self.references.dedup();
        let mut found = Found::default();
        for reference in self.references {
            match reference {
                Reference::Local(dotted) => found.references.extend(placed(&dotted)),
                other => found.references.push(other),
            }
        }
        for reference in self.quoted.iter().flat_map(|dotted| placed(dotted)) {
            found.references.push(match reference {
                Reference::Local(dotted) => Reference::Local(digested_names(&dotted)),
                Reference::Absolute(dotted) => Reference::Absolute(digested_names(&dotted)),
                other => other,
            });
        }
        found.references.extend(self.imports.iter().map(|it| Reference::Import(it.loaded.clone())));
        let written = self.writes.iter().map(String::as_str).chain(self.globals.iter().copied());
        found.writes = written.flat_map(placed).collect();
        found
    }

    fn visit(&mut self, Visit { node, kind, parent, field, .. }: Visit<'a>) -> bool {
        let source = self.source;
        match kind {
            "identifier" if field == "attribute" => {
                self.references.push(Reference::Member(source.of(node).into()));
            }
            "identifier" if field == "name" => {}
            "identifier" | "attribute" if !(parent == "attribute" && field == "object") => {
                self.references.extend(source.dotted(node).map(Reference::Local));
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
            "global_statement" => self.globals.extend(parts(node).iter().map(|it| source.of(*it))),
            _ if is_import(kind) => {
                self.imports.extend(imports::read(source, node));
                return false;
            }
            _ => {}
        }
        true
    }

    fn string(&mut self, text: &str) {
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        if text.contains(['.', ':']) && text.split(['.', ':']).all(is_name) {
            self.references.push(Reference::Absolute(digested_names(&text.replace(':', "."))));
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
        let places =
            targets.into_iter().filter(|it| matches!(it.kind(), "attribute" | "subscript"));
        let source = self.source;
        // `cls.name = …` alters whichever subclass is at hand, and not what they all share.
        let places =
            places.filter(|it| it.kind() == "subscript" || !source.of(*it).starts_with("cls."));
        self.writes.extend(places.filter_map(|place| source.start_of(place)));
    }

    fn call(&mut self, call: Node<'a>) -> bool {
        let source = self.source;
        let Some(function) = call.child_by_field_name("function") else { return true };
        let arguments = || call.child_by_field_name("arguments").map(parts).unwrap_or_default();
        let strings = || arguments().into_iter().filter_map(|it| leading_text(source, it));
        match last_name(source.of(function)) {
            "getLogger" | "get_logger" if source.field(call, "arguments") == "(__name__)" => {
                self.references.extend(source.dotted(function).map(Reference::Local));
                return false;
            }
            "globals" | "eval" | "exec" if function.kind() == "identifier" => {
                self.references.push(Reference::OwnNames);
            }
            "import_module" | "__import__" | "importorskip" => {
                let start = arguments().first().and_then(|name| leading_text(source, *name));
                let start = imports::absolute(source.path, start.unwrap_or_default());
                // With nothing to go by, the tracer says which module it was.
                if !start.is_empty() {
                    self.references.push(Reference::ModulesFrom(Prefix::new(&start)));
                }
            }
            "usefixtures" | "getfixturevalue" => {
                self.references.extend(strings().map(digested).map(Reference::Injected));
            }
            name @ ("getattr" | "hasattr" | "setattr" | "delattr") => {
                self.references.extend(strings().map(digested).map(Reference::Member));
                let object = arguments().first().and_then(|object| source.start_of(*object));
                self.writes.extend(object.filter(|_| matches!(name, "setattr" | "delattr")));
            }
            name if ALTERING.contains(&name) && function.kind() == "attribute" => {
                self.writes.extend(source.start_of(function));
            }
            _ => {}
        }
        true
    }
}

/// The text that a string, or a sum or a formatting of strings, surely starts with.
pub(super) fn leading_text<'a>(source: Source<'a>, mut node: Node<'_>) -> Option<&'a str> {
    while node.kind() == "binary_operator" {
        node = node.child_by_field_name("left")?;
    }
    let content = node.named_child(1).filter(|it| it.kind() == "string_content")?;
    source.of(content).split('%').next()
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
                names.extend(imports::read(source, node).iter().map(|it| it.name))
            }
            _ => return true,
        }
        false
    });
    names
}
