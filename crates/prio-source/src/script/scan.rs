//! Reads a stretch of code twice over: as it runs, and as a type checker sees it.

use std::hash::{Hash, Hasher};

use foldhash::HashSet;
use tree_sitter::Node;
use twox_hash::XxHash64;

use super::specifier::digested_path;
use super::statements::is_function;
use crate::definition::Reference;
use crate::tree::{Visit, children, parts, walk};

/// How many parts of a dotted name are followed.
const MAX_PARTS: usize = 8;
/// Calls that load the module which their first argument names.
const LOADERS: [&str; 7] =
    ["import", "require", "importActual", "importMock", "requireActual", "requireMock", "glob"];
/// Calls that make a value and do nothing else.
const MAKERS: &str = "Array BigInt Date Error JSON Map Math Number RegExp Set String Symbol URL \
    Uint8Array TextDecoder TextEncoder WeakMap WeakSet Object.create Object.entries Object.freeze \
    Object.fromEntries Object.keys Object.values";

#[derive(Default)]
pub(super) struct Scan {
    /// A hash of what runs.
    pub(super) code: XxHash64,
    /// A hash of the types, and of all that lies outside the bodies of functions.
    pub(super) types: XxHash64,
    pub(super) references: Vec<Reference>,
    pub(super) type_references: Vec<Reference>,
    /// Whether loading it calls anything that may have an effect.
    pub(super) acts: bool,
    is_decorated: bool,
}

/// Where a node stands.
#[derive(Clone, Copy, Default)]
struct Within {
    /// How many of the nodes around it count in the hash.
    level: u32,
    is_type: bool,
    is_function: bool,
    is_body: bool,
    is_dotted_name: bool,
}

struct Scanner<'a> {
    text: &'a str,
    strips_types: bool,
    /// The nodes that are types, though their kind does not show it.
    types: HashSet<usize>,
    scan: Scan,
}

impl Scan {
    /// Of `root`. The nodes in `apart` count only for the types.
    pub(super) fn of(text: &str, root: Node<'_>, apart: &[Node<'_>], has_types: bool) -> Self {
        let scan = |strips_types| {
            let mut scanner =
                Scanner { text, strips_types, types: HashSet::default(), scan: Self::default() };
            scanner.read(root, &apart.iter().map(Node::id).collect());
            scanner.scan
        };
        let mut stripped = scan(has_types);
        // A decorator may be told the types of what it decorates.
        if has_types && stripped.is_decorated {
            let whole = scan(false);
            (stripped.code, stripped.references) = (whole.code, whole.references);
        }
        stripped
    }
}

impl Scanner<'_> {
    fn read(&mut self, root: Node<'_>, apart: &HashSet<usize>) {
        let mut around = vec![Within::default()];
        let mut apart_until = 0;
        walk(root, |visit| {
            around.truncate(visit.depth + 1);
            let mut within = around[visit.depth];
            let (node, kind) = (visit.node, visit.kind);
            if apart.contains(&node.id()) {
                apart_until = node.end_byte();
            }
            within.is_type |=
                self.strips_types && (is_type(kind) || self.types.contains(&node.id()));
            within.is_body |= visit.field == "body" && is_function(visit.parent);
            if matches!(kind, "as_expression" | "satisfies_expression") {
                self.types.extend(children(node).iter().skip(1).map(Node::id));
            }
            let runs = !within.is_type && node.start_byte() >= apart_until;
            if !is_layout(visit) {
                self.hash(visit, within, runs);
                within.level += 1;
            }
            self.scan.is_decorated |= kind == "decorator";
            self.scan.acts |= runs && kind == "decorator";
            self.scan.acts |= runs && !within.is_function && acts(self.text, node);
            within.is_function |= is_function(kind) || is_instance_field(node);
            if !within.is_dotted_name {
                within.is_dotted_name = self.note_mention(visit, runs);
            }
            around.push(within);
            true
        });
    }

    fn hash(
        &mut self,
        Visit { node, kind, parent, field, .. }: Visit<'_>,
        within: Within,
        runs: bool,
    ) {
        let word = if node.child_count() == 0 { &self.text[node.byte_range()] } else { kind };
        if runs {
            let field = if parent == "for_statement" { field } else { "" };
            (within.level, field, word).hash(&mut self.scan.code);
        }
        if within.is_type || !within.is_body {
            (within.level, word).hash(&mut self.scan.types);
        }
    }

    /// Whether the node is a dotted name, whose parts are then no mentions of their own.
    fn note_mention(&mut self, Visit { node, kind, .. }: Visit<'_>, runs: bool) -> bool {
        let name = dotted(self.text, node);
        let mention = match &name {
            Some(name) if name == "eval" => Some(Reference::OwnNames),
            Some(name) => Some(Reference::Local(name.clone())),
            None if kind == "call_expression" => loaded(self.text, node),
            None => None,
        };
        self.scan.references.extend(mention.clone().filter(|_| runs));
        self.scan.type_references.extend(mention);
        // A type may be declared in a file that nothing loads, and so no trace leads to.
        if matches!(kind, "type_identifier" | "nested_type_identifier") {
            let parts = name.iter().flat_map(|it| it.split('.'));
            self.scan.type_references.extend(parts.map(|it| Reference::Member(it.into())));
        }
        name.is_some()
    }
}

fn is_type(kind: &str) -> bool {
    kind.ends_with("_annotation")
        || kind.ends_with("_signature")
        || matches!(kind, "type_arguments" | "type_parameters" | "implements_clause")
        || matches!(
            kind,
            "type_alias_declaration" | "interface_declaration" | "ambient_declaration"
        )
}

/// What a formatter or a type adds, and the shape of the tree already tells.
fn is_layout(Visit { node, kind, parent, .. }: Visit<'_>) -> bool {
    let wraps = |kind| {
        matches!(kind, "parenthesized_expression" | "non_null_expression" | "type_assertion")
            || matches!(kind, "as_expression" | "satisfies_expression" | "formal_parameters")
            || matches!(kind, "required_parameter" | "optional_parameter")
    };
    match kind {
        _ if node.is_named() => wraps(kind),
        // Two commas in a row leave a hole in an array.
        "," if parent.starts_with("array") => {
            node.next_sibling().is_some_and(|it| it.kind() == "]")
        }
        "," | ";" | "\"" | "'" => true,
        "(" | ")" | "!" | "?" => wraps(parent),
        _ => false,
    }
}

fn is_instance_field(node: Node<'_>) -> bool {
    node.kind() == "public_field_definition"
        && children(node).iter().all(|it| it.kind() != "static")
}

fn acts(text: &str, node: Node<'_>) -> bool {
    let callee = match node.kind() {
        "call_expression" => node.child_by_field_name("function"),
        "new_expression" => node.child_by_field_name("constructor"),
        "await_expression" | "assignment_expression" | "augmented_assignment_expression" => None,
        "update_expression" | "class_static_block" | "delete" => None,
        _ => return false,
    };
    let Some(callee) = callee else { return true };
    let is_maker = |name: String| {
        let mut makers = MAKERS.split_whitespace();
        makers
            .any(|it| name.strip_prefix(it).is_some_and(|it| it.is_empty() || it.starts_with('.')))
    };
    let object = callee.child_by_field_name("object");
    let is_of_literal = object.is_some_and(|it| matches!(it.kind(), "string" | "array" | "regex"));
    let is_marked =
        text[..node.start_byte()].trim_end_matches([' ', '\n', '*', '/']).ends_with("__PURE__");
    !(is_of_literal || is_marked || dotted(text, callee).is_some_and(is_maker))
}

/// The name that `node` is, such as `shop.RATE`.
fn dotted(text: &str, mut node: Node<'_>) -> Option<String> {
    let mut parts = Vec::new();
    while parts.len() < MAX_PARTS {
        let [object, property] = match node.kind() {
            "member_expression" | "nested_identifier" => ["object", "property"],
            "nested_type_identifier" => ["module", "name"],
            "identifier" | "type_identifier" | "shorthand_property_identifier" => {
                parts.push(&text[node.byte_range()]);
                parts.reverse();
                return Some(parts.join("."));
            }
            _ => return None,
        };
        parts.push(&text[node.child_by_field_name(property)?.byte_range()]);
        node = node.child_by_field_name(object)?;
    }
    None
}

/// All of the module that a call loads. Its source is empty if that is computed.
fn loaded(text: &str, call: Node<'_>) -> Option<Reference> {
    let callee = call.child_by_field_name("function")?;
    let name = &text[callee.child_by_field_name("property").unwrap_or(callee).byte_range()];
    LOADERS.contains(&name).then_some(())?;
    let first = parts(call.child_by_field_name("arguments")?).into_iter().next();
    let source = first.filter(|it| it.kind() == "string" && name != "glob");
    let source = digested_path(source.map_or("", |it| unquoted(text, it)));
    Some(Reference::Imported(source, "*".into()))
}

pub(super) fn unquoted<'a>(text: &'a str, node: Node<'_>) -> &'a str {
    text[node.byte_range()].trim_matches(['"', '\''])
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = XxHash64::default();
    value.hash(&mut hasher);
    hasher.finish()
}
