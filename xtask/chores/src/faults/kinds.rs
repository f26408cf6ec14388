//! What is broken, and how.

use std::collections::BTreeMap;
use std::fs;
use std::iter;
use std::ops::Range;

use anyhow::Result;
use prio_impact::syntax::{Node, descendants};
use prio_impact::{Language, Python};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::seeder::all_mutants;
use crate::trial::{Trial, is_of_tests, packages};

/// Methods that a class may gain, and that nothing has to name.
const SPECIAL: [&str; 3] = [
    "__bool__(self): return False",
    "__eq__(self, other): return False",
    "__str__(self): return ''",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Body,
    Default,
    Constant,
    ClassAttribute,
    /// One is taken away.
    Decorator,
    /// An imported name stands for something else.
    Import,
    /// One of its letters changes.
    DataFile,
    /// A special method, or one that hides another of the file's.
    MethodAdded,
    MethodRemoved,
}

pub struct Fault {
    pub kind: Kind,
    pub path: String,
    pub line: usize,
    /// The file with the fault in it.
    pub bytes: Vec<u8>,
}

struct Edit {
    kind: Kind,
    bytes: Range<usize>,
    replacement: String,
}

/// Every fault, drawn at random within its kind, with the kinds taking turns.
pub fn in_turn(trial: &Trial, seed: u64) -> Result<impl Iterator<Item = Fault> + use<>> {
    let files = trial.git(&["ls-files"])?;
    let (packages, mut texts) = (packages(&files), Vec::new());
    let mut by_kind: BTreeMap<Kind, Vec<(usize, Edit)>> = BTreeMap::new();
    for path in files.lines() {
        let is_code = !is_of_tests(path) && packages.iter().any(|folder| path.starts_with(folder));
        let Ok(text) = fs::read_to_string(trial.tree.join(path)) else { continue };
        let edits = match path.ends_with(".py") {
            true if is_code => edits_of_code(&text),
            false if is_code || is_of_tests(path) => edits_of_data(&text),
            _ => continue,
        };
        edits
            .into_iter()
            .for_each(|edit| by_kind.entry(edit.kind).or_default().push((texts.len(), edit)));
        texts.push((path.to_string(), text));
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    by_kind.values_mut().for_each(|edits| edits.shuffle(&mut random));
    let rounds =
        iter::repeat_with(move || Vec::from_iter(by_kind.values_mut().filter_map(Vec::pop)));
    Ok(rounds.take_while(|round| !round.is_empty()).flatten().map(move |(file, edit)| {
        let (path, mut text) = texts[file].clone();
        let line = text[..edit.bytes.start].matches('\n').count() + 1;
        text.replace_range(edit.bytes, &edit.replacement);
        Fault { kind: edit.kind, path, line, bytes: text.into() }
    }))
}

/// The last letter of each line.
fn edits_of_data(text: &str) -> Vec<Edit> {
    let ends = text.match_indices('\n').map(|(at, _)| at).chain([text.len()]);
    let mut letters: Vec<usize> =
        ends.filter_map(|end| text[..end].rfind(|c: char| c.is_ascii_lowercase())).collect();
    letters.dedup();
    letters
        .into_iter()
        .map(|at| Edit { kind: Kind::DataFile, bytes: at..at + 1, replacement: "X".into() })
        .collect()
}

fn edits_of_code(text: &str) -> Vec<Edit> {
    let tree = Python.syntax_tree(text);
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
    let nodes = || descendants(tree.root_node()).map(|(node, _)| node);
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
        for Edit { kind, bytes, replacement } in edits_of_code(text) {
            let mut broken = text.to_string();
            broken.replace_range(bytes, &replacement);
            assert!(
                broken != text && !Python.syntax_tree(&broken).root_node().has_error(),
                "{broken}"
            );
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
