//! Faults of every kind in Python.

use std::iter;

use tree_sitter::Node;

use super::kinds::{Edit, Kind};
use super::seeder::all_mutants;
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
        let node = tree.root_node().descendant_for_byte_range(mutant.bytes.start, mutant.bytes.end);
        let kind = iter::successors(node, Node::parent).find_map(|node| match node.kind() {
            _ if !mutant.function.is_empty() => Some(Kind::Body),
            "parameters" => Some(Kind::Default),
            "decorator" => Some(Kind::Decorator),
            "class_definition" => Some(Kind::ClassAttribute),
            _ => None,
        });
        edits.push(Edit {
            kind: kind.unwrap_or(Kind::Constant),
            bytes: mutant.bytes,
            replacement: mutant.replacement,
        });
    }
    let nodes = || syntax::nodes(&tree).into_iter();
    let methods_of = |class: Node<'_>| {
        let body = class.child_by_field_name("body");
        let members =
            body.into_iter().flat_map(|body| Vec::from_iter(body.named_children(&mut body.walk())));
        let named = members.filter_map(|member| {
            let inner = member.child_by_field_name("definition").unwrap_or(member);
            let name = inner
                .child_by_field_name("name")
                .filter(|_| inner.kind() == "function_definition")?;
            Some((member.byte_range(), &text[name.byte_range()], member.start_position().column))
        });
        named.collect::<Vec<_>>()
    };
    let classes: Vec<_> =
        nodes().filter(|node| node.kind() == "class_definition").map(methods_of).collect();
    let mut edit = |kind, bytes, replacement: String| edits.push(Edit { kind, bytes, replacement });
    for own in &classes {
        own.iter().for_each(|(bytes, ..)| edit(Kind::MethodRemoved, bytes.clone(), "pass".into()));
        let Some((first, _, column)) = own.first() else { continue };
        let others =
            classes[0].iter().map(|it| it.1).filter(|name| own.iter().all(|it| it.1 != *name));
        let hiding = others.map(|name| format!("{name}(self, *args, **kwargs): return None"));
        for method in hiding.chain(SPECIAL.map(String::from)) {
            edit(
                Kind::MethodAdded,
                first.start..first.start,
                format!("def {method}\n{}", " ".repeat(*column)),
            );
        }
    }
    for node in nodes() {
        if node.kind() == "decorator" {
            edit(Kind::Decorator, node.byte_range(), String::new());
        }
        if matches!(node.kind(), "import_statement" | "import_from_statement") {
            let mut cursor = node.walk();
            let names = node.children_by_field_name("name", &mut cursor);
            let names = names
                .map(|name| &text[name.child_by_field_name("alias").unwrap_or(name).byte_range()]);
            for name in names.filter(|name| !name.contains('.')) {
                edit(
                    Kind::Import,
                    node.end_byte()..node.end_byte(),
                    format!("; from builtins import object as {name}"),
                );
            }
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
