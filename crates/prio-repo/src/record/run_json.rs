//! The JSON of a run report. It only gains keys, and `format` and `schema` come first.

use std::collections::BTreeMap;
use std::mem;

use prio_accounts::{Account, LeftOut};
use prio_core::{Ids, Outcome, Run, TestResult, check_amount};
use prio_store::Batch;
use prio_suite::{Finding, Granularity, Listing, Pair, SetupCosts, Test, TestId};
use serde::{Deserialize, Serialize};

use super::coverage_json::SnapshotJson;
use super::error::BadInput;

pub(super) const FORMAT: &str = "prio-run";
pub(super) const SCHEMA: u32 = 1;

/// The keys that say what a file is.
#[derive(Deserialize)]
pub(super) struct HeadJson {
    pub(super) format: Option<String>,
    pub(super) schema: Option<u32>,
}

/// One suite's run.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct RunJson {
    format: String,
    schema: u32,
    pub(super) scope: String,
    /// A hash of the listed tests, their costs and the number of shards. Empty without shards.
    pub(super) fingerprint: String,
    /// Such as `2/4`.
    pub(super) shard: Option<String>,
    /// The run's id.
    run: String,
    /// Its start, in Unix milliseconds.
    time: Option<i64>,
    commit: Option<String>,
    branch: Option<String>,
    dirty: bool,
    /// Whether the run was filtered, cut short or limited.
    partial: bool,
    /// Whether the runner orders files.
    by_file: bool,
    listed: Option<Vec<ListedJson>>,
    /// The tests that the runner no longer has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    deleted: Vec<String>,
    results: Vec<ResultJson>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    findings: BTreeMap<String, Finding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pairs: Vec<Pair>,
    /// With the text of each measured file that git tracks, and a digest of the others.
    coverage: Vec<SnapshotJson>,
    /// In base64, with a checksum. A release with another format of traces ignores them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) traces: Vec<String>,
    /// The seconds that each shared set-up took.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) setups: SetupCosts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) account: Option<Account>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) left_out: Vec<LeftOut>,
    /// In the first suite of a command, the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) more: Vec<RunJson>,
}

impl RunJson {
    /// The keys that `batch` gives. The others are left empty.
    pub(super) fn from_batch(batch: &Batch) -> Self {
        let mut json = Self {
            format: FORMAT.into(),
            schema: SCHEMA,
            partial: batch.partial,
            deleted: batch.deleted.clone(),
            findings: batch.findings.clone(),
            pairs: batch.pairs.clone(),
            coverage: batch.coverage.iter().map(SnapshotJson::from).collect(),
            ..Self::default()
        };
        if let Some(run) = batch.history.runs.first() {
            json.run.clone_from(&run.id);
            json.time = run.time;
            json.commit.clone_from(&run.commit);
            json.branch.clone_from(&run.branch);
            json.dirty = run.dirty;
            for result in &run.results {
                json.results.push(ResultJson::new(result, &batch.history.tests));
            }
        }
        if let Some(listing) = &batch.listing {
            json.by_file = listing.granularity == Granularity::File;
            json.listed = Some(listing.tests.iter().map(ListedJson::from).collect());
        }
        json
    }

    /// Moves out the keys that make a batch, which has one run.
    pub(super) fn take_batch(&mut self) -> Result<Batch, BadInput> {
        let mut batch = Batch {
            partial: self.partial,
            listing: self.take_listing(),
            deleted: mem::take(&mut self.deleted),
            findings: mem::take(&mut self.findings),
            pairs: mem::take(&mut self.pairs),
            coverage: self.coverage.drain(..).map(SnapshotJson::into_snapshot).collect(),
            ..Batch::default()
        };
        let mut run = Run::new(&self.run, Vec::new());
        run.time = self.time;
        run.commit = self.commit.take();
        run.branch = self.branch.take();
        run.dirty = self.dirty;
        for result in self.results.drain(..) {
            run.results.push(result.into_result(&mut batch.history.tests)?);
        }
        batch.history.runs.push(run);
        Ok(batch)
    }

    fn take_listing(&mut self) -> Option<Listing> {
        let tests = self.listed.take()?.into_iter().map(ListedJson::into_test).collect();
        let granularity = if self.by_file { Granularity::File } else { Granularity::Test };
        Some(Listing { granularity, tests, ..Listing::default() })
    }
}

#[derive(Serialize, Deserialize)]
struct ListedJson {
    test: String,
    junit_id: Option<String>,
    file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    former: Option<String>,
}

impl From<&Test> for ListedJson {
    fn from(test: &Test) -> Self {
        Self {
            test: test.id.text.clone(),
            junit_id: test.id.junit.clone(),
            file: test.id.file.clone(),
            former: test.former.clone(),
        }
    }
}

impl ListedJson {
    fn into_test(self) -> Test {
        let id = TestId { text: self.test, junit: self.junit_id, file: self.file };
        Test { former: self.former, ..Test::from(id) }
    }
}

#[derive(Serialize, Deserialize)]
struct ResultJson {
    test: String,
    seconds: f64,
    #[serde(with = "OutcomeJson")]
    outcome: Outcome,
    flaky: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    inflated: bool,
}

impl ResultJson {
    fn new(result: &TestResult, tests: &Ids) -> Self {
        Self {
            test: tests[result.test].into(),
            seconds: result.seconds,
            outcome: result.outcome,
            flaky: result.flaky,
            inflated: result.inflated,
        }
    }

    /// Adds its test to `tests`.
    fn into_result(self, tests: &mut Ids) -> Result<TestResult, BadInput> {
        let seconds = match check_amount(self.seconds) {
            Ok(seconds) => seconds,
            Err(cause) => return Err(BadInput::Duration { test: self.test, cause }),
        };
        let mut result = TestResult::new(tests.intern(&self.test), seconds, self.outcome);
        result.flaky = self.flaky;
        result.inflated = self.inflated;
        Ok(result)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Outcome")]
enum OutcomeJson {
    #[serde(rename = "pass")]
    Passed,
    #[serde(rename = "fail")]
    Failed,
    #[serde(rename = "skip")]
    Skipped,
}
