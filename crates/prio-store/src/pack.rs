//! Some runs of one scope, as bytes that another store can take in.

use std::collections::BTreeMap;

use prio_core::{Ids, Run};
use prio_suite::{Finding, Granularity, Listing, Pair, SetupCosts, Test, TestId};
use serde::{Deserialize, Serialize};

use crate::record::Batch;
use crate::results::PackedRun;
use crate::run_notes::RunNote;

const FORMAT: u32 = 1;

/// Runs, with all that ordering and confirming learn from them. Coverage is no part of it.
///
/// It is stored in postcard's format, so no field may be added or moved within one `FORMAT`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Pack {
    /// The scope.
    pub scope: String,
    /// Whether the runner orders files. A scope of no runner has none.
    pub(crate) by_file: Option<bool>,
    pub(crate) tests: Vec<PackTest>,
    /// Oldest first. They name a test by its position.
    pub(crate) runs: Vec<PackRun>,
    pub(crate) pairs: Vec<Pair>,
    /// What the shared set-ups took.
    pub setup_costs: SetupCosts,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PackTest {
    pub(crate) id: String,
    pub(crate) junit: Option<String>,
    pub(crate) file: Option<String>,
    pub(crate) is_listed: bool,
    pub(crate) former: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PackRun {
    pub(crate) id: String,
    pub(crate) time: i64,
    pub(crate) commit: Option<String>,
    pub(crate) branch: Option<String>,
    pub(crate) dirty: bool,
    pub(crate) partial: bool,
    pub(crate) results: PackedRun,
    pub(crate) note: RunNote,
    pub(crate) findings: BTreeMap<String, Finding>,
}

/// Why some bytes hold no pack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadPack {
    /// They are not what a pack is.
    Damaged,
    /// A later release wrote them.
    Newer,
}

impl Pack {
    /// What [`Store::record`](crate::Store::record) would keep of `batch`.
    pub fn of(scope: &str, batch: &Batch) -> Self {
        let mut pack = Self { scope: scope.into(), pairs: batch.pairs.clone(), ..Self::default() };
        let mut ids = Ids::new();
        if let Some(listing) = &batch.listing {
            pack.by_file = Some(listing.granularity == Granularity::File);
            for test in &listing.tests {
                if ids.intern(&test.id.text) == pack.tests.len() {
                    let former = test.former.clone();
                    pack.tests.push(PackTest { former, ..PackTest::new(test.id.clone(), true) });
                }
            }
        }
        let mut positions = Vec::new();
        let named = batch.history.tests.iter().chain(batch.deleted.iter().map(String::as_str));
        for (number, id) in named.enumerate() {
            let position = ids.intern(id);
            if position == pack.tests.len() {
                let file = batch.files.get(number).cloned().flatten();
                pack.tests.push(PackTest::new(TestId { file, ..TestId::new(id) }, false));
            }
            positions.push(position as i64);
        }
        let deleted = positions.split_off(batch.history.tests.len());
        for run in &batch.history.runs {
            let mut packed = PackRun::new(run, &positions, deleted.clone());
            packed.partial = batch.partial;
            packed.findings = batch.findings.clone();
            pack.runs.push(packed);
        }
        pack
    }

    /// The time and id of each of its runs, oldest first.
    pub fn stamps(&self) -> impl Iterator<Item = (i64, &str)> {
        self.runs.iter().map(|run| (run.time, run.id.as_str()))
    }

    /// Has all its runs count as those of `branch`, whatever they say.
    pub fn confine_to(&mut self, branch: &str) {
        for run in &mut self.runs {
            run.branch = Some(branch.into());
        }
    }

    /// The same pack always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(&(FORMAT, self)).expect("every sequence has a known length")
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadPack> {
        let (format, rest) = postcard::take_from_bytes::<u32>(bytes).or(Err(BadPack::Damaged))?;
        if format > FORMAT {
            return Err(BadPack::Newer);
        }
        let pack: Self = postcard::from_bytes(rest).or(Err(BadPack::Damaged))?;
        let tests = 0..pack.tests.len() as i64;
        for run in &pack.runs {
            if !run.results.has_rows_within(&tests)
                || !run.note.deleted.iter().all(|test| tests.contains(test))
            {
                return Err(BadPack::Damaged);
            }
        }
        if pack.setup_costs.values().any(|&seconds| prio_core::check_amount(seconds).is_err()) {
            return Err(BadPack::Damaged);
        }
        Ok(pack)
    }

    /// Its listed tests, if it is a runner's.
    pub(crate) fn listing(&self) -> Option<Listing> {
        let granularity = if self.by_file? { Granularity::File } else { Granularity::Test };
        let mut listing = Listing { granularity, ..Listing::default() };
        for test in self.tests.iter().filter(|test| test.is_listed) {
            let PackTest { id, junit, file, former, .. } = test;
            let id = TestId { text: id.clone(), junit: junit.clone(), file: file.clone() };
            listing.tests.push(Test { former: former.clone(), ..Test::from(id) });
        }
        Some(listing)
    }
}

impl PackTest {
    pub(crate) fn new(id: TestId, is_listed: bool) -> Self {
        Self { id: id.text, junit: id.junit, file: id.file, is_listed, former: None }
    }
}

impl PackRun {
    /// `positions` has the position in the pack for each test that `run` names.
    pub(crate) fn new(run: &Run, positions: &[i64], deleted: Vec<i64>) -> Self {
        Self {
            id: run.id.clone(),
            time: run.time.unwrap_or_default(),
            commit: run.commit.clone(),
            branch: run.branch.clone(),
            dirty: run.dirty,
            partial: false,
            results: PackedRun::new(&run.results, positions),
            note: RunNote::new(&run.results, deleted),
            findings: BTreeMap::new(),
        }
    }
}
