//! Traces, from the store and into it.

use std::time::Instant;

use prio_impact::{DecodeError, Environment, Outline, Rules, Traces, Tree};
use prio_store::{Batch, Choice, PassingState, Store};

use crate::error::Error;
use crate::repository::Repository;
use crate::trees::WorkTree;
use crate::workspace::Workspace;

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
    /// Those of `interpreter`, or else of the one that ran last, whose state is nearest to the files of
    /// `workspace` and to `environment`.
    pub fn load(
        workspace: &Workspace,
        store: &Store,
        scope: &str,
        interpreter: Option<&str>,
        environment: Option<&Environment>,
    ) -> Result<Self, Error> {
        let tree = workspace.unlisted_tree();
        let choose = |outlines: &[Vec<u8>]| {
            let branch = workspace.repo().checkout().branch.as_deref();
            nearest(outlines, &tree, environment, branch.unwrap_or_default())
        };
        let own_branch = workspace.repo().branch_of_traces();
        let choice = Choice { branch: own_branch.as_deref(), choose: &choose };
        let Some(bytes) = store.traces(scope, interpreter, choice)? else {
            return Ok(Self::Missing);
        };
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

/// A passing state that has just been stored.
pub struct SavedTraces {
    /// What ran its tests.
    pub interpreter: String,
    /// The state.
    pub state: PassingState,
}

/// A run's traces on their way into the store.
pub struct TracesUpdate<'a> {
    /// The repository.
    pub repo: &'a Repository,
    /// The scope.
    pub scope: &'a str,
    /// What ran the tests.
    pub interpreter: &'a str,
    /// What they ran in, if that is known.
    pub environment: Option<&'a Environment>,
    /// The run.
    pub batch: &'a Batch,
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
    ) -> Result<SavedTraces, Error> {
        let run = self.batch.history.runs.first();
        let branch = run.and_then(|run| run.branch.as_deref()).unwrap_or_default();
        let is_dirty = run.is_some_and(|run| run.dirty);
        let choose = |outlines: &[Vec<u8>]| nearest(outlines, self.tree, self.environment, branch);
        let only_on = self.repo.branch_of_traces();
        let choice = Choice { branch: only_on.as_deref(), choose: &choose };
        let state = store.update_traces(self.scope, self.interpreter, choice, |bytes| {
            let earlier = bytes.and_then(|bytes| Traces::from_bytes(&bytes).ok());
            let newer = make(earlier.as_ref());
            let deleted = &self.batch.deleted;
            let traces = earlier.unwrap_or_default().merged(newer, deleted, self.tree, self.rules);
            let outline = traces.outline(self.tree, branch);
            // Work on one branch, in one environment, keeps two states: the last commit's and the last
            // edit's. So it never crowds out those that one may come back to.
            let place = format!("{branch} {is_dirty} {:x}", traces.digest_of_settings());
            PassingState {
                place,
                only_on: only_on.clone(),
                origin: None,
                outline: outline.to_bytes(),
                traces: traces.to_bytes(),
            }
        })?;
        Ok(SavedTraces { interpreter: self.interpreter.into(), state })
    }
}

fn nearest(
    outlines: &[Vec<u8>],
    tree: &dyn Tree,
    environment: Option<&Environment>,
    branch: &str,
) -> usize {
    let outlines: Vec<Outline> = outlines.iter().map(|bytes| Outline::from_bytes(bytes)).collect();
    Outline::nearest(&outlines, tree, environment, branch)
}
