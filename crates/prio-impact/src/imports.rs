//! Whether an import that comes or goes changes which modules are loaded.

use prio_source::{FileId, Module, Reference, Target};

use crate::change::CodeChange;
use crate::graph::Graph;
use crate::node::Node;

/// Whether what `imported` needs is loaded both before and after `change` to `file`.
pub(crate) fn is_loaded_either_way<'a>(
    graph: &Graph<'a>,
    file: FileId,
    imported: &'a Reference,
    change: &'a CodeChange,
) -> bool {
    let targets = graph.targets(file, imported);
    if targets.is_empty() {
        return is_a_library_in_use(graph, file, imported, change);
    }
    // It is the project's. A name that no loaded module has may be a module that is not loaded yet.
    let whole_module = targets.iter().find_map(|target| match target {
        Target::AnyName(module) => Some(*module),
        _ => None,
    });
    let Some(home) = whole_module.or(graph.origin(file, imported).map(|origin| origin.file)) else {
        return false;
    };
    let mut importers = graph.mentions_of(Target::Module(home));
    importers.any(|node| matches!(node, Node::Target(Target::Module(other)) if other != file))
        || imports_file(graph, file, &change.old, home)
            && imports_file(graph, file, &change.new, home)
}

fn imports_file<'a>(graph: &Graph<'a>, file: FileId, module: &'a Module, home: FileId) -> bool {
    module.imports.iter().any(|import| graph.targets(file, import).contains(&Target::Module(home)))
}

fn is_a_library_in_use(
    graph: &Graph<'_>,
    file: FileId,
    imported: &Reference,
    change: &CodeChange,
) -> bool {
    let Reference::Absolute(dotted) = imported else { return false };
    // The last name may be one of the module's, or a module itself.
    let package = dotted.rsplit_once('.').map_or(dotted.as_str(), |(package, _)| package);
    if imports_package(&change.old, package) && imports_package(&change.new, package) {
        return true;
    }
    (0..graph.file_count())
        .any(|other| other != file && imports_package(graph.module(other), package))
}

fn imports_package(module: &Module, package: &str) -> bool {
    module.imports.iter().any(|import| match import {
        Reference::Import(dotted) => dotted
            .strip_prefix(package)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
        _ => false,
    })
}
