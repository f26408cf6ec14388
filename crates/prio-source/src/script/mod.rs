//! JavaScript and TypeScript, with JSX. A Vue or Svelte file changes as a whole.

mod definitions;
mod imports;
mod resolver;
mod scan;
mod specifier;
mod statements;

use crate::Language;
use crate::Links;
use crate::conventions::Conventions;
use crate::module::Module;
use crate::{File, Pass, Resolver};

const TYPED: [&str; 4] = ["ts", "mts", "cts", "tsx"];
const UNTYPED: [&str; 4] = ["js", "mjs", "cjs", "jsx"];
const COMPONENTS: [&str; 3] = ["vue", "svelte", "astro"];

/// JavaScript, TypeScript, and the components that hold them.
pub struct Script;

impl Language for Script {
    fn claims(&self, path: &str) -> bool {
        [&TYPED[..], &UNTYPED, &COMPONENTS].iter().any(|it| it.contains(&extension(path)))
    }

    fn parse(&self, path: &str, text: &str, pass: Pass) -> Module {
        // `<T>x` is a cast in these, and JSX in all others.
        let grammar = match extension(path) {
            "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            _ => tree_sitter_typescript::LANGUAGE_TSX,
        };
        let tree = crate::tree::parse(&grammar.into(), text);
        if COMPONENTS.contains(&extension(path)) || tree.root_node().has_error() {
            return Module::opaque();
        }
        definitions::read(text, tree.root_node(), self.has_types(path), pass)
    }

    fn resolver<'a>(&self, files: &[File<'a>], links: &'a Links) -> Box<dyn Resolver<'a> + 'a> {
        Box::new(resolver::Exports::new(files, links))
    }

    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            constructor: Some("constructor"),
            manifests: &["package.json"],
            inert_endings: &["-lock.json", "-lock.yaml"],
            ..Conventions::COMMON
        }
    }

    fn has_types(&self, path: &str) -> bool {
        TYPED.contains(&extension(path))
    }
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}
