//! Rust. Without the compiler's types, a name stands for every item that has it.

mod declarations;
mod definitions;
mod functions;
mod names;
mod resolver;
mod tokens;

use crate::builder::Builder;
use crate::conventions::Conventions;
use crate::language::{Language, Pass};
use crate::module::Module;
use crate::resolver::{File, Links, Resolver};
use crate::tree;

/// Files that end in `.rs`.
pub struct Rust;

impl Language for Rust {
    fn claims(&self, path: &str) -> bool {
        path.ends_with(".rs")
    }

    fn parse(&self, _path: &str, text: &str, pass: Pass) -> Module {
        let tree = tree::parse(&tree_sitter_rust::LANGUAGE.into(), text);
        let has_error = tree.root_node().has_error();
        let mut builder = Builder::default();
        for declaration in declarations::all(text, tree.root_node()) {
            let first = builder.definitions().len();
            if !has_error {
                definitions::add(&mut builder, &declaration);
            }
            functions::list(&mut builder, &declaration, first, pass);
        }
        if has_error { builder.finish_opaque() } else { builder.finish() }
    }

    fn resolver<'a>(&self, _files: &[File<'a>], _links: &'a Links) -> Box<dyn Resolver<'a> + 'a> {
        Box::new(resolver::ByName)
    }

    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            inline_test_module: Some("tests"),
            manifests: &["Cargo.toml"],
            ..Conventions::COMMON
        }
    }
}
