//! Faults of every kind in JavaScript and TypeScript. Most keep the types valid, so that a test
//! has to catch them, and not a type checker.

use std::iter;

use tree_sitter::Node;

use super::kinds::{Edit, Kind};
use crate::syntax::nodes;

const OPERATORS: [(&str, &str); 7] =
    [("+", "-"), ("*", "/"), ("&&", "||"), ("===", "!=="), ("==", "!="), ("<", "<="), (">", ">=")];

fn parse(path: &str, text: &str) -> tree_sitter::Tree {
    let grammar = match path.ends_with("ts") {
        true => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        false => tree_sitter_typescript::LANGUAGE_TSX,
    };
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar.into()).expect("the grammar fits this tree-sitter");
    parser.parse(text, None).expect("the parser has a language")
}

pub(super) fn edits(path: &str, text: &str) -> Vec<Edit> {
    let tree = parse(path, text);
    let mut edits = Vec::new();
    for node in nodes(&tree) {
        let mut edit = |kind, bytes, replacement| edits.push(Edit { kind, bytes, replacement });
        if let Some((kind, (part, replacement))) = place_of(node).zip(mutation(node, text)) {
            edit(kind, part.byte_range(), replacement);
        }
        match node.kind() {
            "method_definition" if node.parent().is_some_and(|it| it.kind() == "class_body") => {
                edit(Kind::MethodRemoved, node.byte_range(), String::new());
            }
            "class_body" => {
                let end = node.end_byte() - 1;
                edit(Kind::MethodAdded, end..end, ";on(..._: any[]): any {}\n".into());
            }
            "import_specifier" => {
                // It takes the name of its neighbour.
                let other = node.next_named_sibling().and_then(|it| it.child_by_field_name("name"));
                let own = node.child_by_field_name("alias").or(node.child_by_field_name("name"));
                if let Some((other, own)) = other.zip(own) {
                    let [other, own] = [other, own].map(|it| &text[it.byte_range()]);
                    edit(Kind::Import, node.byte_range(), format!("{other} as {own}"));
                }
            }
            _ => {}
        }
    }
    edits
}

/// The kind of a fault at `node`. `None` within a type or the source of an import.
fn place_of(node: Node<'_>) -> Option<Kind> {
    for above in iter::successors(node.parent(), Node::parent) {
        let is_link = above.child_by_field_name("source").is_some();
        match above.kind() {
            kind if is_link || kind.contains("type") || kind == "interface_body" => return None,
            "formal_parameters" => return Some(Kind::Default),
            "statement_block" | "arrow_function" => return Some(Kind::Body),
            "public_field_definition" => return Some(Kind::ClassAttribute),
            _ => {}
        }
    }
    Some(Kind::Constant)
}

/// A part of `node`, and what replaces it.
fn mutation<'a>(node: Node<'a>, text: &str) -> Option<(Node<'a>, String)> {
    let source = |node: Node<'_>| &text[node.byte_range()];
    match node.kind() {
        "binary_expression" => {
            let operator = node.child_by_field_name("operator")?;
            let mut both_ways = OPERATORS.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
            Some((operator, both_ways.find(|it| it.0 == operator.kind())?.1.into()))
        }
        "number" => Some((node, (source(node).parse::<f64>().ok()? + 1.0).to_string())),
        "true" => Some((node, "false".into())),
        "false" => Some((node, "true".into())),
        "string" => Some((node, format!("{}X{}", &source(node)[..1], &source(node)[1..]))),
        "regex_pattern" => Some((node, format!("X{}", source(node)))),
        "if_statement" | "ternary_expression" => {
            let condition = node.child_by_field_name("condition")?;
            Some((condition, format!("(!({}))", source(condition))))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_kind_of_fault_in_code_is_seeded_and_still_parses() {
        let text = "import { a, b } from './x';\ntype T = 'one';\nconst N = /a/;\n\
                    class A {\n  size = 2;\n  f(c = 3) { if (a < b) return 'yes'; }\n}\n";
        let mut kinds = BTreeSet::new();
        for Edit { kind, bytes, replacement } in edits("a.ts", text) {
            let mut broken = text.to_string();
            broken.replace_range(bytes, &replacement);
            assert!(!parse("a.ts", &broken).root_node().has_error(), "{broken}");
            assert!(broken != text && broken.contains("'./x';\ntype T = 'one'"), "{broken}");
            kinds.insert(kind);
        }
        use Kind::*;
        let all = [Body, Default, Constant, ClassAttribute, Import, MethodAdded, MethodRemoved];
        assert_eq!(kinds, all.into());
    }
}
