//! What each passing test depended on, and the state of all that.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use prio_source::name_in;
use serde::{Deserialize, Serialize};

use crate::state::State;
use crate::{Input, WholeFile};

/// The traces of one suite. They all hold for one state of the code.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Traces {
    /// What ran the tests. Traces are kept for each interpreter.
    pub interpreter: String,
    /// What prio itself took in the last run, to plan it and to make these.
    pub own_seconds: f64,
    pub(crate) state: State,
    pub(crate) uses: Vec<Use<String>>,
    pub(crate) contexts: Vec<Context<String>>,
    /// Each test's own context, and then those that it shares.
    pub(crate) tests: BTreeMap<String, Vec<u32>>,
    /// The tests of the last run that did not pass.
    pub(crate) unvouched: Vec<String>,
    /// The test files of which it is known which tests they have, in this state.
    pub(crate) whole_files: BTreeMap<String, WholeFile>,
}

/// How much of what happened was seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fidelity {
    /// The functions, modules, files and processes.
    #[default]
    Traced,
    /// Every function that each test ran, and nothing else.
    Functions,
    /// Only some of those. What a test shared with another may be missing, so a change to a function
    /// counts for all that mentions it.
    Coverage,
}

/// One thing that a context depends on. `P` is a place in a file: a line, or a definition's key.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use<P> {
    /// It entered a function.
    Enters(String, P),
    /// It read a function's signature.
    Inspects(String, P),
    /// It is, or belongs to, this name at the top of a file.
    Names(String, String),
    /// It got hold of a module by a computed name, and may read any name in it.
    ReadsNames(String),
    /// It was the first to import a module.
    Loads(String),
    /// What a module does as a whole applies to it.
    Within(String),
    /// The same for a module that each test loads for itself, and so fails on if it is broken.
    Imports(String),
    /// It entered each function of a file but those of these names. Only a runner says this.
    EntersAllBut(String, Vec<String>),
    /// It read something other than code.
    Reads(Input),
    /// It did what no trace shows. The text follows the words "the test".
    Unseen(String),
}

/// A piece of work, and what it used, by numbers.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Context<P> {
    /// Whom it counts for.
    pub owner: Owner<P>,
    /// What it used.
    pub uses: Vec<u32>,
}

/// Whom a context counts for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner<P> {
    /// The tests that name it: it is a test itself, a shared fixture, or the collecting of a file.
    Tests,
    /// The same for what ran outside all those, which every test of the run names.
    Everyone,
    /// A statement at the top of a file.
    Statement(String, P),
    /// A function that is not entered once it has its result.
    Cache(String, P),
    /// A function that keeps results itself.
    Keeper(String, P),
}

impl Traces {
    /// Changes whenever definitions or traces do. Traces of another version are taken anew.
    const VERSION: u32 = 3;

    /// For the store, or a report.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(&(Self::VERSION, self)).expect("traces are plain data")
    }

    /// The error says why `bytes` hold none.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        const DAMAGED: &str = "the traces are damaged";
        let (version, rest): (u32, _) = postcard::take_from_bytes(bytes).or(Err(DAMAGED))?;
        if version != Self::VERSION {
            return Err("the traces are from another release of prio");
        }
        let traces: Self = postcard::from_bytes(rest).or(Err(DAMAGED))?;
        let are_below = |numbers: &[u32], count| numbers.iter().all(|&it| (it as usize) < count);
        let is_whole = traces.contexts.iter().all(|it| are_below(&it.uses, traces.uses.len()))
            && traces
                .tests
                .values()
                .all(|it| !it.is_empty() && are_below(it, traces.contexts.len()));
        is_whole.then_some(traces).ok_or(DAMAGED)
    }

    /// Each test with the functions that it or its fixtures entered, as paths and names.
    pub fn entered(&self) -> impl Iterator<Item = (&str, Vec<(&str, &str)>)> {
        self.tests.iter().map(|(test, contexts)| {
            let contexts = contexts.iter().map(|&it| &self.contexts[it as usize]);
            let uses = contexts.filter(|it| it.owner == Owner::Tests).flat_map(|it| &it.uses);
            let functions = uses.filter_map(|&used| match &self.uses[used as usize] {
                Use::Enters(path, key) => Some((path.as_str(), name_in(key))),
                _ => None,
            });
            (test.as_str(), functions.collect())
        })
    }
}

/// Numbers uses and contexts. Equal ones, as the cases of one test often have, get one number.
#[derive(Default)]
pub(crate) struct Tables {
    uses: IndexSet<Use<String>, foldhash::fast::RandomState>,
    contexts: IndexSet<Context<String>, foldhash::fast::RandomState>,
}

impl Tables {
    pub(crate) fn add_use(&mut self, used: Use<String>) -> u32 {
        self.uses.insert_full(used).0 as u32
    }

    pub(crate) fn add_context(&mut self, owner: Owner<String>, mut uses: Vec<u32>) -> u32 {
        uses.sort_unstable();
        uses.dedup();
        self.contexts.insert_full(Context { owner, uses }).0 as u32
    }

    pub(crate) fn move_into(self, traces: &mut Traces) {
        traces.uses = self.uses.into_iter().collect();
        traces.contexts = self.contexts.into_iter().collect();
    }
}
