//! Rust. Without the compiler's types, a name stands for every item that has it.

mod declarations;
mod definitions;
mod outline;

use tree_sitter::Node;

use crate::language::{File, FileId, Resolver, Target};
use crate::literal::Name;
use crate::module::{Module, Reference};
use crate::outline::Builder;
use crate::{Language, Links};

/// Files that end in `.rs`.
pub struct Rust;

impl Language for Rust {
    fn claims(&self, path: &str) -> bool {
        path.ends_with(".rs")
    }

    fn grammar(&self, _path: &str) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    fn definitions(&self, _path: &str, text: &str, root: Node<'_>) -> Module {
        definitions::read(text, root)
    }

    fn outline<'a>(&self, builder: &mut Builder<'a>, root: Node<'a>) {
        outline::outline(builder, root);
    }

    fn resolver<'a>(&self, _files: &[File<'a>], _links: &'a Links) -> Box<dyn Resolver<'a> + 'a> {
        Box::new(ByName)
    }
}

struct ByName;

impl<'a> Resolver<'a> for ByName {
    fn targets(&self, file: FileId, reference: &'a Reference, found: &mut Vec<Target<'a>>) {
        if let Reference::Local(name) = reference {
            let name = Name::new(name);
            found.extend([Target::Name(file, name), Target::Member(name)]);
        }
    }
}
