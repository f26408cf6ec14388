//! The objects that tests share, for judging whether a test needs or disturbs another.

use std::collections::BTreeSet;

use foldhash::HashMap;
use prio_source::{Reference, Target};

use crate::candidate::Candidate;
use crate::graph::Graph;
use crate::node::Node;
use crate::reason::Reason;
use crate::selection::Selection;
use crate::traces::Traces;
use crate::uses::Use;

/// An object that outlives a test.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum SharedObject<'a> {
    /// One at the top of a file, by the digest of its name.
    Own { path: &'a str, name: u64 },
    /// A library's, such as `os.environ`, by the first names with which the code spells it.
    Foreign(String),
}

type Objects<'a> = BTreeSet<SharedObject<'a>>;

/// What some tests may take from others.
#[derive(Default)]
struct Footprint<'a> {
    /// The objects that their functions mention.
    objects: Objects<'a>,
    /// The functions that they enter themselves, by path and key. What those set up, they need no
    /// other test for.
    entered: BTreeSet<(&'a str, &'a str)>,
}

/// The tests that, by any of `all_traces`, alter an object that one of `tests` uses. A function that
/// `tests` or their `company` enter themselves does not count.
pub fn tests_that_alter_what_is_used(
    all_traces: &[&Traces],
    tests: &[&str],
    company: &[&str],
) -> BTreeSet<String> {
    let graphs: Vec<Graph<'_>> = all_traces.iter().map(|traces| Graph::new(traces, &[])).collect();
    let mut footprint = Footprint::default();
    for graph in &graphs {
        footprint.add(graph, tests, company);
    }
    let mut altering = BTreeSet::new();
    for graph in &graphs {
        altering.extend(footprint.tests_that_alter(graph));
    }
    altering
}

/// Whether the change reaches a test that uses an object which another test alters, through a
/// function that it does not enter itself. `selection` is that of `candidates`.
pub fn reached_test_uses_what_others_alter(
    traces: &Traces,
    selection: &Selection,
    candidates: &[Candidate<'_>],
) -> bool {
    let mut reached = Vec::new();
    for (test, candidate) in candidates.iter().enumerate() {
        let is_edited = matches!(selection.reason_by_trace(test), Reason::Edited(_));
        if !is_edited && !selection.places_of(test).is_empty() {
            reached.push(candidate.traced_as);
        }
    }
    !reached.is_empty() && any_uses_what_others_alter(&Graph::new(traces, &[]), &reached)
}

fn any_uses_what_others_alter(graph: &Graph<'_>, tests: &[&str]) -> bool {
    let traces = graph.traces;
    let mut altering = Vec::new();
    for function in uses_of_any(traces, traces.tests.keys().map(String::as_str)) {
        let objects = objects_altered(graph, function);
        if !objects.is_empty() {
            altering.push((function, objects));
        }
    }
    let mut mentioned: HashMap<usize, Objects<'_>> = HashMap::default();
    for test in tests {
        let own = BTreeSet::from_iter(traces.own_uses(test));
        for (_, altered) in altering.iter().filter(|(function, _)| !own.contains(function)) {
            for &used in &own {
                let objects =
                    mentioned.entry(used).or_insert_with(|| objects_mentioned(graph, used));
                if !objects.is_disjoint(altered) {
                    return true;
                }
            }
        }
    }
    false
}

impl<'a> Footprint<'a> {
    fn add(&mut self, graph: &Graph<'a>, tests: &[&str], company: &[&str]) {
        let traces = graph.traces;
        for used in uses_of_any(traces, tests.iter().copied()) {
            self.objects.extend(objects_mentioned(graph, used));
        }
        for used in uses_of_any(traces, tests.iter().chain(company).copied()) {
            if let Use::Enters(path, key) = &traces.uses[used] {
                self.entered.insert((path, key));
            }
        }
    }

    fn tests_that_alter(&self, graph: &Graph<'a>) -> Vec<String> {
        let traces = graph.traces;
        let mut altering = BTreeSet::new();
        for (number, used) in traces.uses.iter().enumerate() {
            if let Use::Enters(path, key) = used
                && !self.entered.contains(&(path, key))
                && !objects_altered(graph, number).is_disjoint(&self.objects)
            {
                altering.insert(number);
            }
        }
        let mut tests = Vec::new();
        for test in traces.tests.keys() {
            if traces.own_uses(test).iter().any(|used| altering.contains(used)) {
                tests.push(test.clone());
            }
        }
        tests
    }
}

fn uses_of_any<'t>(traces: &Traces, tests: impl Iterator<Item = &'t str>) -> BTreeSet<usize> {
    tests.flat_map(|test| traces.own_uses(test)).collect()
}

/// By the function that is the use of this number.
fn objects_mentioned<'a>(graph: &Graph<'a>, used: usize) -> Objects<'a> {
    let mut objects = Objects::new();
    let Some(Node::Definition(file, key)) = graph.usage.node(used) else { return objects };
    let Some(function) = graph.definition(file, key) else { return objects };
    for reference in &function.references {
        for target in graph.targets(file, reference) {
            if let Target::Name(home, name) = target {
                objects.insert(SharedObject::Own { path: graph.path(home), name: name.digest() });
            }
        }
        objects.extend(foreign(reference, 1));
        objects.extend(foreign(reference, 2));
    }
    objects
}

fn objects_altered<'a>(graph: &Graph<'a>, used: usize) -> Objects<'a> {
    let mut objects = Objects::new();
    let Some(Node::Definition(file, key)) = graph.usage.node(used) else { return objects };
    for written in graph.writes(file, key) {
        match graph.origin(file, written) {
            Some(origin) => {
                let path = graph.path(origin.file);
                objects.insert(SharedObject::Own { path, name: origin.name.digest() });
            }
            None => objects.extend(foreign(written, 2)),
        }
    }
    objects
}

/// The object that the first `count` names of `reference` stand for, if it is not the project's.
fn foreign(reference: &Reference, count: usize) -> Option<SharedObject<'static>> {
    let (Reference::Local(dotted) | Reference::Absolute(dotted)) = reference else { return None };
    let names: Vec<&str> = dotted.split('.').take(count).collect();
    Some(SharedObject::Foreign(names.join(".")))
}
