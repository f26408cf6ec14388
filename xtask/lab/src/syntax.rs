//! Python's syntax trees, for seeding faults and comparing releases.

use tree_sitter::{Node, Parser, Tree};

pub fn parse_python(text: &str) -> Tree {
    let mut parser = Parser::new();
    let grammar = tree_sitter_python::LANGUAGE.into();
    parser.set_language(&grammar).expect("the grammar fits this tree-sitter");
    parser.parse(text, None).expect("the parser has a language, and nothing cancels it")
}

/// Every node of `tree`, in the order of the text.
pub fn nodes(tree: &Tree) -> Vec<Node<'_>> {
    let mut found = Vec::new();
    let mut cursor = tree.walk();
    loop {
        found.push(cursor.node());
        if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}
