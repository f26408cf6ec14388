//! What a single node mentions, and whether it may have an effect.

use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, UnaryOperator};

use super::specifier::{STAR, digested_path};
use super::tree::{NodeId, Tree};
use crate::definition::Reference;

/// How many parts of a dotted name are followed.
const MAX_PARTS: usize = 8;
/// Calls that load the module which their first argument names.
const LOADERS: [&str; 6] =
    ["import", "require", "importActual", "importMock", "requireActual", "requireMock"];
/// What makes a value and does nothing else when it is called, as its own methods do.
const MAKERS: [&str; 24] = [
    "Array",
    "BigInt",
    "Date",
    "Error",
    "JSON",
    "Map",
    "Math",
    "Number",
    "Object.create",
    "Object.entries",
    "Object.freeze",
    "Object.fromEntries",
    "Object.keys",
    "Object.values",
    "RegExp",
    "Set",
    "String",
    "Symbol",
    "TextDecoder",
    "TextEncoder",
    "URL",
    "Uint8Array",
    "WeakMap",
    "WeakSet",
];

/// The name that `node` is, such as `shop.RATE`.
pub(super) fn dotted(tree: &Tree<'_>, mut node: NodeId) -> Option<String> {
    let mut parts = Vec::new();
    while parts.len() < MAX_PARTS {
        let (part, is_first) = match tree.kind(node) {
            AstKind::StaticMemberExpression(member) => (member.property.name.as_str(), false),
            AstKind::JSXMemberExpression(member) => (member.property.name.as_str(), false),
            AstKind::TSQualifiedName(name) => (name.right.name.as_str(), false),
            AstKind::IdentifierReference(identifier) => (identifier.name.as_str(), true),
            // A declaration mentions its own name, so it is reached when that name is.
            AstKind::BindingIdentifier(identifier) if !is_shorthand(tree, node) => {
                (identifier.name.as_str(), true)
            }
            _ => return None,
        };
        parts.push(part);
        if is_first {
            parts.reverse();
            return Some(parts.join("."));
        }
        // What stands before the dot is the first child.
        node += 1;
    }
    None
}

/// Whether a name that a pattern binds is that of a property, as in `{ a }` and `{ a = 1 }`.
fn is_shorthand(tree: &Tree<'_>, mut node: NodeId) -> bool {
    if matches!(tree.parent_kind(node), AstKind::AssignmentPattern(_)) {
        node = tree.parent(node);
    }
    matches!(tree.parent_kind(node), AstKind::BindingProperty(property) if property.shorthand)
}

/// Whether the dotted name at `node` is that of a type.
pub(super) fn names_a_type(tree: &Tree<'_>, node: NodeId) -> bool {
    match tree.parent_kind(node) {
        AstKind::Class(_) => matches!(tree.kind(node), AstKind::BindingIdentifier(_)),
        AstKind::TSTypeReference(_)
        | AstKind::TSClassImplements(_)
        | AstKind::TSInterfaceHeritage(_)
        | AstKind::TSInterfaceDeclaration(_)
        | AstKind::TSTypeAliasDeclaration(_) => true,
        _ => false,
    }
}

/// All of the module that a node loads. Its source is empty if that is computed.
pub(super) fn loaded(kind: AstKind<'_>) -> Option<Reference> {
    let source = match kind {
        AstKind::ImportExpression(import) => literal_text(&import.source),
        AstKind::TSImportType(import) => import.source.value.as_str(),
        AstKind::CallExpression(call) => loaded_by_call(call)?,
        _ => return None,
    };
    Some(Reference::Imported(digested_path(source).into(), STAR.into()))
}

fn loaded_by_call<'a>(call: &CallExpression<'a>) -> Option<&'a str> {
    let name = match &call.callee {
        Expression::Identifier(identifier) => identifier.name.as_str(),
        Expression::StaticMemberExpression(member) => member.property.name.as_str(),
        _ => return None,
    };
    // `import.meta.glob` is given a pattern, which names no one module.
    if name == "glob" {
        return Some("");
    }
    if !LOADERS.contains(&name) {
        return None;
    }
    let first = call.arguments.first().and_then(|argument| argument.as_expression());
    Some(first.map_or("", literal_text))
}

fn literal_text<'a>(expression: &Expression<'a>) -> &'a str {
    match expression {
        Expression::StringLiteral(literal) => literal.value.as_str(),
        _ => "",
    }
}

/// Whether running `node` may alter anything beyond the value that it gives.
pub(super) fn acts(tree: &Tree<'_>, node: NodeId) -> bool {
    match tree.kind(node) {
        AstKind::CallExpression(call) => !call.pure && !only_makes_a_value(tree, node),
        AstKind::NewExpression(new) => !new.pure && !only_makes_a_value(tree, node),
        AstKind::TaggedTemplateExpression(_) => !only_makes_a_value(tree, node),
        AstKind::UnaryExpression(unary) => unary.operator == UnaryOperator::Delete,
        AstKind::AssignmentExpression(_)
        | AstKind::AwaitExpression(_)
        | AstKind::ImportExpression(_)
        | AstKind::StaticBlock(_)
        | AstKind::UpdateExpression(_) => true,
        _ => false,
    }
}

fn only_makes_a_value(tree: &Tree<'_>, call: NodeId) -> bool {
    let callee = call + 1;
    if calls_back_into_code(tree, call) {
        return false;
    }
    if let Some(name) = dotted(tree, callee) {
        return MAKERS.iter().any(|maker| starts_with_name(&name, maker));
    }
    let Some(member) = tree.kind(callee).as_member_expression_kind() else { return false };
    matches!(
        member.object(),
        Expression::StringLiteral(_)
            | Expression::ArrayExpression(_)
            | Expression::RegExpLiteral(_)
    )
}

/// Whether a method such as `map` is given a function that may have an effect: one that stands
/// elsewhere, or one that calls or assigns anything.
fn calls_back_into_code(tree: &Tree<'_>, call: NodeId) -> bool {
    let AstKind::CallExpression(expression) = tree.kind(call) else { return false };
    let method =
        expression.callee.as_member_expression().and_then(|member| member.static_property_name());
    let Some(position) = method.and_then(place_of_callback) else { return false };
    // The arguments come last, after the callee and any type arguments.
    let children = tree.children(call);
    let first_argument = children.len().saturating_sub(expression.arguments.len());
    let Some(&callback) = children.get(first_argument + position) else { return false };
    match tree.kind(callback) {
        AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => {
            tree.subtree(callback).any(|node| is_call_or_store(tree.kind(node)))
        }
        AstKind::StringLiteral(_) | AstKind::TemplateLiteral(_) => false,
        _ => !dotted(tree, callback)
            .is_some_and(|name| name == "Boolean" || MAKERS.contains(&name.as_str())),
    }
}

/// Which argument of the built-in method of this name is a function that it calls.
fn place_of_callback(method: &str) -> Option<usize> {
    match method {
        "every" | "filter" | "find" | "findIndex" | "findLast" | "findLastIndex" | "flatMap"
        | "forEach" | "map" | "reduce" | "reduceRight" | "some" | "sort" | "toSorted" => Some(0),
        "from" | "fromAsync" | "parse" | "replace" | "replaceAll" | "stringify" => Some(1),
        _ => None,
    }
}

fn is_call_or_store(kind: AstKind<'_>) -> bool {
    matches!(
        kind,
        AstKind::CallExpression(_)
            | AstKind::NewExpression(_)
            | AstKind::TaggedTemplateExpression(_)
            | AstKind::AssignmentExpression(_)
            | AstKind::UpdateExpression(_)
    )
}

fn starts_with_name(dotted: &str, start: &str) -> bool {
    dotted.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
