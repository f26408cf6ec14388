//! Packs, out of the store and into it.

use std::time::Instant;

use prio_core::Run;
use prio_suite::{Granularity, TestId};
use rusqlite::Connection;

use crate::branches::Branches;
use crate::error::{Cause, Error};
use crate::pack::{Pack, PackRun, PackTest};
use crate::record::add_listing;
use crate::runs::{self, LoadedRun, RunReader};
use crate::store::Store;
use crate::test_index::TestIndex;
use crate::test_rows::TestWriter;
use crate::{cache, findings, runner_notes, scopes, sql};

/// Marks a test that no packed run has named yet.
const NO_POSITION: i64 = -1;

impl Store {
    /// The time and id of each run of `scope`.
    pub fn run_stamps(&self, scope: &str) -> Result<Vec<(i64, String)>, Error> {
        self.read(|db| Ok(sql::pairs(db, "SELECT time, id FROM run WHERE scope = ?", [scope])?))
    }

    /// The last `count` runs of `scope` that are of `branch` or of none.
    pub fn pack(&self, scope: &str, branch: Option<&str>, count: usize) -> Result<Pack, Error> {
        let mut pack = self.read(|db| pack_runs(db, scope, branch, count))?;
        pack.pairs = self.pairs(scope)?;
        pack.setup_costs = self.setup_costs(scope)?;
        Ok(pack)
    }

    /// Adds the runs of `packs` that `scope` lacks, all or none. `branches` only tells which summary
    /// to have ready.
    pub fn unpack(&self, scope: &str, packs: &[Pack], branches: &Branches) -> Result<(), Error> {
        let started = Instant::now();
        self.write(|db| {
            scopes::add(db, scope)?;
            let mut tests = TestWriter::load(db, scope)?;
            for pack in packs {
                add_pack(db, scope, pack, &mut tests)?;
            }
            let index = TestIndex::from_rows(db, scope, tests.rows(), None)?;
            cache::refresh(db, scope, &index, branches)
        })?;
        tracing::debug!(scope, packs = packs.len(), took = ?started.elapsed(), "unpacked");
        Ok(())
    }
}

fn pack_runs(
    db: &Connection,
    scope: &str,
    branch: Option<&str>,
    count: usize,
) -> Result<Pack, Cause> {
    let index = TestIndex::load(db, scope, None)?;
    let mut headers = runs::headers(db, scope, &index)?;
    headers.retain(|header| header.run.branch.is_none() || header.run.branch.as_deref() == branch);
    let reader = RunReader::new(db, &index);
    let mut junit_ids = vec![None; index.tests.len()];
    for (junit, &test) in &index.junit_ids {
        junit_ids[test] = junit_ids[test].max(Some(junit));
    }

    let mut pack = Pack { scope: scope.into(), ..Pack::default() };
    if index.takes_over {
        pack.by_file = Some(index.granularity == Granularity::File);
    }
    let mut positions = vec![NO_POSITION; index.tests.len()];
    for header in headers.split_off(headers.len().saturating_sub(count)) {
        let findings = findings::of_run(db, header.number)?;
        let Some(LoadedRun { run, partial, deleted }) = reader.load(header)? else { continue };
        for test in run.results.iter().map(|result| result.test).chain(deleted.iter().copied()) {
            if positions[test] == NO_POSITION {
                positions[test] = pack.tests.len() as i64;
                let text = index.tests[test].into();
                let id = TestId {
                    text,
                    junit: junit_ids[test].cloned(),
                    file: index.files[test].clone(),
                };
                pack.tests.push(PackTest::new(id, index.takes_over));
            }
        }
        let deleted = deleted.iter().map(|&test| positions[test]).collect();
        let findings = findings.into_iter().collect();
        pack.runs.push(PackRun { partial, findings, ..PackRun::new(&run, &positions, deleted) });
    }
    Ok(pack)
}

fn add_pack(
    db: &Connection,
    scope: &str,
    pack: &Pack,
    tests: &mut TestWriter,
) -> Result<(), Cause> {
    if let Some(listing) = pack.listing() {
        add_listing(db, scope, &listing, tests)?;
    }
    let mut rows = Vec::with_capacity(pack.tests.len());
    for test in &pack.tests {
        rows.push(tests.add_reported(&test.id, test.file.as_deref())?);
    }
    for run in &pack.runs {
        add_run(db, scope, run, &rows)?;
    }
    for pair in &pack.pairs {
        runner_notes::add_pair(db, scope, pair)?;
    }
    for (setup, &seconds) in &pack.setup_costs {
        runner_notes::add_setup_cost(db, scope, setup, seconds)?;
    }
    Ok(())
}

/// `rows` has the row in `test` for each of the pack's tests.
fn add_run(db: &Connection, scope: &str, packed: &PackRun, rows: &[i64]) -> Result<(), Cause> {
    let mut run = Run::new(&packed.id, Vec::new());
    run.commit.clone_from(&packed.commit);
    run.branch.clone_from(&packed.branch);
    run.dirty = packed.dirty;
    let Some(number) = runs::add_header(db, scope, &run, packed.time, packed.partial)? else {
        return Ok(());
    };
    db.prepare_cached("INSERT INTO fetched VALUES (?)")?.execute([number])?;
    packed.results.renumbered(rows).save(db, number)?;
    let deleted = packed.note.deleted.iter().map(|&test| rows[test as usize]).collect();
    let mut note = packed.note.clone();
    note.deleted = deleted;
    note.save(db, number)?;
    findings::add(db, number, &packed.findings)
}
