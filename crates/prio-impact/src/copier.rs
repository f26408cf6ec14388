//! Copies contexts from several traces into one table.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::traces::{Tables, Traces};
use crate::uses::Owner;

/// The contexts that have been copied so far.
#[derive(Default)]
pub(crate) struct Copies {
    tables: Tables,
    /// A cache's trace is all that it has ever done, so each owner's uses add up.
    work_of_code: BTreeMap<Owner<String>, Vec<u32>>,
}

/// Adds to [`Copies`] from one set of traces.
pub(crate) struct Copier<'a> {
    from: &'a Traces,
    to: &'a mut Copies,
    /// The new numbers of what has been copied.
    uses: HashMap<u32, u32>,
    contexts: HashMap<u32, u32>,
}

impl Copies {
    pub(crate) fn move_into(mut self, traces: &mut Traces) {
        for (owner, uses) in self.work_of_code {
            self.tables.add_context(owner, uses);
        }
        self.tables.move_into(traces);
    }
}

impl<'a> Copier<'a> {
    pub(crate) fn new(from: &'a Traces, to: &'a mut Copies) -> Self {
        Self { from, to, uses: HashMap::default(), contexts: HashMap::default() }
    }

    /// Copies the contexts of every test, and gives their new numbers.
    pub(crate) fn copy_tests(&mut self) -> BTreeMap<String, Vec<u32>> {
        let mut tests = Vec::with_capacity(self.from.tests.len());
        for (test, contexts) in &self.from.tests {
            let copies = contexts.iter().map(|&context| self.copy_context(context)).collect();
            tests.push((test.clone(), copies));
        }
        BTreeMap::from_iter(tests)
    }

    /// Copies the contexts that code owns and that are `wanted`, by their numbers.
    pub(crate) fn copy_work_of_code(&mut self, wanted: impl Fn(u32) -> bool) {
        for (number, context) in (0..).zip(&self.from.contexts) {
            if context.owner.is_code() && wanted(number) {
                let uses = self.copy_uses(number);
                self.to.work_of_code.entry(context.owner.clone()).or_default().extend(uses);
            }
        }
    }

    fn copy_context(&mut self, context: u32) -> u32 {
        if let Some(&number) = self.contexts.get(&context) {
            return number;
        }
        let uses = self.copy_uses(context);
        let number = self.to.tables.add_context(self.from.context(context).owner.clone(), uses);
        self.contexts.insert(context, number);
        number
    }

    fn copy_uses(&mut self, context: u32) -> Vec<u32> {
        let uses = &self.from.context(context).uses;
        let mut copies = Vec::with_capacity(uses.len());
        for &used in uses {
            let original = &self.from.uses[used as usize];
            let copy = self.uses.entry(used);
            copies.push(*copy.or_insert_with(|| self.to.tables.add_use(original.clone())));
        }
        copies
    }
}
