//! JavaScript and TypeScript, with JSX. A Vue or Svelte file changes as a whole.

mod definitions;
mod imports;
mod outline;
mod resolver;
mod scan;
mod specifier;
mod statements;

use tree_sitter::Node;

use crate::Language;
use crate::Links;
use crate::language::{File, Resolver};
use crate::module::Module;
use crate::outline::Builder;

const TYPED: [&str; 4] = ["ts", "mts", "cts", "tsx"];
const UNTYPED: [&str; 4] = ["js", "mjs", "cjs", "jsx"];
const COMPONENTS: [&str; 3] = ["vue", "svelte", "astro"];

/// JavaScript, TypeScript, and the components that hold them.
pub struct Script;

impl Language for Script {
    fn claims(&self, path: &str) -> bool {
        [&TYPED[..], &UNTYPED, &COMPONENTS].iter().any(|it| it.contains(&extension(path)))
    }

    fn grammar(&self, path: &str) -> tree_sitter::Language {
        // `<T>x` is a cast in these, and JSX in all others.
        match extension(path) {
            "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            _ => tree_sitter_typescript::LANGUAGE_TSX.into(),
        }
    }

    fn definitions(&self, path: &str, text: &str, root: Node<'_>) -> Module {
        if COMPONENTS.contains(&extension(path)) {
            return Module::opaque();
        }
        definitions::read(text, root, self.has_types(path))
    }

    fn outline<'a>(&self, builder: &mut Builder<'a>, root: Node<'a>) {
        outline::outline(builder, root);
    }

    fn resolver<'a>(&self, files: &[File<'a>], links: &'a Links) -> Box<dyn Resolver<'a> + 'a> {
        Box::new(resolver::Exports::new(files, links))
    }

    fn has_types(&self, path: &str) -> bool {
        TYPED.contains(&extension(path))
    }
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}
