//! Reads a stretch of code twice over: as it runs, and as a type checker sees it.
//!
//! A fingerprint is made of the tree's shape and of the tokens. The tokens leave nothing out, and
//! the shape stands in for what a formatter may change: parentheses, commas and semicolons.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use oxc_ast::AstKind;
use oxc_parser::{Kind as TokenKind, Token};
use twox_hash::XxHash64;

use super::mentions::{acts, dotted, loaded, names_a_type};
use super::statements::{is_ambient, is_function};
use super::tree::{NodeId, Tree};
use crate::definition::Reference;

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
}

/// Where a node stands, itself included.
#[derive(Clone, Copy, Default)]
struct Place {
    /// How many of the nodes around it count in the hash.
    level: u32,
    in_type: bool,
    in_function: bool,
    in_body: bool,
    in_dotted_name: bool,
    /// Whether it is left to a scan of its own.
    is_apart: bool,
}

struct Scanner<'t, 'a> {
    tree: &'t Tree<'a>,
    /// Whether types are gone by the time that the code runs.
    erases_types: bool,
    scan: Scan,
}

impl Scan {
    /// Of `root`. The nodes in `apart`, which is sorted, count only for the types.
    pub(super) fn of(tree: &Tree<'_>, root: NodeId, apart: &[NodeId], has_types: bool) -> Self {
        let mut scan = Scanner::read(tree, root, apart, has_types);
        // A decorator may be told the types of what it decorates.
        let mut kinds = tree.subtree(root).map(|node| tree.kind(node));
        if has_types && kinds.any(|kind| matches!(kind, AstKind::Decorator(_))) {
            let with_types = Scanner::read(tree, root, apart, false);
            scan.code = with_types.code;
            scan.references = with_types.references;
        }
        scan
    }
}

impl Place {
    fn runs(self) -> bool {
        !self.in_type && !self.is_apart
    }

    fn is_seen_by_checker(self) -> bool {
        self.in_type || !self.in_body
    }
}

impl<'t, 'a> Scanner<'t, 'a> {
    fn read(tree: &'t Tree<'a>, root: NodeId, apart: &[NodeId], erases_types: bool) -> Scan {
        let mut scanner = Self { tree, erases_types, scan: Scan::default() };
        let mut places: Vec<Place> = Vec::new();
        for node in tree.subtree(root) {
            let mut place = Place::default();
            if node != root {
                place = places[tree.parent(node) - root];
            }
            place.is_apart |= apart.binary_search(&node).is_ok();
            places.push(scanner.add_node(node, place));
        }
        for (token, owner) in tree.tokens(root) {
            scanner.add_token(token, tree.kind(owner), places[owner - root]);
        }
        scanner.scan
    }

    /// From the place of its parent, gives that of `node`.
    fn add_node(&mut self, node: NodeId, mut place: Place) -> Place {
        let tree = self.tree;
        let kind = tree.kind(node);
        place.in_type |= self.erases_types && is_type(tree, node);
        place.in_body |= is_body(tree, node);
        if !is_layout(kind) {
            self.hash((place.level, kind.ty() as u8), place);
            place.level += 1;
        }
        if place.runs() {
            let is_decorator = matches!(kind, AstKind::Decorator(_));
            self.scan.acts |= is_decorator || !place.in_function && acts(tree, node);
        }
        place.in_function |= is_function(kind) || is_instance_field(kind);
        if !place.in_dotted_name {
            place.in_dotted_name = self.note_mention(node, place);
        }
        place
    }

    fn add_token(&mut self, token: Token, owner: AstKind<'_>, mut place: Place) {
        let Some(text) = meaning(self.tree, token, owner) else { return };
        place.in_type |= self.erases_types && belongs_to_types(token, owner);
        self.hash(text, place);
    }

    fn hash(&mut self, value: impl Hash, place: Place) {
        if place.runs() {
            value.hash(&mut self.scan.code);
        }
        if place.is_seen_by_checker() {
            value.hash(&mut self.scan.types);
        }
    }

    /// Says whether the node is a dotted name, whose parts are then no mentions of their own.
    fn note_mention(&mut self, node: NodeId, place: Place) -> bool {
        let Some(name) = dotted(self.tree, node) else {
            if let Some(module) = loaded(self.tree.kind(node)) {
                self.add_reference(module, place);
            }
            return false;
        };
        // A type may be declared in a file that nothing loads, and so no trace leads to.
        if names_a_type(self.tree, node) {
            for part in name.split('.') {
                self.scan.type_references.push(Reference::Member(part.into()));
            }
        }
        let mention =
            if name == "eval" { Reference::OwnNames } else { Reference::Local(name.into()) };
        self.add_reference(mention, place);
        true
    }

    fn add_reference(&mut self, reference: Reference, place: Place) {
        if place.runs() {
            self.scan.references.push(reference.clone());
        }
        self.scan.type_references.push(reference);
    }
}

/// Whether the compiler drops `node` with all that is below it.
fn is_type(tree: &Tree<'_>, node: NodeId) -> bool {
    match tree.kind(node) {
        AstKind::TSClassImplements(_)
        | AstKind::TSIndexSignature(_)
        | AstKind::TSInterfaceDeclaration(_)
        | AstKind::TSThisParameter(_)
        | AstKind::TSTypeAliasDeclaration(_)
        | AstKind::TSTypeAnnotation(_)
        | AstKind::TSTypeParameterDeclaration(_)
        | AstKind::TSTypeParameterInstantiation(_) => true,
        AstKind::Function(signature) if signature.body.is_none() => true,
        AstKind::MethodDefinition(signature) if signature.value.body.is_none() => true,
        kind => is_ambient(kind) || is_type_of_cast(tree, node),
    }
}

fn is_type_of_cast(tree: &Tree<'_>, node: NodeId) -> bool {
    match tree.parent_kind(node) {
        AstKind::TSAsExpression(_) | AstKind::TSSatisfiesExpression(_) => tree.is_last_child(node),
        AstKind::TSTypeAssertion(_) => !tree.is_last_child(node),
        _ => false,
    }
}

/// Whether the compiler drops `token`, though it keeps the node that it stands in.
fn belongs_to_types(token: Token, owner: AstKind<'_>) -> bool {
    match owner {
        AstKind::FormalParameter(_) => token.kind() == TokenKind::Question,
        AstKind::Class(_) => token.kind() == TokenKind::Implements,
        _ => is_cast(owner),
    }
}

fn is_cast(kind: AstKind<'_>) -> bool {
    matches!(
        kind,
        AstKind::TSAsExpression(_)
            | AstKind::TSInstantiationExpression(_)
            | AstKind::TSNonNullExpression(_)
            | AstKind::TSSatisfiesExpression(_)
            | AstKind::TSTypeAssertion(_)
    )
}

fn is_body(tree: &Tree<'_>, node: NodeId) -> bool {
    let is_of_arrow = matches!(tree.parent_kind(node), AstKind::ArrowFunctionExpression(_));
    matches!(tree.kind(node), AstKind::FunctionBody(_)) || is_of_arrow && tree.is_last_child(node)
}

/// Its value is worked out for each object, and not when the file is loaded.
fn is_instance_field(kind: AstKind<'_>) -> bool {
    match kind {
        AstKind::PropertyDefinition(field) => !field.r#static,
        AstKind::AccessorProperty(field) => !field.r#static,
        _ => false,
    }
}

/// A node that a formatter or a type adds, and that says nothing by being there.
fn is_layout(kind: AstKind<'_>) -> bool {
    match kind {
        AstKind::ParenthesizedExpression(_) | AstKind::TSParenthesizedType(_) => true,
        AstKind::JSXText(text) => jsx_text(text.value.as_str()).is_empty(),
        _ => is_cast(kind),
    }
}

/// What a token says. `None` if the shape of the tree tells that already.
fn meaning<'a>(tree: &Tree<'a>, token: Token, owner: AstKind<'_>) -> Option<Cow<'a, str>> {
    let text = tree.text_of(token.span());
    match token.kind() {
        // Only these tell which of a loop's three parts are there.
        TokenKind::Semicolon if matches!(owner, AstKind::ForStatement(_)) => Some(text.into()),
        TokenKind::LParen | TokenKind::RParen | TokenKind::Comma | TokenKind::Semicolon => None,
        TokenKind::Str => Some(text.get(1..text.len() - 1).unwrap_or(text).into()),
        TokenKind::JSXText => {
            let shown = jsx_text(text);
            if shown.is_empty() { None } else { Some(shown.into()) }
        }
        _ => Some(text.into()),
    }
}

/// The text between tags as JSX reads it: without blank lines, or blanks around a line break.
fn jsx_text(text: &str) -> String {
    let last = text.matches('\n').count();
    let mut lines = Vec::new();
    for (number, mut line) in text.split('\n').enumerate() {
        if number > 0 {
            line = line.trim_start_matches([' ', '\t']);
        }
        if number < last {
            line = line.trim_end_matches([' ', '\t']);
        }
        if !line.is_empty() {
            lines.push(line);
        }
    }
    lines.join(" ")
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = XxHash64::default();
    value.hash(&mut hasher);
    hasher.finish()
}
