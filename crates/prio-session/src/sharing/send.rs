//! Sends a job's results. Each goes to the outbox first and has a name that its run decides, so a
//! failure or a kill at any point loses and doubles nothing.

use std::cell::Cell;
use std::time::Duration;

use prio_accounts::Account;
use prio_bucket::{Added, Error, Extent, Outbox, Packed};
use prio_repo::{Job, RunReport, SavedTraces, Workspace, default_store, join_parts, record_run};
use prio_store::{Batch, Pack, Store};
use prio_suite::{SetupCosts, hex_digest};

use super::accounts::{account_name, left_out_name, packed};
use super::fetch::Fetcher;
use super::layout::{Kind, Side, stem};
use super::remote::{BEFORE_TESTS, MOST_BYTES, Remote};
use super::shards::{ShardedRun, run_by_no_shard};
use super::trouble::Trouble;
use super::upkeep;

/// A job waits no longer than this for a bucket that has worked so far.
const AFTER_TESTS: Duration = Duration::from_secs(60);

/// A run that the store has, and the passing states that it has led to.
pub(crate) struct SavedRun {
    scope: String,
    time: i64,
    id: String,
    pub(crate) states: Vec<SavedTraces>,
}

impl SavedRun {
    /// For the one run of `batch`, with no states yet.
    pub(crate) fn of(scope: &str, batch: &Batch) -> Self {
        let run = &batch.history.runs[0];
        let time = run.time.unwrap_or_default();
        Self { scope: scope.into(), time, id: run.id.clone(), states: Vec::new() }
    }
}

pub(crate) struct Sender<'a> {
    remote: &'a Remote,
    workspace: &'a Workspace<'a>,
    outbox: Outbox,
    /// The account of this job, which goes last so that it has the time of sending the rest.
    account: String,
    /// What follows the names of this job's parts in the outbox, where another attempt's may wait.
    mark: String,
    has_lost_any: Cell<bool>,
}

impl<'a> Sender<'a> {
    /// It puts `job` in the outbox, as it stands so far.
    pub(crate) fn new(remote: &'a Remote, workspace: &'a Workspace<'a>, job: &Job) -> Self {
        remote.start_over(if remote.has_failed() { BEFORE_TESTS } else { AFTER_TESTS });
        let root = remote.side.root();
        let sender = Self {
            remote,
            workspace,
            outbox: Outbox::new(default_store(workspace.repo().root()).with_file_name("outbox")),
            account: account_name(root, &job.account),
            mark: hex_digest([&job.account.id]),
            has_lost_any: Cell::new(false),
        };
        sender.queue(&sender.account, &packed(&job.account));
        if !job.left_out.is_empty() {
            sender.queue(&left_out_name(root, &job.account), &packed(&job.left_out));
        }
        sender
    }

    pub(crate) fn queue_run(&self, scope: &str, batch: &Batch, setup_costs: &SetupCosts) {
        if let Some((name, object)) = run_object(&self.remote.side, scope, batch, setup_costs) {
            self.queue(&name, &object);
        }
    }

    /// `suite` tells it from the other suites of `run`.
    pub(crate) fn queue_part(&self, run: &ShardedRun, suite: &str, report: &RunReport) {
        let name = format!("{}.{}", run.part_name(self.remote, suite), self.mark);
        self.queue(&name, &Packed::new(&report.to_bytes()));
    }

    fn queue(&self, name: &str, object: &Packed) {
        if let Err(error) = self.outbox.put(name, object) {
            self.has_lost_any.set(true);
            self.remote.note(Trouble::NoOutbox(error));
        }
    }

    /// Sends all that waits but this job's account.
    pub(crate) fn send_results(&self, store: Option<&Store>) {
        for name in self.outbox.names() {
            if name != self.account && self.is_this_sides(&name) {
                self.send(&name, store);
            }
        }
    }

    /// Sends the states that a run has led to, and keeps its scope quick to fetch.
    pub(crate) fn follow_up(&self, store: &Store, run: &SavedRun) {
        if self.remote.has_failed() {
            return;
        }
        let stem = stem(run.time, &run.id);
        if let Err(cause) = upkeep::after_run(self.fetcher(store), &run.scope, &stem, &run.states) {
            self.note_unsent(cause);
        }
    }

    /// Gives the prefix that has the results, if all have arrived.
    pub(crate) fn finish(self, account: &Account) -> Option<String> {
        self.queue(&self.account, &packed(account));
        self.send(&self.account, None);
        if self.remote.has_failed() || self.has_lost_any.get() {
            return None;
        }
        Some(self.remote.own_prefix())
    }

    /// On a machine that serves several branches, a job may write only under its own prefix, and
    /// join only its own branch's parts.
    fn is_this_sides(&self, name: &str) -> bool {
        let side = &self.remote.side;
        let is_a_part = name.contains(".part.");
        name.starts_with(side.root()) && (!is_a_part || name.starts_with(&side.shards()))
    }

    fn send(&self, name: &str, store: Option<&Store>) {
        let object = match self.outbox.get(name) {
            Ok(Some(object)) => object,
            Ok(None) => return,
            Err(error) => return self.remote.note(Trouble::NoOutbox(error)),
        };
        let sent = match name.rsplit_once('.') {
            Some((part, mark)) if part.ends_with(".part") => {
                // Traces can only be joined on the files that they were taken on.
                self.send_part(part, &object, store.filter(|_| mark == self.mark))
            }
            _ => self.add(name, &object).map(drop),
        };
        match sent {
            Ok(()) => self.outbox.remove(name),
            Err(Error::Damaged) => {
                self.remote.note(Trouble::Damaged(format!("`{name}` in the outbox")));
                self.outbox.remove(name);
            }
            Err(cause) => self.note_unsent(cause),
        }
    }

    /// The first part to arrive for each shard belongs to the run, which the last one joins. A later
    /// attempt of a shard is a run of its own.
    fn send_part(&self, name: &str, object: &Packed, store: Option<&Store>) -> Result<(), Error> {
        let content = object.content(MOST_BYTES)?;
        let mut own = RunReport::from_bytes(&content).ok_or(Error::Damaged)?;
        if self.add(name, object)? == Added::NameInUse {
            let first = self.remote.get_all(&[name.into()], MOST_BYTES).pop();
            self.remote.check()?;
            if first.is_none_or(|(_, first)| first != content) {
                own.batch.partial = true;
                return self.send_whole(join_parts(vec![own]), store);
            }
        }

        let (folder, _) = name.rsplit_once('/').unwrap_or_default();
        let names = self.remote.call(|bucket, end| bucket.list(folder, Extent::Whole, end))?;
        let count = own.shard.map_or(1, |shard| shard.count());
        if names.len() < count {
            return Ok(());
        }
        let mut parts = self.parts(folder, &names);
        self.remote.check()?;
        if parts.is_empty() {
            parts.push(own);
        }
        let unrun = run_by_no_shard(&parts);
        if !unrun.is_empty() && parts.len() == count {
            self.remote.note(Trouble::RunByNoShard(unrun));
        }
        parts[0].batch.partial |= parts.len() < count;
        self.send_whole(join_parts(parts), store)
    }

    /// Those that are whole, in the order of their shards.
    fn parts(&self, folder: &str, names: &[String]) -> Vec<RunReport> {
        let names: Vec<String> = names.iter().map(|name| format!("{folder}/{name}")).collect();
        let mut parts = Vec::new();
        for (name, content) in self.remote.get_all(&names, MOST_BYTES) {
            match RunReport::from_bytes(&content) {
                Some(part) => parts.push(part),
                None => self.remote.note_damaged(&name),
            }
        }
        parts.sort_by_key(|part| part.shard.map(|shard| shard.index()));
        parts
    }

    fn send_whole(&self, run: RunReport, store: Option<&Store>) -> Result<(), Error> {
        let RunReport { scope, batch, setup_costs, .. } = &run;
        let Some((name, object)) = run_object(&self.remote.side, scope, batch, setup_costs) else {
            return Ok(());
        };
        self.add(&name, &object)?;
        let Some(store) = store else { return Ok(()) };

        // A shard that runs again adds to what the whole run has shown since.
        let fetcher = self.fetcher(store);
        let listed = fetcher.list(scope, None)?;
        for traces in &run.traces {
            fetcher.fetch_traces(scope, &listed, Some(&traces.interpreter));
        }
        let saved = SavedRun::of(scope, batch);
        match record_run(self.workspace, store, run) {
            Ok(states) => self.follow_up(store, &SavedRun { states, ..saved }),
            Err(error) => self.remote.note(error.into()),
        }
        Ok(())
    }

    fn add(&self, name: &str, object: &Packed) -> Result<Added, Error> {
        self.remote.call(|bucket, deadline| bucket.add(name, object, deadline))
    }

    fn fetcher<'s>(&'s self, store: &'s Store) -> Fetcher<'s> {
        Fetcher { remote: self.remote, repo: self.workspace.repo(), store }
    }

    fn note_unsent(&self, cause: Error) {
        self.remote.note(Trouble::CannotSend { address: self.remote.address.clone(), cause });
    }
}

/// `None` if no test ran.
fn run_object(
    side: &Side,
    scope: &str,
    batch: &Batch,
    setup_costs: &SetupCosts,
) -> Option<(String, Packed)> {
    let run = batch.history.runs.first().filter(|run| !run.results.is_empty())?;
    let name = Kind::Run.name(&stem(run.time.unwrap_or_default(), &run.id));
    let mut pack = Pack::of(scope, batch);
    pack.setup_costs.clone_from(setup_costs);
    Some((format!("{}/{name}", side.history(scope)), Packed::new(&pack.to_bytes())))
}
