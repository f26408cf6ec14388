//! The statements at the top of a file, by what they declare.

use tree_sitter::Node;

use crate::tree::{children, parts, walk};

/// A statement, or one variable of a statement that declares several.
pub(super) struct Statement<'a> {
    pub(super) node: Node<'a>,
    pub(super) kind: Kind<'a>,
    /// The names that it declares.
    pub(super) names: Vec<&'a str>,
    pub(super) is_exported: bool,
    pub(super) is_default: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind<'a> {
    /// An import, or an export of what is declared elsewhere.
    Link,
    Function(Node<'a>),
    Class(Node<'a>),
    Value,
    Type,
    /// It declares nothing, and runs when the file is loaded.
    Code,
}

pub(super) fn all<'a>(text: &'a str, program: Node<'a>) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    for node in parts(program) {
        let is_exported = node.kind() == "export_statement";
        let is_default = is_exported && children(node).iter().any(|it| it.kind() == "default");
        let declared = if is_exported { node.child_by_field_name("declaration") } else { None };
        let declared = declared.unwrap_or(node);
        let name = declared.child_by_field_name("name").map(|it| &text[it.byte_range()]);
        let mut add = |node, kind, names| {
            found.push(Statement { node, kind, names, is_exported, is_default });
        };
        let kind = match declared.kind() {
            "lexical_declaration" | "variable_declaration" => {
                let is_constant = text[declared.byte_range()].starts_with("const");
                for variable in parts(declared) {
                    let names = bound_names(text, variable);
                    let value = variable.child_by_field_name("value");
                    let function = value.filter(|it| is_constant && is_function(it.kind()));
                    let kind = function.filter(|_| names.len() == 1).map(Kind::Function);
                    add(variable, kind.unwrap_or(Kind::Value), names);
                }
                continue;
            }
            "export_statement" if is_default => {
                add(node, Kind::Value, vec!["default"]);
                continue;
            }
            "export_statement" if children(node).iter().any(|it| it.kind() == "=") => Kind::Code,
            "import_statement" | "export_statement" => Kind::Link,
            "function_declaration" | "generator_function_declaration" => Kind::Function(declared),
            "class_declaration" | "abstract_class_declaration" => Kind::Class(declared),
            "enum_declaration" => Kind::Value,
            "ambient_declaration" => {
                add(node, Kind::Type, ambient_names(text, declared));
                continue;
            }
            "type_alias_declaration" | "interface_declaration" | "function_signature" => Kind::Type,
            "empty_statement" | "hash_bang_line" => continue,
            _ => Kind::Code,
        };
        add(node, kind, Vec::from_iter(name));
    }
    found
}

pub(super) fn is_function(kind: &str) -> bool {
    matches!(kind, "arrow_function" | "function_expression" | "generator_function")
        || matches!(kind, "function_declaration" | "generator_function_declaration")
        || kind == "method_definition"
}

/// The methods of a class, each with its name.
pub(super) fn methods<'a>(text: &'a str, class: Node<'a>) -> Vec<(&'a str, Node<'a>)> {
    let members = class.child_by_field_name("body").map(parts).unwrap_or_default();
    let named = |node: Node<'a>| {
        let name = node.child_by_field_name("name").filter(|it| it.child_count() == 0)?;
        Some((&text[name.byte_range()], node))
    };
    members.into_iter().filter(|it| it.kind() == "method_definition").filter_map(named).collect()
}

fn bound_names<'a>(text: &'a str, variable: Node<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    if let Some(pattern) = variable.child_by_field_name("name") {
        walk(pattern, |it| {
            let is_name = matches!(it.kind, "identifier" | "shorthand_property_identifier_pattern");
            names.extend(is_name.then(|| &text[it.node.byte_range()]));
            it.field != "right"
        });
    }
    names
}

fn ambient_names<'a>(text: &'a str, declaration: Node<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    walk(declaration, |it| {
        let is_name = it.field == "name" && matches!(it.kind, "identifier" | "type_identifier");
        names.extend(is_name.then(|| &text[it.node.byte_range()]));
        true
    });
    names
}
