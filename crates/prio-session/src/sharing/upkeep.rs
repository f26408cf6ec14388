//! The objects that only save time: traces and snapshots. Newer ones replace them, so they do not
//! wait in the outbox, and they are the only objects that prio deletes.

use prio_bucket::{Error, Packed};
use prio_repo::SavedTraces;

use super::fetch::{Fetcher, Runs, WINDOW};
use super::layout::{Kind, Side, stem};
use super::remote::Remote;
use super::traces;

/// A new snapshot is made once so many runs have come after the last.
const RUNS_BETWEEN_SNAPSHOTS: usize = 8;
const SNAPSHOTS_KEPT: usize = 4;

/// For the run of `scope` whose objects start with `stem`, and which has led to `states`.
pub(super) fn after_run(
    fetcher: Fetcher,
    scope: &str,
    stem: &str,
    states: &[SavedTraces],
) -> Result<(), Error> {
    let remote = fetcher.remote;
    let folder = remote.side.history(scope);
    let mut sent = Vec::new();
    for saved in states {
        let (name, object) = traces::object_of(stem, saved);
        remote
            .call(|bucket, deadline| bucket.add(&format!("{folder}/{name}"), &object, deadline))?;
        sent.push(name);
    }
    let listed = fetcher.list(scope, None)?;
    let names = if remote.side == Side::Default { &listed.default } else { &listed.branch };
    for name in &sent {
        delete(remote, &folder, traces::replaced_by(name, names));
    }
    if remote.side == Side::Default && needs_snapshot(names) {
        fetcher.fetch_runs(scope, &listed, Runs::Window);
        add_snapshot(fetcher, scope)?;
        delete(remote, &folder, Kind::Snapshot.among(names).skip(SNAPSHOTS_KEPT - 1).collect());
    }
    Ok(())
}

/// The first one is made at once, and so takes along the history that a team already has.
fn needs_snapshot(names: &[String]) -> bool {
    let Some(newest) = Kind::Snapshot.among(names).next() else { return true };
    Kind::Run.among(names).filter(|run| *run < newest).count() > RUNS_BETWEEN_SNAPSHOTS
}

fn add_snapshot(fetcher: Fetcher, scope: &str) -> Result<(), Error> {
    let Fetcher { remote, repo, store } = fetcher;
    let pack = match store.pack(scope, repo.checkout().default_branch.as_deref(), WINDOW) {
        Ok(pack) => pack,
        Err(error) => {
            remote.note(error.into());
            return Ok(());
        }
    };
    let Some((time, id)) = pack.stamps().last() else { return Ok(()) };
    let name = format!("{}/{}", Side::Default.history(scope), Kind::Snapshot.name(&stem(time, id)));
    let object = Packed::new(&pack.to_bytes());
    remote.call(|bucket, deadline| bucket.add(&name, &object, deadline).map(drop))
}

/// A policy may forbid it, and leave that to the bucket's own rules.
fn delete(remote: &Remote, folder: &str, names: Vec<&String>) {
    let _ = remote.call(|bucket, deadline| {
        let _ =
            names.iter().try_for_each(|name| bucket.delete(&format!("{folder}/{name}"), deadline));
        Ok(())
    });
}
