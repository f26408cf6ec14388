//! What each passing test depended on, and the state of all that.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use prio_source::{Modules, name_in};
use serde::{Deserialize, Serialize};

use crate::content::Content;
use crate::insight::Insight;
use crate::state::State;
use crate::uses::{Context, Owner, Use};
use crate::whole_file::WholeFile;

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
    /// The tests that a change has exposed, and that have not run since. Their traces still tell
    /// what reaches them.
    pub(crate) exposed: BTreeSet<String>,
    /// The tests of the last run that did not pass.
    pub(crate) not_passed: Vec<String>,
    /// The test files of which it is known which tests they have, in this state.
    pub(crate) whole_files: BTreeMap<String, WholeFile>,
}

/// Why some bytes hold no traces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// They are cut short or altered.
    #[error("the traces are damaged")]
    Damaged,
    /// They have another layout.
    #[error("the traces are from another release of prio")]
    OtherRelease,
}

impl Traces {
    /// Changes whenever definitions or traces do. Traces of another version are taken anew.
    const VERSION: u32 = 8;

    /// For the store, or a report.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(&(Self::VERSION, self)).expect("traces are plain data")
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (version, rest) =
            postcard::take_from_bytes::<u32>(bytes).map_err(|_| DecodeError::Damaged)?;
        if version != Self::VERSION {
            return Err(DecodeError::OtherRelease);
        }
        let traces: Self = postcard::from_bytes(rest).map_err(|_| DecodeError::Damaged)?;
        if !traces.numbers_are_in_range() {
            return Err(DecodeError::Damaged);
        }
        Ok(traces)
    }

    fn numbers_are_in_range(&self) -> bool {
        for context in &self.contexts {
            if !are_below(&context.uses, self.uses.len()) {
                return false;
            }
        }
        self.tests.values().all(|own| !own.is_empty() && are_below(own, self.contexts.len()))
    }

    /// What the tracer found out about the runs as a whole.
    pub fn insight(&self) -> &Insight {
        &self.state.insight
    }

    /// The folders and jars that their compiled classes were read from, if any.
    pub fn class_path(&self) -> &[String] {
        &self.state.class_path
    }

    /// Whether `folder` is the root, or tests have loaded code from below it.
    pub fn has_code_below(&self, folder: &str) -> bool {
        folder.is_empty() || self.state.has_source_below(folder)
    }

    /// Tells `modules` of the texts that were traced, so that none of those is parsed again.
    pub fn share_modules(&self, modules: &Modules) {
        for (path, source) in &self.state.sources {
            if let Content::Digest(digest) = source.content {
                modules.remember(path, digest, source.module.clone());
            }
        }
    }

    /// Each test with the functions that it or its fixtures entered, as paths and names.
    pub fn entered(&self) -> impl Iterator<Item = (&str, Vec<(&str, &str)>)> {
        self.tests.keys().map(|test| (test.as_str(), self.entered_by(test)))
    }

    fn entered_by(&self, test: &str) -> Vec<(&str, &str)> {
        let mut functions = Vec::new();
        for used in self.own_uses(test) {
            if let Use::Enters(path, key) = &self.uses[used] {
                functions.push((path.as_str(), name_in(key)));
            }
        }
        functions
    }

    /// The numbers of what `test` and its fixtures used, without the work that all tests share.
    pub(crate) fn own_uses(&self, test: &str) -> Vec<usize> {
        let mut uses = Vec::new();
        for &number in self.tests.get(test).into_iter().flatten() {
            let context = self.context(number);
            if context.owner == Owner::Tests {
                uses.extend(context.uses.iter().map(|&used| used as usize));
            }
        }
        uses
    }

    pub(crate) fn context(&self, number: u32) -> &Context<String> {
        &self.contexts[number as usize]
    }
}

fn are_below(numbers: &[u32], count: usize) -> bool {
    numbers.iter().all(|&number| (number as usize) < count)
}

/// Numbers uses and contexts. Equal ones, as the cases of one test often have, get one number.
#[derive(Default)]
pub(crate) struct Tables {
    uses: IndexSet<Use<String>, RandomState>,
    contexts: IndexSet<Context<String>, RandomState>,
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
