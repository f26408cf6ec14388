//! Python, with the conventions by which pytest and unittest find tests and fixtures.

mod bindings;
mod conventions;
mod decorators;
mod definitions;
mod fingerprint;
mod frameworks;
mod functions;
mod imports;
mod inert;
mod listing;
mod loading;
mod resolver;
mod routes;
mod scan;
mod scope;
mod source;
mod statements;

use self::source::{Bindings, Source};
use crate::builder::Builder;
use crate::conventions::Conventions;
use crate::language::{Language, Pass};
use crate::module::Module;
use crate::resolver::{File, Links, Resolver};
use crate::tree;

/// Files that end in `.py`.
pub struct Python;

impl Language for Python {
    fn claims(&self, path: &str) -> bool {
        path.ends_with(".py")
    }

    fn parse(&self, path: &str, text: &str, pass: Pass) -> Module {
        let tree = tree::parse(&tree_sitter_python::LANGUAGE.into(), text);
        let root = tree.root_node();
        let unresolved = Source { path, text, bindings: &Bindings::default() };
        let source = Source { path, text, bindings: &bindings::read(unresolved, root) };
        let mut builder = Builder::default();
        if root.has_error() {
            listing::list(&mut builder, source, root, &Default::default(), pass);
            return builder.finish_opaque();
        }
        let functions = definitions::add_all(&mut builder, source, root);
        listing::list(&mut builder, source, root, &functions, pass);
        builder.finish()
    }

    fn resolver<'a>(&self, files: &[File<'a>], _links: &'a Links) -> Box<dyn Resolver<'a> + 'a> {
        Box::new(resolver::Packages::new(files))
    }

    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            special_method_prefix: Some("__"),
            test_helper_modules: &["conftest"],
            tests_share_modules: true,
            subclass_hook: Some("__init_subclass__"),
            lists_subclasses: Some("__subclasses__"),
            description_members: &["__annotations__", "__doc__"],
            unimported_modules: &["__init__", "conftest"],
            manifests: &["pyproject.toml", "setup.py"],
            inert_endings: &[".pyi", "py.typed", "requirements.txt"],
            inert_starts: &[
                "manifest.in",
                "requirements",
                "setup.cfg",
                "tbump.toml",
                "towncrier.toml",
                "tox.ini",
                ".coveragerc",
                ".flake8",
                ".python-version",
                ".ruff.toml",
            ],
            inert_folders: &["htmlcov", "requirements"],
            ..Conventions::COMMON
        }
    }

    fn surroundings(&self, path: &str) -> Vec<String> {
        conventions::conftests(path)
    }

    fn has_arcs(&self) -> bool {
        true
    }
}
