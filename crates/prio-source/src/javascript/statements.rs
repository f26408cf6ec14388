//! The statements at the top of a file, by what they declare.

use std::ops::RangeInclusive;

use oxc_ast::AstKind;
use oxc_ast::ast::{MethodDefinition, PropertyKey, TSModuleReference, VariableDeclaration};
use oxc_span::GetSpan;

use super::tree::{NodeId, PROGRAM, Tree};
use crate::definition::Effect;

/// A statement, or one variable of a statement that declares several.
pub(super) struct Statement<'a> {
    pub(super) node: NodeId,
    pub(super) kind: Kind,
    /// The names that it declares.
    pub(super) names: Vec<&'a str>,
    pub(super) is_exported: bool,
    pub(super) is_default: bool,
    /// The `const`, `let` or `var` before a variable, which its own node lacks.
    pub(super) keyword: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// An import, or an export of what is declared elsewhere.
    Link,
    Function(NodeId),
    Class(NodeId),
    Value,
    Type,
    /// What `declare` says to exist.
    Ambient,
    /// It declares nothing, and runs when the file is loaded.
    Code,
}

/// A method that has a body and a plain name.
pub(super) struct Method<'a> {
    pub(super) name: &'a str,
    pub(super) node: NodeId,
    /// Its parameters and its body.
    pub(super) function: NodeId,
    /// Without those of its decorators, which run when the class is defined.
    pub(super) lines: RangeInclusive<u32>,
}

impl<'a> Statement<'a> {
    pub(super) fn name(&self) -> &'a str {
        self.names.first().copied().unwrap_or_default()
    }

    pub(super) fn bindings(&self) -> Vec<Effect> {
        let mut names = self.names.clone();
        if self.is_default && self.name() != "default" {
            names.push("default");
        }
        names.into_iter().map(|name| Effect::Binds(name.into())).collect()
    }
}

pub(super) fn all<'a>(tree: &Tree<'a>) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    for node in tree.children(PROGRAM) {
        let outer = tree.kind(node);
        let is_default = matches!(outer, AstKind::ExportDefaultDeclaration(_));
        let declared = match outer {
            AstKind::EmptyStatement(_) | AstKind::Hashbang(_) => continue,
            AstKind::ExportDeclaration(_) | AstKind::ExportDefaultDeclaration(_) => node + 1,
            _ => node,
        };
        let is_exported = is_export(outer);
        if let AstKind::VariableDeclaration(declaration) = tree.kind(declared)
            && !declaration.declare
            && !declaration.kind.is_using()
        {
            found.extend(variables(tree, declared, declaration, is_exported));
            continue;
        }
        let (kind, names) = match classify(tree, declared) {
            Kind::Code if is_default => (Kind::Value, vec!["default"]),
            Kind::Ambient => (Kind::Ambient, ambient_names(tree, declared)),
            kind => (kind, Vec::from_iter(declared_name(tree.kind(declared)))),
        };
        found.push(Statement { node, kind, names, is_exported, is_default, keyword: "" });
    }
    found
}

fn is_export(kind: AstKind<'_>) -> bool {
    matches!(
        kind,
        AstKind::ExportDeclaration(_)
            | AstKind::ExportDefaultDeclaration(_)
            | AstKind::ExportNamedDeclaration(_)
            | AstKind::ExportFromDeclaration(_)
            | AstKind::ExportAllDeclaration(_)
    )
}

fn classify(tree: &Tree<'_>, node: NodeId) -> Kind {
    match tree.kind(node) {
        kind if is_ambient(kind) => Kind::Ambient,
        AstKind::ImportDeclaration(_)
        | AstKind::ExportNamedDeclaration(_)
        | AstKind::ExportFromDeclaration(_)
        | AstKind::ExportAllDeclaration(_) => Kind::Link,
        AstKind::TSImportEqualsDeclaration(import) => match import.module_reference {
            TSModuleReference::ExternalModuleReference(_) => Kind::Link,
            _ => Kind::Code,
        },
        AstKind::Function(overload) if overload.body.is_none() => Kind::Type,
        AstKind::Function(function) if function.id.is_some() => Kind::Function(node),
        AstKind::Class(class) if class.id.is_some() => Kind::Class(node),
        AstKind::TSEnumDeclaration(_) => Kind::Value,
        AstKind::TSTypeAliasDeclaration(_) | AstKind::TSInterfaceDeclaration(_) => Kind::Type,
        _ => Kind::Code,
    }
}

/// Whether `declare` stands before it.
pub(super) fn is_ambient(kind: AstKind<'_>) -> bool {
    match kind {
        AstKind::VariableDeclaration(declaration) => declaration.declare,
        AstKind::Function(function) => function.declare,
        AstKind::Class(class) => class.declare,
        AstKind::TSEnumDeclaration(declaration) => declaration.declare,
        AstKind::TSTypeAliasDeclaration(declaration) => declaration.declare,
        AstKind::TSInterfaceDeclaration(declaration) => declaration.declare,
        AstKind::TSNamespaceDeclaration(declaration) => declaration.declare,
        AstKind::TSExternalModuleDeclaration(_) | AstKind::TSGlobalDeclaration(_) => true,
        _ => false,
    }
}

fn declared_name(kind: AstKind<'_>) -> Option<&str> {
    let identifier = match kind {
        AstKind::Function(function) => function.id.as_ref()?,
        AstKind::Class(class) => class.id.as_ref()?,
        AstKind::TSEnumDeclaration(declaration) => &declaration.id,
        AstKind::TSTypeAliasDeclaration(declaration) => &declaration.id,
        AstKind::TSInterfaceDeclaration(declaration) => &declaration.id,
        _ => return None,
    };
    Some(identifier.name.as_str())
}

fn variables<'a>(
    tree: &Tree<'a>,
    node: NodeId,
    declaration: &'a VariableDeclaration<'a>,
    is_exported: bool,
) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    for (node, variable) in tree.children(node).into_iter().zip(&declaration.declarations) {
        let bound = variable.id.get_binding_identifiers();
        let names: Vec<&str> = bound.iter().map(|identifier| identifier.name.as_str()).collect();
        // Any other variable may come to hold something else than the function.
        let is_one_constant = declaration.kind.is_const() && names.len() == 1;
        let kind = match tree.last_child(node) {
            Some(value) if is_one_constant && is_function(tree.kind(value)) => {
                Kind::Function(value)
            }
            _ => Kind::Value,
        };
        found.push(Statement {
            node,
            kind,
            names,
            is_exported,
            is_default: false,
            keyword: declaration.kind.as_str(),
        });
    }
    found
}

/// All that is declared in `declaration`, at any depth, but for parameters.
fn ambient_names<'a>(tree: &Tree<'a>, declaration: NodeId) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut skipped_until = 0;
    for node in tree.subtree(declaration) {
        match tree.kind(node) {
            _ if node < skipped_until => {}
            AstKind::FormalParameters(_) | AstKind::TSTypeParameterDeclaration(_) => {
                skipped_until = tree.subtree(node).end;
            }
            AstKind::BindingIdentifier(identifier) => names.push(identifier.name.as_str()),
            _ => {}
        }
    }
    names
}

pub(super) fn is_function(kind: AstKind<'_>) -> bool {
    matches!(kind, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_))
}

pub(super) fn methods<'a>(tree: &Tree<'a>, class: NodeId) -> Vec<Method<'a>> {
    let mut methods = Vec::new();
    let Some(members) = tree.last_child(class) else { return methods };
    for node in tree.children(members) {
        if let AstKind::MethodDefinition(method) = tree.kind(node)
            && method.value.body.is_some()
            && has_plain_name(method)
            && let Some(function) = tree.last_child(node)
        {
            let key = method.key.span();
            let lines = tree.line_at(key.start)..=*tree.lines(node).end();
            methods.push(Method { name: tree.text_of(key), node, function, lines });
        }
    }
    methods
}

fn has_plain_name(method: &MethodDefinition<'_>) -> bool {
    !method.computed && !matches!(method.key, PropertyKey::StringLiteral(_))
}
