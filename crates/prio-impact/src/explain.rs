//! Turns what a spread reached into links, which outlive the graph.

use std::sync::Arc;

use prio_source::{Definition, FileId, Name, Target, is_digest, name_in, shown};

use crate::chain::{Cause, Chain, Link, Step, Subject};
use crate::graph::Graph;
use crate::input::Input;
use crate::node::Node;
use crate::spread::Spread;

/// One link for each node, at the node's own position.
pub(crate) fn links(spread: &Spread<'_, '_>) -> Arc<Vec<Link>> {
    let mut links = Vec::with_capacity(spread.reached.len());
    for (at, node) in spread.reached.nodes().enumerate() {
        links.push(link(spread.graph, node, spread.reached.cause(at)));
    }
    Arc::new(links)
}

/// The chain of the node at `at`, where no other is needed.
pub(crate) fn single_chain(spread: &Spread<'_, '_>, mut at: usize) -> Chain {
    let mut links = Vec::new();
    while let Some(cause) = spread.reached.cause(at) {
        links.push(link(spread.graph, spread.reached.node(at), Some(links.len() + 1)));
        at = cause;
    }
    links.push(link(spread.graph, spread.reached.node(at), None));
    Chain::new(&Arc::new(links), 0)
}

fn link(graph: &Graph<'_>, node: Node<'_>, cause: Option<usize>) -> Link {
    let cause = match (cause, node) {
        (Some(cause), _) => Cause::Link(cause),
        (None, Node::Definition(file, _)) => Cause::ChangedIn(graph.path(file).into()),
        (None, _) => Cause::Itself,
    };
    Link { subject: subject(graph, node), cause }
}

fn subject(graph: &Graph<'_>, node: Node<'_>) -> Subject {
    Subject::Other(match node {
        Node::Context(_) => return Subject::Work,
        Node::Definition(file, key) => {
            let name = shown(name_in(key)).into();
            // One that is gone is taken for a function.
            if graph.definition(file, key).is_none_or(Definition::is_body) {
                return Subject::Function(name);
            }
            Step::DependsOn(name)
        }
        Node::Target(Target::Name(file, name)) => {
            Step::Uses(shown(as_defined(graph, file, name)).into())
        }
        Node::Target(Target::Member(name)) => Step::Uses(shown(name.spelling()).into()),
        Node::Target(Target::AnyName(file)) => Step::ReadsNamesOf(graph.path(file).into()),
        Node::Target(Target::Module(file)) => Step::DependsOnAllOf(graph.path(file).into()),
        Node::Loading(file) => Step::FirstToImport(graph.path(file).into()),
        Node::Input(input) => Step::Reads(input.clone()),
        Node::Setting(key) => Step::Reads(Input::Setting(shown(key.spelling()).into())),
        Node::Descriptions => Step::DependsOn("a description".into()),
        Node::Unseen(what) => Step::Unseen(what.into()),
    })
}

/// A name that a string gives is a digest, but can be read where the file defines it.
fn as_defined<'s>(graph: &'s Graph<'_>, file: FileId, name: Name<'s>) -> &'s str {
    if is_digest(name.spelling()) {
        for definition in &graph.module(file).definitions {
            if name.is(name_in(&definition.key)) {
                return name_in(&definition.key);
            }
        }
    }
    name.spelling()
}
