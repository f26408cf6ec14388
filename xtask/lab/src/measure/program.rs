//! The code of one release, and how it differs from that of the release before.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use prio_source::{Function, Module, difference};

use crate::syntax::{nodes, parse_python};

/// Python files, by their paths from the release's root.
pub struct Program(pub BTreeMap<String, File>);

pub struct File {
    pub text: String,
    pub module: Module,
}

impl File {
    fn new(text: String) -> Self {
        Self { module: Module::parse_with_statements("a.py", text.as_bytes()), text }
    }
}

pub fn function_id(path: &str, name: &str) -> String {
    format!("{path}::{name}")
}

impl Program {
    pub fn read<'a>(root: &Path, paths: impl Iterator<Item = &'a String>) -> Result<Self> {
        let mut files = BTreeMap::new();
        for path in paths {
            let text = fs::read_to_string(root.join(path)).with_context(|| format!("in {path}"))?;
            files.insert(path.clone(), File::new(text));
        }
        Ok(Self(files))
    }

    /// Every function beside its id, in the order of the paths and of the text.
    pub fn functions(&self) -> impl Iterator<Item = (String, &Function)> {
        self.0.iter().flat_map(|(path, file)| {
            file.module
                .functions()
                .iter()
                .map(|function| (function_id(path, &function.name), function))
        })
    }

    /// The functions whose code was edited, added or deleted since `old`, or that use a variable of
    /// their file whose definition was.
    ///
    /// A selection has to count more than this to be safe. Here a reworded docstring of a base class
    /// would change half the program, and faults would be seeded where nobody touched the code.
    pub fn changed_since(&self, old: &Self) -> BTreeSet<String> {
        let mut changed = BTreeSet::new();
        for path in old.0.keys().chain(self.0.keys()).collect::<BTreeSet<_>>() {
            let texts = [old, self].map(|it| it.0.get(path).map_or("", |file| &file.text));
            let [before, after] = texts.map(|text| {
                Module::parse_with_statements("a.py", without_docstrings(text).as_bytes())
            });
            let mut difference = difference(&before, &after);
            let classes = after.functions().iter().flat_map(|it| it.name.rsplit('.').skip(1));
            let classes: BTreeSet<&str> = classes.collect();
            difference.names.retain(|name| !classes.contains(name.as_str()));
            let users = after.users_of(&difference.names).map(|function| &function.name);
            let names =
                difference.edited.iter().chain(&difference.added).chain(&difference.removed);
            changed.extend(names.chain(users).map(|name| function_id(path, name)));
        }
        changed
    }
}

/// `text` with every string that stands alone emptied.
fn without_docstrings(text: &str) -> String {
    let tree = parse_python(text);
    let mut code = String::new();
    let mut copied = 0;
    for node in nodes(&tree) {
        let is_string = node.named_child(0).is_some_and(|child| child.kind() == "string");
        if node.kind() == "expression_statement" && is_string {
            code += &text[copied..node.start_byte()];
            code += "''";
            copied = node.end_byte();
        }
    }
    code + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program(text: &str) -> Program {
        Program([("a.py".into(), File::new(text.into()))].into())
    }

    #[test]
    fn edits_and_changed_variables_count_and_docstrings_do_not() {
        let old = "N = 1\nclass A:\n  'Old.'\n  def doc(self):\n    'Old.'\n    return A\n\
                   def edit():\n  return 1\ndef user():\n  return N\n";
        let new = old.replace("Old", "New").replace('1', "2");
        let changed = program(&new).changed_since(&program(old));
        assert_eq!(Vec::from_iter(changed), ["a.py::edit", "a.py::user"]);
    }
}
