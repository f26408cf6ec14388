//! Python, with the conventions by which pytest and unittest find tests and fixtures.

mod definitions;
mod fingerprint;
mod functions;
mod imports;
mod outline;
mod resolver;
mod scan;

use tree_sitter::Node;

use crate::language::{File, Resolver};
use crate::module::Module;
use crate::outline::Builder;
use crate::{Language, Links};

/// What a string or a comment starts with.
const OPENERS: [char; 3] = ['"', '\'', '#'];

/// Files that end in `.py`.
pub struct Python;

impl Language for Python {
    fn claims(&self, path: &str) -> bool {
        path.ends_with(".py")
    }

    fn grammar(&self, _path: &str) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn definitions(&self, path: &str, text: &str, root: Node<'_>) -> Module {
        definitions::read(Source { path, text }, root)
    }

    fn outline<'a>(&self, builder: &mut Builder<'a>, root: Node<'a>) {
        outline::outline(builder, root);
    }

    fn resolver<'a>(&self, files: &[File<'a>], _links: &'a Links) -> Box<dyn Resolver<'a> + 'a> {
        Box::new(resolver::Modules::new(files))
    }

    fn surroundings(&self, path: &str) -> Vec<String> {
        let folders = path.match_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
        folders.map(|folder| format!("{folder}conftest.py")).collect()
    }

    fn has_arcs(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    fn of(self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn field(self, node: Node<'_>, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.of(child))
    }

    /// `a.b.c` for that expression. `None` if it does not start from a name.
    fn dotted(self, mut node: Node<'_>) -> Option<String> {
        let mut names = Vec::new();
        while node.kind() == "attribute" {
            names.push(self.field(node, "attribute"));
            node = node.child_by_field_name("object")?;
        }
        names.push(self.of(node));
        names.reverse();
        (node.kind() == "identifier").then(|| names.join("."))
    }

    /// The same for what an expression starts from, such as `a.b` for `a.b[0].c()`.
    fn start_of(self, mut node: Node<'_>) -> Option<String> {
        let mut start = node;
        loop {
            let field = match node.kind() {
                "attribute" => "object",
                "subscript" => "value",
                "call" => "function",
                _ => return self.dotted(start),
            };
            node = node.child_by_field_name(field)?;
            start = if field == "object" { start } else { node };
        }
    }
}

fn first_name(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or(dotted)
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
