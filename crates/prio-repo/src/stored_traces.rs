//! Traces, from the store and into it.

use std::time::Instant;

use prio_impact::{DecodeError, Rules, Traces};
use prio_store::Store;

use crate::error::Error;
use crate::trees::WorkTree;

/// What the store has of a scope's traces.
#[derive(Debug)]
pub enum StoredTraces {
    /// No run has been traced.
    Missing,
    /// They are damaged, or another release's.
    Unreadable(DecodeError),
    /// They.
    Found(Box<Traces>),
}

impl StoredTraces {
    /// Those of `interpreter`, or else the newest.
    pub fn load(store: &Store, scope: &str, interpreter: Option<&str>) -> Result<Self, Error> {
        let Some(bytes) = store.traces(scope, interpreter)? else { return Ok(Self::Missing) };
        let started = Instant::now();
        let decoded = Traces::from_bytes(&bytes);
        tracing::debug!(bytes = bytes.len(), took = ?started.elapsed(), "decoded the traces");
        match decoded {
            Ok(traces) => Ok(Self::Found(Box::new(traces))),
            Err(cause) => Ok(Self::Unreadable(cause)),
        }
    }

    /// The traces, if there are any to use.
    pub fn found(&self) -> Option<&Traces> {
        match self {
            Self::Found(traces) => Some(traces),
            Self::Missing | Self::Unreadable(_) => None,
        }
    }
}

/// A run's traces on their way into the store.
pub struct TracesUpdate<'a> {
    /// The scope.
    pub scope: &'a str,
    /// What ran the tests.
    pub interpreter: &'a str,
    /// The tests that are gone from the suite.
    pub deleted: &'a [String],
    /// The files that the earlier traces are checked against.
    pub tree: &'a WorkTree<'a>,
    /// Which of those count.
    pub rules: &'a dyn Rules,
}

impl TracesUpdate<'_> {
    /// Adds the traces that `make` gives, from the earlier ones if it likes. Those are read as the
    /// only writer, since another run may have added some meanwhile.
    pub fn save(
        &self,
        store: &Store,
        make: impl FnOnce(Option<&Traces>) -> Traces,
    ) -> Result<(), Error> {
        store.update_traces(self.scope, self.interpreter, |bytes| {
            let earlier = bytes.and_then(|bytes| Traces::from_bytes(&bytes).ok());
            let newer = make(earlier.as_ref());
            earlier
                .unwrap_or_default()
                .merged(newer, self.deleted, self.tree, self.rules)
                .to_bytes()
        })?;
        Ok(())
    }
}
