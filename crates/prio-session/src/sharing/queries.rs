//! What the commands that only read take from the bucket.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use prio_accounts::{Account, LeftOut};
use prio_bucket::Extent;
use prio_repo::{Error, Repository};
use prio_store::Store;

use super::accounts::{MOST_ACCOUNT_BYTES, left_out_name, read_account, read_left_out};
use super::fetch::{Fetcher, Runs};
use super::layout::{self, Kind, ROOTS, Side, stem, stem_of};
use super::remote::{MOST_BYTES, Remote};
use super::trouble::Trouble;

/// A command that reads a whole history waits so long for each step, once the bucket has answered.
const FOR_A_LONG_HISTORY: Duration = Duration::from_secs(600);

/// How much of the shared history a command needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// What `prio run` plans from.
    Recent,
    /// Every run of the default branch and of this one.
    Whole,
}

/// Brings the store at `path` up to date in `scope`, or in every scope, if there is a bucket.
pub fn fetch_history(
    repo: &Repository,
    path: &Path,
    scope: Option<&str>,
    depth: Depth,
) -> Result<Vec<Trouble>, Error> {
    let Some(remote) = Remote::of(repo)? else { return Ok(Vec::new()) };
    let store = match repo.create_store(path) {
        Ok(store) => store,
        Err(error) => return Ok(vec![error.into()]),
    };
    let fetcher = Fetcher { remote: &remote, repo, store: &store };
    let scopes = match scope {
        Some(scope) => Ok(vec![scope.to_string()]),
        None => scopes_in(fetcher),
    };
    let fetched = scopes
        .and_then(|scopes| scopes.iter().try_for_each(|scope| fetch_scope(fetcher, scope, depth)));
    if let Err(cause) = fetched {
        remote.note_unread(cause);
    }
    Ok(remote.take_troubles())
}

fn fetch_scope(fetcher: Fetcher, scope: &str, depth: Depth) -> Result<(), prio_bucket::Error> {
    fetcher.remote.start_next_suite();
    let mut listed = fetcher.list(scope, None)?;
    let mut runs = Runs::Few;
    if depth == Depth::Whole {
        fetcher.remote.start_over(FOR_A_LONG_HISTORY);
        listed = fetcher.list(scope, Some(Extent::Whole))?;
        runs = Runs::All;
    }
    fetcher.fetch_runs(scope, &listed, runs);
    fetcher.fetch_traces(scope, &listed, None);
    Ok(())
}

/// A folder's name is only a digest of its scope, so a new one takes a look at its newest run.
fn scopes_in(fetcher: Fetcher) -> Result<Vec<String>, prio_bucket::Error> {
    let remote = fetcher.remote;
    let mut known = fetcher.store.scopes().unwrap_or_default();
    let mut scopes = Vec::new();
    for side in [&Side::Default, &remote.side] {
        for name in remote.call(|bucket, deadline| bucket.folders(&side.histories(), deadline))? {
            let folder = format!("{}/{name}", side.histories());
            if !known.iter().any(|scope| side.history(scope) == folder) {
                remote.start_next_suite();
                let names =
                    remote.call(|bucket, end| bucket.list(&folder, Extent::First(50), end))?;
                let mut runs = Kind::Run.among(&names);
                let pack = runs.find_map(|run| fetcher.packs(&folder, &[run]).pop());
                known.extend(pack.map(|pack| pack.scope));
            }
            scopes.extend(known.iter().find(|scope| side.history(scope) == folder).cloned());
        }
    }
    scopes.sort_unstable();
    scopes.dedup();
    Ok(scopes)
}

/// The accounts of all jobs from the time `since` on, here and in the bucket. The store keeps those
/// that it lacked.
pub fn fetch_accounts(
    repo: &Repository,
    path: &Path,
    since: i64,
) -> Result<(Vec<Account>, Vec<Trouble>), Error> {
    let mut accounts = Store::open(path)?.accounts(since)?;
    let Some(remote) = Remote::of(repo)? else { return Ok((accounts, Vec::new())) };
    let mut known: HashSet<String> =
        accounts.iter().map(|account| stem(account.time, &account.id)).collect();
    let mut fetched = Vec::new();
    for root in ROOTS {
        match new_accounts(&remote, root, since, &mut known) {
            Ok(new) => fetched.extend(new),
            Err(cause) => remote.note_unread(cause),
        }
    }
    if !fetched.is_empty() {
        // It only saves the next report some time.
        let _ = repo.create_store(path).and_then(|store| store.save_accounts(&fetched));
    }
    accounts.append(&mut fetched);
    Ok((accounts, remote.take_troubles()))
}

fn new_accounts(
    remote: &Remote,
    root: &str,
    since: i64,
    known: &mut HashSet<String>,
) -> Result<Vec<Account>, prio_bucket::Error> {
    let folder = layout::accounts(root);
    // A bucket that hangs is given up on as soon as under any other command.
    remote.start_next_suite();
    remote.call(|bucket, deadline| bucket.list(&folder, Extent::First(1), deadline))?;
    remote.start_over(FOR_A_LONG_HISTORY);
    let end = layout::time_text(since.saturating_sub(1));
    let names =
        remote.call(|bucket, deadline| bucket.list(&folder, Extent::Before(&end), deadline))?;
    let mut lacking = Vec::new();
    for name in Kind::Account.among(&names) {
        if known.insert(stem_of(name).into()) {
            lacking.push(format!("{folder}/{name}"));
        }
    }
    let mut accounts = Vec::new();
    for (name, content) in remote.get_all(&lacking, MOST_ACCOUNT_BYTES) {
        match read_account(root, &name, &content) {
            Some(account) => accounts.push(account),
            None => remote.note_damaged(&name),
        }
    }
    Ok(accounts)
}

/// The tests that the job of `account` left out. `None` if their list is not kept.
pub fn fetch_left_out(
    repo: &Repository,
    path: &Path,
    account: &Account,
) -> Result<(Option<Vec<LeftOut>>, Vec<Trouble>), Error> {
    if account.left_out.count == 0 {
        return Ok((Some(Vec::new()), Vec::new()));
    }
    let kept_here = Store::open(path)?.left_out(&account.id)?;
    let (None, Some(remote)) = (&kept_here, Remote::of(repo)?) else {
        return Ok((kept_here, Vec::new()));
    };
    let names = ROOTS.map(|root| left_out_name(root, account));
    let mut tests = None;
    for (name, content) in remote.get_all(&names, MOST_BYTES) {
        match read_left_out(&content) {
            Some(read) => _ = tests.get_or_insert(read),
            None => remote.note_damaged(&name),
        }
    }
    Ok((tests, remote.take_troubles()))
}
