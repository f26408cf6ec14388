//! A chain of reasons in words, such as "enters `price`, which uses `RATE`, which changed".

use std::iter;

use prio_source::{Definition, FileId, Name, Target, is_digest, name_in, shown};

use crate::graph::Node;
use crate::spread::Spread;

impl Spread<'_, '_> {
    /// The place `at` and its causes, down to something that differs.
    pub(crate) fn causes(&self, at: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(at), |&at| self.reached[at])
    }

    pub(crate) fn node(&self, at: usize) -> Node<'_> {
        *self.reached.get_index(at).expect("it was reached").0
    }

    /// The file of what lies at `at`, if it has one.
    pub(crate) fn path(&self, at: usize) -> Option<&str> {
        match self.node(at) {
            Node::Definition(file, _)
            | Node::Loading(file)
            | Node::Target(Target::Name(file, _) | Target::AnyName(file) | Target::Module(file)) => {
                Some(self.graph.files[file].0)
            }
            Node::Input(input) => input.path(),
            Node::Target(Target::Member(_)) | Node::Setting(_) => None,
            Node::Unseen(_) | Node::Context(_) => None,
        }
    }

    /// One that is gone is taken for one.
    fn is_function(&self, file: FileId, key: &str) -> bool {
        self.graph.definition(file, key).is_none_or(Definition::is_body)
    }

    /// A name that a string gives, as in `__all__`, can be read where the file defines it.
    fn as_defined<'s>(&'s self, file: FileId, name: Name<'s>) -> &'s str {
        if !is_digest(name.spelling()) {
            return name.spelling();
        }
        let mut defined = self.graph.files[file].1.definitions.iter().map(|it| name_in(&it.key));
        defined.find(|it| name.is(it)).unwrap_or(name.spelling())
    }

    /// Why the context at `at` is reached, as what follows its subject.
    pub(crate) fn chain(&self, at: usize) -> String {
        let (mut links, mut last) = (Vec::new(), String::new());
        let (mut is_in_context, mut origin) = (false, at);
        for at in self.causes(at) {
            let path = self.path(at).unwrap_or_default();
            let (verb, object) = match self.node(at) {
                Node::Context(_) => {
                    is_in_context = true;
                    continue;
                }
                Node::Unseen(what) => {
                    links.push(what.to_string());
                    return links.join(", which ");
                }
                Node::Definition(file, key) if is_in_context && self.is_function(file, key) => {
                    ("enters", format!("`{}`", shown(name_in(key))))
                }
                Node::Definition(_, key) => ("depends on", format!("`{}`", shown(name_in(key)))),
                Node::Target(Target::Name(file, name)) => {
                    ("uses", format!("`{}`", shown(self.as_defined(file, name))))
                }
                Node::Target(Target::Member(name)) => {
                    ("uses", format!("`{}`", shown(name.spelling())))
                }
                Node::Target(Target::AnyName(_)) => ("reads the names of", format!("`{path}`")),
                Node::Target(Target::Module(_)) => ("depends on all of", format!("`{path}`")),
                Node::Loading(_) => ("is the first to import", format!("`{path}`")),
                Node::Input(input) => ("depends on", input.to_string()),
                Node::Setting(key) => ("depends on", shown(key.spelling()).into_owned()),
            };
            if object != last {
                links.push(format!("{verb} {object}"));
            }
            (last, is_in_context, origin) = (object, false, at);
        }
        links.push(match (self.node(origin), self.path(origin)) {
            (Node::Definition(..), Some(path)) => format!("changed in `{path}`"),
            _ => "changed".into(),
        });
        links.join(", which ")
    }
}
