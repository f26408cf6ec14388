//! Reads each traced test's reason off a spread.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use prio_source::{FileId, Role, Target, name_in, shown};

use crate::chain::{Chain, Link};
use crate::change::Change;
use crate::changes::Changes;
use crate::descriptions::Descriptions;
use crate::explain;
use crate::exposure::Exposure;
use crate::fact::Fact;
use crate::graph::Graph;
use crate::input::Input;
use crate::node::Node;
use crate::reached::Root;
use crate::reason::Reason;
use crate::rules::Rules;
use crate::selection::Place;
use crate::spread::Spread;
use crate::uses::Owner;

/// How far a function that uses a constant is from it: the name lies between them.
const NEAR: usize = 2;

/// What a change means for one traced test.
#[derive(Debug, Clone)]
pub(crate) struct Judged {
    pub(crate) reason: Reason,
    /// The positions of its places among the judge's.
    pub(crate) places: Vec<u32>,
}

pub(crate) struct Judge<'s, 'g, 'a> {
    graph: &'g Graph<'a>,
    rules: &'s dyn Rules,
    spread: &'s Spread<'g, 'a>,
    links: Arc<Vec<Link>>,
    roots: Vec<Root>,
    descriptions: &'s Descriptions<'g, 'a>,
    described_links: Arc<Vec<Link>>,
    /// The spread with all that the change may share.
    wider: Option<(&'s Spread<'g, 'a>, Arc<Vec<Link>>)>,
    /// The work that tests may share, but for that of all tests if it has read a changed setting.
    exposing_work: HashSet<u32>,
    /// The changed files on which some tests are said to depend.
    declared: Vec<Arc<str>>,
    /// What each context that did something unseen did.
    unseen: HashMap<u32, Arc<str>>,
    /// For each context that the descriptions reach, whether it reads them.
    readers: HashMap<u32, bool>,
    /// For each reached node, its position among the places once a test goes through it.
    place_numbers: Vec<Option<u32>>,
    pub(crate) places: Vec<Place>,
}

impl<'s, 'g, 'a> Judge<'s, 'g, 'a> {
    pub(crate) fn new(
        spread: &'s Spread<'g, 'a>,
        exposure: &'s Exposure<'g, 'a>,
        changes: &Changes,
        rules: &'s dyn Rules,
    ) -> Self {
        let graph = spread.graph;
        Self {
            graph,
            rules,
            spread,
            links: explain::links(spread),
            roots: spread.reached.roots(),
            described_links: explain::links(&exposure.descriptions.described),
            descriptions: &exposure.descriptions,
            wider: exposure.wider.as_ref().map(|wider| (wider, explain::links(wider))),
            exposing_work: exposing_work(spread),
            declared: files_with_dependents(changes, rules),
            unseen: unseen_work(graph),
            readers: HashMap::default(),
            place_numbers: vec![None; spread.reached.len()],
            places: Vec::new(),
        }
    }

    /// `contexts` are the test's own, and then those that it shares.
    pub(crate) fn judge(&mut self, test: &str, contexts: &[u32]) -> Judged {
        Judged { reason: self.reason(test, contexts), places: self.places_of(contexts) }
    }

    pub(crate) fn reason(&mut self, test: &str, contexts: &[u32]) -> Reason {
        for &context in contexts {
            if let Some(at) = self.spread.reached.position(Node::Context(context))
                && !self.exposing_work.contains(&context)
            {
                let chain = Chain::new(&self.links, at);
                if context == contexts[0] && self.is_edited(test, context) {
                    return Reason::Edited(chain);
                }
                return Reason::Reached(chain);
            }
            if let Some(at) = self.descriptions.near_way_to(context)
                && self.reads_descriptions(context)
            {
                return Reason::ReadsDescriptions(Chain::new(&self.described_links, at));
            }
            if let Some(what) = self.unseen.get(&context)
                && !self.rules.has_dependencies(test)
            {
                return Reason::Unseen(what.clone());
            }
        }
        match self.declared.iter().find(|path| self.rules.depends_on(test, path)) {
            Some(path) => Reason::Declared(path.clone()),
            None => self.exposure_of(test, contexts),
        }
    }

    /// For a test that the change does not reach.
    fn exposure_of(&self, test: &str, contexts: &[u32]) -> Reason {
        let (spread, links) = match &self.wider {
            Some((wider, links)) => (*wider, links),
            None => (self.spread, &self.links),
        };
        for &context in contexts {
            if let Some(at) = spread.reached.position(Node::Context(context)) {
                return Reason::Exposed(Chain::new(links, at));
            }
        }
        if let Some(at) = self.descriptions.way_to(contexts) {
            return Reason::Exposed(Chain::new(&self.described_links, at));
        }
        if self.graph.traces.exposed.contains(test) {
            Reason::ExposedEarlier
        } else {
            Reason::Unreached
        }
    }

    fn reads_descriptions(&mut self, context: u32) -> bool {
        let graph = self.graph;
        let known = self.readers.entry(context);
        *known.or_insert_with(|| graph.uses_of(context).any(|node| is_reader(graph, node)))
    }

    /// Whether a change in the file of the context's test reaches anything that it uses.
    fn is_edited(&self, test: &str, context: u32) -> bool {
        let own_file = self.file_of_test(context);
        let reached = &self.spread.reached;
        for at in self.graph.uses_of(context).filter_map(|node| reached.position(node)) {
            let is_own = match reached.node(self.roots[at].at) {
                Node::Definition(file, _) => Some(file) == own_file,
                Node::Input(Input::Compiled(fact)) => fact.is_about(test),
                _ => false,
            };
            if is_own {
                return true;
            }
        }
        false
    }

    fn file_of_test(&self, context: u32) -> Option<FileId> {
        self.graph.uses_of(context).find_map(|node| match node {
            Node::Target(Target::Name(file, _)) => Some(file),
            _ => None,
        })
    }

    /// What is reached of a test's own uses, and the shared work that is.
    fn places_of(&mut self, contexts: &[u32]) -> Vec<u32> {
        let graph = self.graph;
        let mut places = Vec::new();
        let Some((&own, shared)) = contexts.split_first() else { return places };
        if self.spread.reached.contains(Node::Context(own)) {
            for node in graph.uses_of(own) {
                places.extend(self.place_of(node));
            }
        }
        for &context in shared {
            if !self.exposing_work.contains(&context) {
                places.extend(self.place_of(Node::Context(context)));
            }
        }
        places
    }

    fn place_of(&mut self, node: Node<'a>) -> Option<u32> {
        let at = self.spread.reached.position(node)?;
        if self.place_numbers[at].is_none() {
            let root = self.roots[at];
            let path = self.graph.path_of(self.spread.reached.node(root.at)).unwrap_or_default();
            let is_near = root.distance <= NEAR && !matches!(node, Node::Loading(_));
            self.place_numbers[at] = Some(self.places.len() as u32);
            self.places.push(Place { path: path.into(), name: name_of(self.graph, node), is_near });
        }
        self.place_numbers[at]
    }
}

fn name_of<'a>(graph: &Graph<'a>, node: Node<'a>) -> String {
    let path = graph.path_of(node).unwrap_or_default();
    match node {
        Node::Definition(_, key) => format!("{path}::{}", shown(name_in(key))),
        Node::Target(Target::Name(_, name)) => format!("{path}::{}", shown(name.spelling())),
        Node::Input(Input::Compiled(Fact::Body(_, method))) => format!("{path}::{method}"),
        _ => path.into(),
    }
}

fn exposing_work(spread: &Spread<'_, '_>) -> HashSet<u32> {
    let mut contexts = HashSet::default();
    for (number, context) in (0..).zip(&spread.graph.traces.contexts) {
        let is_for_all =
            context.owner == Owner::Everyone && !reads_a_changed_setting(spread, number);
        if is_for_all || context.owner == Owner::Shared {
            contexts.insert(number);
        }
    }
    contexts
}

/// Whether the environment or the runner's settings differ from those that `context` ran in.
pub(crate) fn reads_a_changed_setting(spread: &Spread<'_, '_>, context: u32) -> bool {
    spread.graph.uses_of(context).any(|node| {
        let is_setting =
            matches!(node, Node::Setting(_) | Node::Input(Input::Section(..) | Input::Keys(..)));
        is_setting && spread.reached.contains(node)
    })
}

fn is_reader(graph: &Graph<'_>, node: Node<'_>) -> bool {
    let Node::Definition(file, key) = node else { return false };
    let Some(definition) = graph.definition(file, key) else { return false };
    matches!(definition.role, Role::Body { is_reader: true, .. })
}

fn files_with_dependents(changes: &Changes, rules: &dyn Rules) -> Vec<Arc<str>> {
    let mut paths = Vec::new();
    for change in changes.iter() {
        if let Change::Declared(path) = change
            && !rules.runs_everything(path)
        {
            paths.push(path.as_str().into());
        }
    }
    paths
}

/// The first thing that each context did that no trace shows.
fn unseen_work(graph: &Graph<'_>) -> HashMap<u32, Arc<str>> {
    let mut unseen = HashMap::default();
    for node in graph.usage.nodes() {
        let Node::Unseen(what) = node else { continue };
        let what: Arc<str> = what.into();
        for &context in graph.users_of(node) {
            unseen.entry(context).or_insert_with(|| what.clone());
        }
    }
    unseen
}
