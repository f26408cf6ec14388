//! JavaScript and TypeScript, with JSX. A Vue or Svelte file changes as a whole.

mod definitions;
mod extensions;
mod links;
mod lookahead;
mod measure;
mod mentions;
mod parser;
mod resolver;
mod scan;
mod specifier;
mod statements;
mod tree;

use crate::conventions::Conventions;
use crate::language::{Language, Pass};
use crate::module::Module;
use crate::resolver::{File, Links, Resolver};

/// JavaScript, TypeScript, and the components that hold them.
pub struct JavaScript;

impl Language for JavaScript {
    fn claims(&self, path: &str) -> bool {
        extensions::is_claimed(path)
    }

    fn parse(&self, path: &str, text: &str, pass: Pass) -> Module {
        if extensions::is_component(path) {
            return Module::opaque();
        }
        let has_types = self.has_types(path);
        let module = parser::with_tree(path, text, |tree| definitions::read(tree, has_types, pass));
        module.unwrap_or_else(Module::opaque)
    }

    fn resolver<'a>(&self, files: &[File<'a>], links: &'a Links) -> Box<dyn Resolver<'a> + 'a> {
        Box::new(resolver::Exports::new(files, links))
    }

    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            constructor: Some("constructor"),
            manifests: &["package.json"],
            inert_endings: &["-lock.json", "-lock.yaml"],
            inert_starts: &[".npmrc", "jsr.json", ".eslint", ".npmignore", ".nvmrc", ".prettier"],
            ..Conventions::COMMON
        }
    }

    fn has_types(&self, path: &str) -> bool {
        extensions::is_typed(path)
    }
}
