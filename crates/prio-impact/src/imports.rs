//! Whether an import that comes or goes changes which modules are loaded.

use prio_source::{FileId, Module, Reference, Target};

use crate::change::CodeChange;
use crate::graph::Graph;
use crate::insight::is_unimported;
use crate::node::Node;

/// Whether what `imported` needs is loaded both before and after `change` to `file`, or is among the
/// `added` files, whose own definitions tell what they do.
pub(crate) fn is_accounted_for<'a>(
    graph: &Graph<'a>,
    file: FileId,
    imported: &'a Reference,
    change: &'a CodeChange,
    added: &[FileId],
) -> bool {
    // A new file may not be loaded at all.
    let is_witness = |other: FileId| other != file && !added.contains(&other);
    let targets = graph.targets(file, imported);
    if targets.is_empty() {
        return is_a_library_in_use(graph, imported, change, is_witness);
    }
    // It is the project's. A name that no loaded module has may be a module that is not loaded yet.
    let whole_module = targets.iter().find_map(|target| match target {
        Target::AnyName(module) => Some(*module),
        _ => None,
    });
    let defining = graph.origin(file, imported).map(|origin| origin.file);
    let Some(home) = whole_module.or(defining).or_else(|| lacking(graph, &targets)) else {
        return false;
    };
    let mut importers = graph.mentions_of(Target::Module(home));
    added.contains(&home)
        || importers.any(|node| matches!(node, Node::Target(Target::Module(it)) if is_witness(it)))
        || imports_file(graph, file, &change.old, home)
            && imports_file(graph, file, &change.new, home)
}

pub(crate) fn is_of_a_known_framework(graph: &Graph<'_>, imported: &Reference) -> bool {
    let Reference::Absolute(dotted) = imported else { return false };
    dotted.split('.').next().is_some_and(|package| graph.knows(package))
}

/// The module that an import of a name which is gone asks. A package may load a module for it instead.
fn lacking(graph: &Graph<'_>, targets: &[Target<'_>]) -> Option<FileId> {
    targets.iter().find_map(|target| match *target {
        Target::Name(file, _) if !is_unimported(graph.path(file)) => Some(file),
        _ => None,
    })
}

fn imports_file<'a>(graph: &Graph<'a>, file: FileId, module: &'a Module, home: FileId) -> bool {
    module.imports.iter().any(|import| graph.targets(file, import).contains(&Target::Module(home)))
}

fn is_a_library_in_use(
    graph: &Graph<'_>,
    imported: &Reference,
    change: &CodeChange,
    is_witness: impl Fn(FileId) -> bool,
) -> bool {
    let Reference::Absolute(dotted) = imported else { return false };
    // The last name may be one of the module's, or a module itself.
    let package = dotted.rsplit_once('.').map_or(dotted.as_str(), |(package, _)| package);
    if imports_package(&change.old, package) && imports_package(&change.new, package) {
        return true;
    }
    (0..graph.file_count())
        .any(|other| is_witness(other) && imports_package(graph.module(other), package))
}

fn imports_package(module: &Module, package: &str) -> bool {
    module.imports.iter().any(|import| match import {
        Reference::Import(dotted) => dotted
            .strip_prefix(package)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
        _ => false,
    })
}
