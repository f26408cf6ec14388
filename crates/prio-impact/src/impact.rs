//! What differences mean for each test.

use std::collections::BTreeSet;

use foldhash::HashMap;
use prio_source::{Role, Target, name_in, shown};

use crate::difference::Kind;
use crate::graph::Node;
use crate::spread::Spread;
use crate::{Difference, Fidelity, Graph, Owner, Rules, Use};

/// How many differences are spread once more, one by one, to name each cause of keeping everything.
const MAX_CAUSES: usize = 50;
/// The length of the chain from a constant, through its name, to a function that uses it.
const NEAR: usize = 3;

/// What a change means for a suite.
#[derive(Debug, Clone, Default)]
pub struct Impact {
    /// One for each test that was asked about.
    pub verdicts: Vec<Verdict>,
    /// The reasons that the verdicts name, each as what follows the words "the test".
    pub reasons: Vec<String>,
    /// The reached code and shared work that some test goes through.
    pub places: Vec<Place>,
    /// For each test, the numbers of its places.
    pub rows: Vec<Vec<usize>>,
    /// Why every test is reached, with what would narrow that.
    pub everything: Vec<String>,
    /// The functions that changed, and that no trace shows.
    pub unentered: Vec<String>,
}

/// What a change means for one test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It passed on code that is the same in everything that it depends on.
    Unreached,
    /// It has no trace.
    Untraced,
    /// The change reaches it, for the reason of this number.
    Reached(usize),
    /// The same, and the change is to the test's own file.
    Edited(usize),
}

/// Something that is reached.
#[derive(Debug, Clone)]
pub struct Place {
    /// The file in which the change lies that reaches it.
    pub path: String,
    /// Whether it changed itself, or names what did.
    pub is_near: bool,
}

impl<'a> Graph<'a> {
    /// What `differences` mean for `tests`.
    pub fn impact(
        &self,
        differences: &[&'a Difference],
        tests: &[&str],
        rules: &dyn Rules,
    ) -> Impact {
        let spread = self.spread(differences);
        let mut impact = self.judge(&spread, differences, tests, rules);
        self.have_each_module_loaded(&spread, tests, &mut impact);
        impact
    }

    pub(crate) fn judge(
        &self,
        spread: &Spread<'_, 'a>,
        differences: &[&'a Difference],
        tests: &[&str],
        rules: &dyn Rules,
    ) -> Impact {
        let mut described = Spread::new(self);
        if self.used.iter().any(|&node| self.is_reader(node)) {
            spread.descriptions.iter().for_each(|&(file, it)| described.add_description(file, it));
            described.finish();
        }
        let mut judge = Judge {
            spread,
            described: &described,
            impact: Impact::default(),
            reasons: HashMap::default(),
            places: HashMap::default(),
        };
        for test in tests {
            let contexts = self.traces.tests.get(*test);
            let verdict =
                contexts.map_or(Verdict::Untraced, |it| judge.verdict(it, rules.describes(test)));
            let row = contexts.map(|contexts| judge.row(contexts)).unwrap_or_default();
            judge.impact.verdicts.push(verdict);
            judge.impact.rows.push(row);
        }
        let mut impact = judge.impact;
        self.apply_rules(differences, tests, rules, &mut impact);
        if !impact.verdicts.contains(&Verdict::Unreached) {
            impact.everything.extend(self.common_causes(differences, spread));
        }
        impact.unentered = self.unentered(spread);
        impact
    }

    /// Any edit may keep a module from loading, and one test is enough to show that.
    fn have_each_module_loaded(
        &self,
        spread: &Spread<'_, 'a>,
        tests: &[&str],
        impact: &mut Impact,
    ) {
        let own = |(test, id): (usize, &&str)| Some((self.traces.tests.get(*id)?[0], test));
        let mut by_context: Option<HashMap<u32, usize>> = None;
        for used in &self.traces.uses {
            let Use::Imports(path) = used else { continue };
            let is_reached = |file: &usize| spread.reached.contains_key(&Node::Loading(*file));
            let Some(file) = self.id(path).filter(is_reached) else { continue };
            let by_context = by_context
                .get_or_insert_with(|| tests.iter().enumerate().filter_map(own).collect());
            let loaders = self.users_of(Node::Target(Target::Module(file))).iter();
            let loaders = loaders.filter_map(|it| Some((*it, *by_context.get(it)?)));
            let size = |context: u32| self.traces.contexts[context as usize].uses.len();
            let is_left_out = |test: usize| impact.verdicts[test] == Verdict::Unreached;
            let best =
                loaders.min_by_key(|&(context, test)| (is_left_out(test), size(context), test));
            if let Some((_, test)) = best.filter(|it| is_left_out(it.1)) {
                impact.verdicts[test] = Verdict::Reached(impact.reasons.len());
                impact.reasons.push(format!("shows that `{path}` still loads"));
            }
        }
    }

    pub(crate) fn spread(&self, differences: &[&'a Difference]) -> Spread<'_, 'a> {
        let mut spread = Spread::new(self);
        differences.iter().for_each(|difference| spread.add_difference(difference));
        spread.add_unseen_work_of_code();
        spread.finish();
        spread
    }

    fn apply_rules(
        &self,
        differences: &[&Difference],
        tests: &[&str],
        rules: &dyn Rules,
        impact: &mut Impact,
    ) {
        let seen = match self.traces.state.fidelity {
            Fidelity::Traced => "no trace shows it",
            Fidelity::Functions | Fidelity::Coverage => "coverage does not show who reads it",
        };
        for Difference(kind) in differences {
            match kind {
                Kind::Unread(path) => impact.everything.push(format!(
                    "`{path}` changed, and {seen}; in prio.toml, add `ignore = [{path:?}]`, or under \
                     `[depends]` name its tests: `{path:?} = [\"tests/test_it*\"]`"
                )),
                Kind::Declared(path) if rules.runs_everything(path) => {
                    impact.everything.push(format!("`{path}` changed, and prio.toml says so"));
                }
                Kind::Declared(path) => {
                    let reason = impact.reasons.len();
                    impact.reasons.push(format!("depends on `{path}` by prio.toml, which changed"));
                    for test in rules.dependents(path, tests) {
                        if impact.verdicts[test] == Verdict::Unreached {
                            impact.verdicts[test] = Verdict::Reached(reason);
                        }
                    }
                }
                Kind::Source { .. } | Kind::Input(_) => {}
            }
        }
    }

    /// Each difference that reaches the work which all tests share.
    fn common_causes(
        &self,
        differences: &[&'a Difference],
        all: &Spread<'_, 'a>,
    ) -> BTreeSet<String> {
        let contexts = (0..).zip(&self.traces.contexts);
        let common: Vec<u32> =
            contexts.filter(|(_, it)| it.owner == Owner::Everyone).map(|it| it.0).collect();
        let cause = |spread: &Spread<'_, 'a>| {
            let at =
                common.iter().find_map(|&it| spread.reached.get_index_of(&Node::Context(it)))?;
            Some(format!("the run as a whole {}", spread.chain(at)))
        };
        let mut causes = BTreeSet::from_iter(cause(all));
        if !causes.is_empty() {
            causes.extend(
                differences.iter().take(MAX_CAUSES).filter_map(|&it| cause(&self.spread(&[it]))),
            );
        }
        let unseen = common.iter().filter_map(|&context| self.unseen_in(context));
        causes.extend(unseen.map(|what| format!("the run as a whole {what}")));
        causes
    }

    fn unentered(&self, spread: &Spread<'_, 'a>) -> Vec<String> {
        let mut names = Vec::new();
        if self.traces.state.lacks_functions {
            return names;
        }
        for (&node, _) in spread.reached.iter().filter(|(_, cause)| cause.is_none()) {
            let Node::Definition(file, key) = node else { continue };
            let path = self.files[file].0;
            let was_there = || {
                let old = self.traces.state.sources.get(path).map(|it| &it.module.definitions);
                old.is_some_and(|old| old.iter().any(|it| it.key == key))
            };
            let is_function = self.definition(file, key).is_some_and(|it| it.is_body());
            if is_function && self.users_of(node).is_empty() && was_there() {
                names.push(format!("{path}::{}", shown(name_in(key))));
            }
        }
        names
    }

    fn uses_of(&self, context: u32) -> impl Iterator<Item = Node<'a>> {
        self.traces.contexts[context as usize].uses.iter().filter_map(|&it| self.used[it as usize])
    }

    fn unseen_in(&self, context: u32) -> Option<&'a str> {
        self.uses_of(context)
            .find_map(|node| if let Node::Unseen(what) = node { Some(what) } else { None })
    }

    fn is_reader(&self, node: Option<Node<'a>>) -> bool {
        let Some(Node::Definition(file, key)) = node else { return false };
        self.definition(file, key)
            .is_some_and(|it| matches!(it.role, Role::Body { is_reader: true, .. }))
    }
}

/// Reads the verdicts off a spread.
struct Judge<'s, 'g, 'a> {
    spread: &'s Spread<'g, 'a>,
    /// What the descriptions would reach if they were code.
    described: &'s Spread<'g, 'a>,
    impact: Impact,
    /// The verdict that each context gives its tests, and each node's number among the places.
    reasons: HashMap<(u32, bool), Option<usize>>,
    places: HashMap<usize, usize>,
}

impl Judge<'_, '_, '_> {
    fn verdict(&mut self, contexts: &[u32], is_described: bool) -> Verdict {
        let Some(reason) = contexts.iter().find_map(|&context| self.reason(context, is_described))
        else {
            return Verdict::Unreached;
        };
        if self.is_edited(contexts[0]) { Verdict::Edited(reason) } else { Verdict::Reached(reason) }
    }

    fn reason(&mut self, context: u32, is_described: bool) -> Option<usize> {
        let (graph, node) = (self.spread.graph, Node::Context(context));
        *self.reasons.entry((context, is_described)).or_insert_with(|| {
            let reads = |_: &usize| graph.uses_of(context).any(|node| graph.is_reader(Some(node)));
            let unseen = || graph.unseen_in(context).filter(|_| !is_described).map(String::from);
            let read = || self.described.reached.get_index_of(&node).filter(reads);
            let chain = (self.spread.reached.get_index_of(&node).map(|at| self.spread.chain(at)))
                .or_else(|| {
                    read().map(|at| format!("reads descriptions, and {}", self.described.chain(at)))
                })
                .or_else(unseen)?;
            self.impact.reasons.push(chain);
            Some(self.impact.reasons.len() - 1)
        })
    }

    /// Whether what reaches the context first is a change in the file of its test.
    fn is_edited(&self, context: u32) -> bool {
        let (spread, graph) = (self.spread, self.spread.graph);
        let mut uses = graph.uses_of(context);
        let own = uses.find_map(|it| {
            if let Node::Target(Target::Name(file, _)) = it { Some(file) } else { None }
        });
        let reached = graph.uses_of(context).filter_map(|node| spread.reached.get_index_of(&node));
        let mut origins = reached.filter_map(|at| spread.causes(at).last());
        origins.any(|at| matches!(spread.node(at), Node::Definition(file, _) if Some(file) == own))
    }

    fn row(&mut self, contexts: &[u32]) -> Vec<usize> {
        let (spread, Some((&own, shared))) = (self.spread, contexts.split_first()) else {
            return Vec::new();
        };
        let is_reached = spread.reached.contains_key(&Node::Context(own));
        let own = spread.graph.uses_of(own).take_while(|_| is_reached);
        let nodes = own.chain(shared.iter().map(|&context| Node::Context(context)));
        let place = |at: usize| {
            *self.places.entry(at).or_insert_with(|| {
                let path = spread.causes(at).last().and_then(|origin| spread.path(origin));
                let is_near = !matches!(spread.node(at), Node::Loading(_))
                    && spread.causes(at).count() <= NEAR;
                self.impact.places.push(Place { path: path.unwrap_or_default().into(), is_near });
                self.impact.places.len() - 1
            })
        };
        nodes.filter_map(|node| spread.reached.get_index_of(&node)).map(place).collect()
    }
}
