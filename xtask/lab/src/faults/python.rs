//! Faults of every kind in Python.

use std::iter;

use tree_sitter::Node;

use super::kinds::{Edit, Kind};
use super::seeder::{Mutant, all_mutants};
use crate::syntax::{self, parse_python};

/// Methods that a class may gain, and that nothing has to name.
const SPECIAL: [&str; 3] = [
    "__bool__(self): return False",
    "__eq__(self, other): return False",
    "__str__(self): return ''",
];

pub(super) fn edits(text: &str) -> Vec<Edit> {
    let tree = parse_python(text);
    let mut edits = Vec::new();
    for mutant in all_mutants(text) {
        let kind = kind_of(&mutant, tree.root_node());
        edits.push(Edit { kind, bytes: mutant.bytes, replacement: mutant.replacement });
    }

    let nodes = syntax::nodes(&tree);
    let classes = nodes.iter().filter(|node| node.kind() == "class_definition");
    let classes = Vec::from_iter(classes.map(|&class| methods_of(class, text)));
    for methods in &classes {
        edits.extend(edits_of_class(methods, &classes[0]));
    }

    for node in nodes {
        match node.kind() {
            "decorator" => {
                let bytes = node.byte_range();
                edits.push(Edit { kind: Kind::Decorator, bytes, replacement: String::new() });
            }
            "import_statement" | "import_from_statement" => {
                edits.extend(edits_of_import(node, text))
            }
            _ => {}
        }
    }
    edits
}

/// A mutant's kind is where it lies.
fn kind_of(mutant: &Mutant, root: Node<'_>) -> Kind {
    if !mutant.function.is_empty() {
        return Kind::Body;
    }
    let node = root.descendant_for_byte_range(mutant.bytes.start, mutant.bytes.end);
    for above in iter::successors(node, Node::parent) {
        match above.kind() {
            "parameters" => return Kind::Default,
            "decorator" => return Kind::Decorator,
            "class_definition" => return Kind::ClassAttribute,
            _ => {}
        }
    }
    Kind::Constant
}

struct Method<'a> {
    name: &'a str,
    /// With its decorators.
    node: Node<'a>,
}

fn methods_of<'a>(class: Node<'a>, text: &'a str) -> Vec<Method<'a>> {
    let mut methods = Vec::new();
    let Some(body) = class.child_by_field_name("body") else { return methods };
    for node in body.named_children(&mut body.walk()) {
        let definition = node.child_by_field_name("definition").unwrap_or(node);
        if definition.kind() == "function_definition"
            && let Some(name) = definition.child_by_field_name("name")
        {
            methods.push(Method { name: &text[name.byte_range()], node });
        }
    }
    methods
}

/// A class loses each method, or gains one. The file's first class is likely to be its base.
fn edits_of_class(methods: &[Method], of_first_class: &[Method]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for method in methods {
        let bytes = method.node.byte_range();
        edits.push(Edit { kind: Kind::MethodRemoved, bytes, replacement: "pass".into() });
    }
    let Some(first) = methods.first() else { return edits };

    let mut added = Vec::new();
    for Method { name, .. } in of_first_class {
        if methods.iter().all(|own| own.name != *name) {
            added.push(format!("{name}(self, *args, **kwargs): return None"));
        }
    }
    added.extend(SPECIAL.map(String::from));
    let start = first.node.start_byte();
    let indent = " ".repeat(first.node.start_position().column);
    for method in added {
        let replacement = format!("def {method}\n{indent}");
        edits.push(Edit { kind: Kind::MethodAdded, bytes: start..start, replacement });
    }
    edits
}

/// Each name that the statement binds is bound again.
fn edits_of_import(import: Node<'_>, text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let end = import.end_byte();
    for imported in import.children_by_field_name("name", &mut import.walk()) {
        let name = &text[imported.child_by_field_name("alias").unwrap_or(imported).byte_range()];
        if !name.contains('.') {
            let replacement = format!("; from builtins import object as {name}");
            edits.push(Edit { kind: Kind::Import, bytes: end..end, replacement });
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_fault_in_code_is_seeded_and_still_parses() {
        let text = "from os import path\nN = 1\nclass A:\n    size = 2\n    @property\n    def f(self, a=3):\n        return 4\n";
        let mut kinds = Vec::new();
        for Edit { kind, bytes, replacement } in edits(text) {
            let mut broken = text.to_string();
            broken.replace_range(bytes, &replacement);
            assert!(broken != text && !parse_python(&broken).root_node().has_error(), "{broken}");
            kinds.push(kind);
        }
        kinds.sort();
        kinds.dedup();
        use Kind::*;
        assert_eq!(
            kinds,
            [
                Body,
                Default,
                Constant,
                ClassAttribute,
                Decorator,
                Import,
                MethodAdded,
                MethodRemoved
            ]
        );
    }
}
