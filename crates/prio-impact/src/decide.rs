//! The one decision: what some changes mean for the tests that have traces.

use std::time::Instant;

use foldhash::{HashMap, HashMapExt};
use prio_source::{name_in, shown};

use crate::change::Change;
use crate::changes::Changes;
use crate::decisions::{Decisions, Loader, ModuleToLoad, TracedTest};
use crate::explain;
use crate::exposure::Exposure;
use crate::graph::Graph;
use crate::judge::{Judge, reads_a_changed_setting};
use crate::node::Node;
use crate::reason::{KeepAll, sort_by_words};
use crate::rules::Rules;
use crate::spread::Spread;
use crate::traces::Traces;
use crate::unloaded::skippable;
use crate::uses::{Owner, Use};

/// How many changes are spread once more, one by one, to name each cause of keeping everything.
const MAX_CAUSES: usize = 50;

/// What `changes` mean for the tests of `traces`.
pub fn decide(traces: &Traces, changes: &Changes, rules: &dyn Rules) -> Decisions {
    let started = Instant::now();
    let graph = Graph::new(traces, &changes.since_traced);
    tracing::debug!(elapsed = ?started.elapsed(), "built the graph");
    decide_in(&graph, changes, rules)
}

/// [`decide`] for each of several changes, such as past commits. Those that consist of edits alone
/// share one graph.
pub fn decide_each<'a>(
    traces: &'a Traces,
    all_changes: &'a [Changes],
    rules: &'a dyn Rules,
) -> impl Iterator<Item = Decisions> {
    let graph = Graph::new(traces, &[]);
    all_changes.iter().map(move |changes| {
        if changes.since_traced.is_empty() {
            decide_in(&graph, changes, rules)
        } else {
            decide(traces, changes, rules)
        }
    })
}

fn decide_in<'a>(graph: &Graph<'a>, changes: &'a Changes, rules: &dyn Rules) -> Decisions {
    let started = Instant::now();
    let spread = Spread::new(graph, changes.iter());
    tracing::debug!(reached = spread.reached.len(), elapsed = ?started.elapsed(), "spread the changes");

    let started = Instant::now();
    let exposure = Exposure::find(&spread, changes);
    let mut judge = Judge::new(&spread, &exposure, changes, rules);
    let mut tests = HashMap::with_capacity(graph.traces.tests.len());
    for (id, contexts) in &graph.traces.tests {
        let Some(&own_context) = contexts.first() else { continue };
        tests.insert(id.clone(), TracedTest { own_context, judged: judge.judge(id, contexts) });
    }

    let mut keep_all = files_that_keep_all(graph.traces, changes, rules);
    let may_leave_out = keep_all.iter().all(KeepAll::is_exposure) && changes.lock_files.is_empty();
    let mut exposes_all = exposure.everything.clone();
    sort_by_words(&mut exposes_all);
    keep_all.append(&mut exposes_all);
    keep_all.append(&mut causes_in_shared_work(&spread, changes));
    keep_all.extend(changes.lock_files.iter().cloned().map(KeepAll::LockFile));

    for cause in &keep_all {
        tracing::debug!(?cause, "every test is kept");
    }

    let skippable = skippable(&spread, changes, |id| {
        let is_unreached = tests
            .get(id)
            .is_some_and(|test| !test.judged.reason.keeps() || test.judged.reason.is_exposure());
        may_leave_out && is_unreached && !rules.always_runs(id)
    });
    let decisions = Decisions {
        tests,
        places: judge.places,
        keep_all,
        modules_to_load: modules_to_load(&spread),
        untested_functions: untested_functions(&spread),
        skippable,
    };
    tracing::debug!(
        traced = decisions.tests.len(),
        kept = decisions.tests.values().filter(|test| test.judged.reason.keeps()).count(),
        skippable_files = decisions.skippable.files.len(),
        elapsed = ?started.elapsed(),
        "judged the tests"
    );
    decisions
}

/// The changed files that count for every test, whatever its trace.
pub(crate) fn files_that_keep_all(
    traces: &Traces,
    changes: &Changes,
    rules: &dyn Rules,
) -> Vec<KeepAll> {
    let mut causes = Vec::new();
    for change in changes.iter() {
        match change {
            Change::Unread(path) => {
                causes.push(KeepAll::UnreadFile { path: path.clone(), level: traces.state.level });
            }
            Change::Declared(path) if rules.runs_everything(path) => {
                causes.push(KeepAll::Declared(path.clone()));
            }
            _ => {}
        }
    }
    causes
}

/// Each change that reaches the work which all tests share, and what that work did unseen.
fn causes_in_shared_work<'a>(spread: &Spread<'_, 'a>, changes: &'a Changes) -> Vec<KeepAll> {
    let graph = spread.graph;
    let mut shared = Vec::new();
    for (number, context) in (0..).zip(&graph.traces.contexts) {
        if context.owner == Owner::Everyone {
            shared.push(number);
        }
    }
    let mut causes = Vec::new();
    if let Some(cause) = first_reached(spread, &shared) {
        causes.push(cause);
        // One spread shows only the nearest cause, and a user has to deal with them all.
        if changes.iter().count() > 1 {
            for change in changes.iter().take(MAX_CAUSES) {
                causes.extend(first_reached(&Spread::new(graph, [change]), &shared));
            }
        }
    }
    for &context in &shared {
        if let Some(what) = graph.unseen_in(context) {
            causes.push(KeepAll::SharedWorkUnseen(what.into()));
        }
    }
    sort_by_words(&mut causes);
    causes
}

fn first_reached(spread: &Spread<'_, '_>, shared: &[u32]) -> Option<KeepAll> {
    let at = shared.iter().find_map(|&context| spread.reached.position(Node::Context(context)))?;
    let chain = explain::single_chain(spread, at);
    if shared.iter().any(|&context| reads_a_changed_setting(spread, context)) {
        return Some(KeepAll::SettingReached(chain));
    }
    Some(KeepAll::SharedWorkReached(chain))
}

fn modules_to_load(spread: &Spread<'_, '_>) -> Vec<ModuleToLoad> {
    let graph = spread.graph;
    let mut modules = Vec::new();
    for used in &graph.traces.uses {
        if let Use::Imports(path) = used
            && let Some(file) = graph.id(path)
            && spread.reached.contains(Node::Loading(file))
        {
            let mut loaders = Vec::new();
            for &context in graph.users_of(Node::of_module(file)) {
                loaders.push(Loader { context, size: graph.traces.context(context).uses.len() });
            }
            modules.push(ModuleToLoad { path: path.as_str().into(), loaders });
        }
    }
    modules
}

/// The functions that changed, and that no trace shows. A new one cannot be in any.
fn untested_functions(spread: &Spread<'_, '_>) -> Vec<String> {
    let graph = spread.graph;
    let state = &graph.traces.state;
    let mut names = Vec::new();
    if state.lacks_functions {
        return names;
    }
    for (at, node) in spread.reached.nodes().enumerate() {
        let Node::Definition(file, key) = node else { continue };
        let path = graph.path(file);
        if spread.reached.cause(at).is_none()
            && graph.definition(file, key).is_some_and(|definition| definition.is_body())
            && graph.users_of(node).is_empty()
            && let Some(traced) = state.sources.get(path)
            && traced.module.definitions.iter().any(|old| old.key == key)
        {
            names.push(format!("{path}::{}", shown(name_in(key))));
        }
    }
    names
}
