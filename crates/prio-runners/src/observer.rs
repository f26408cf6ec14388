//! Builds what a runner saw, one context at a time.

use indexmap::IndexSet;
use prio_impact::{Context, Input, Observed, Owner, Use};
use prio_suite::Environment;

/// The number of the context that counts for every test.
pub(crate) const EVERYONE: u32 = 0;

pub(crate) struct Observer {
    pub(crate) observed: Observed,
    uses: IndexSet<Use<u32>>,
}

impl Observer {
    /// Every test depends on the settings that have these `keys`.
    pub(crate) fn reading<'a>(
        environment: &Environment,
        keys: impl IntoIterator<Item = &'a String>,
    ) -> Self {
        let mut observer = Self { observed: Observed::default(), uses: IndexSet::new() };
        observer.observed.interpreter.clone_from(&environment.interpreter);
        observer.observed.environment.clone_from(&environment.settings);
        observer.observed.contexts.push(Context { owner: Owner::Everyone, uses: Vec::new() });
        let settings = keys.into_iter().cloned().map(Input::Setting);
        observer.add(EVERYONE, settings.map(Use::Reads));
        observer
    }

    /// A context that counts for the tests which name it.
    pub(crate) fn context(&mut self) -> u32 {
        self.observed.contexts.push(Context { owner: Owner::Tests, uses: Vec::new() });
        self.observed.contexts.len() as u32 - 1
    }

    pub(crate) fn number(&mut self, used: Use<u32>) -> u32 {
        self.uses.insert_full(used).0 as u32
    }

    pub(crate) fn add(&mut self, context: u32, uses: impl IntoIterator<Item = Use<u32>>) {
        let numbers = Vec::from_iter(uses.into_iter().map(|used| self.number(used)));
        self.observed.contexts[context as usize].uses.extend(numbers);
    }

    pub(crate) fn finish(self) -> Observed {
        Observed { uses: self.uses.into_iter().collect(), ..self.observed }
    }
}
