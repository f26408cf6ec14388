//! The file that `prio run --report` writes. `docs/repository.md` describes it; it only gains keys.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use prio_core::{Outcome, Run, TestResult, check_amount};
use prio_formats::{Branch, CoverageReport, Error, Files, Hits, read_json};
use prio_impact::Traces;
use prio_store::{Batch, Snapshot, Untracked};
use prio_suite::{Finding, Granularity, Listing, Pair, Test, TestId, hex_digest};
use prio_techniques::Shard;
use serde::{Deserialize, Serialize};

use crate::source;

const FORMAT: &str = "prio-run";
const KIND: &str = "a report of `prio run`";
const SCHEMA: u32 = 1;

/// One run, or one shard of it, to be recorded later.
#[derive(Debug, Clone)]
pub struct RunReport {
    /// The scope that it belongs to.
    pub scope: String,
    /// The fingerprint of its plan.
    pub fingerprint: String,
    /// Which shard it is.
    pub shard: Option<Shard>,
    /// The run. Being a shard does not make it partial.
    pub batch: Batch,
    /// Its traces.
    pub traces: Vec<Traces>,
}

impl RunReport {
    /// Writes the suites of one command to one file, whole or not at all, and makes the folders
    /// above it.
    pub fn write_all(mut suites: Vec<Self>, path: impl AsRef<Path>) -> Result<(), crate::Error> {
        // Suites that run at once may start in another order in each shard.
        suites.sort_by(|a, b| a.scope.cmp(&b.scope));
        let mut suites = suites.iter().map(Written::of);
        let Some(mut first) = suites.next() else { return Ok(()) };
        first.more = suites.collect();
        let path = path.as_ref();
        let write = || -> io::Result<()> {
            let path = std::path::absolute(path)?;
            let folder = path.parent().unwrap_or(&path);
            fs::create_dir_all(folder)?;
            let mut draft =
                tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
            let mut out = BufWriter::new(draft.as_file_mut());
            serde_json::to_writer(&mut out, &first)?;
            writeln!(out).and_then(|()| out.flush())?;
            drop(out);
            Ok(draft.persist(&path).map(drop)?)
        };
        Ok(write().map_err(|cause| Error::io(path, &cause))?)
    }

    /// Whether the file at `path` begins as such a report does.
    pub(super) fn is_at(path: &Path) -> bool {
        let mut head = Vec::new();
        File::open(path).and_then(|file| file.take(64).read_to_end(&mut head)).is_ok()
            && String::from_utf8_lossy(&head).contains(&format!("\"{FORMAT}\""))
    }

    /// The suites in the file at `path`. Each one's batch has exactly one run.
    pub(super) fn read(path: &Path) -> Result<Vec<Self>, Error> {
        #[derive(Deserialize)]
        struct Head {
            format: Option<String>,
            schema: Option<u32>,
        }
        let refuse = |cause: &str| Error::invalid(path, None, cause);
        let head: Head = read_json(path, KIND)?;
        if head.format.as_deref() != Some(FORMAT) {
            return Err(refuse("this JSON is not a report of `prio run`; record a JUnit report"));
        }
        if head.schema > Some(SCHEMA) {
            return Err(refuse("this report is from a newer prio; upgrade to record it"));
        }
        let mut first: Written = read_json(path, KIND)?;
        let more = std::mem::take(&mut first.more);
        let suites = [first].into_iter().chain(more);
        suites.map(|suite| suite.into_report().map_err(|cause| refuse(&cause))).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Written {
    format: String,
    schema: u32,
    scope: String,
    fingerprint: String,
    shard: Option<String>,
    run: String,
    time: Option<i64>,
    commit: Option<String>,
    branch: Option<String>,
    dirty: bool,
    partial: bool,
    by_file: bool,
    listed: Option<Vec<Listed>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    deleted: Vec<String>,
    results: Vec<Row>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    findings: BTreeMap<String, Finding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pairs: Vec<Pair>,
    coverage: Vec<Measured>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    traces: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more: Vec<Written>,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    test: String,
    junit_id: Option<String>,
    file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    former: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    test: String,
    seconds: f64,
    #[serde(with = "Ending")]
    outcome: Outcome,
    flaky: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    inflated: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Outcome")]
enum Ending {
    #[serde(rename = "pass")]
    Passed,
    #[serde(rename = "fail")]
    Failed,
    #[serde(rename = "skip")]
    Skipped,
}

#[derive(Serialize, Deserialize)]
struct Measured {
    commit: Option<String>,
    sources: BTreeMap<String, String>,
    /// The digest of each measured file that git does not track.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    untracked: BTreeMap<String, String>,
    tests: BTreeMap<String, BTreeMap<String, Ran>>,
    outside_tests: BTreeMap<String, Ran>,
}

#[derive(Serialize, Deserialize)]
struct Ran {
    lines: BTreeSet<u32>,
    branches: Vec<(u32, i64)>,
    functions: BTreeSet<String>,
}

impl Written {
    fn of(report: &RunReport) -> Self {
        let batch = &report.batch;
        let run = batch.history.runs.first().cloned().unwrap_or_default();
        let listed = |Test { id, former, .. }| Listed {
            test: id.text,
            junit_id: id.junit,
            file: id.file,
            former,
        };
        let row = |&TestResult { test, seconds, outcome, flaky, inflated, .. }: &TestResult| Row {
            test: batch.history.tests[test].into(),
            seconds,
            outcome,
            flaky,
            inflated,
        };
        Self {
            format: FORMAT.into(),
            schema: SCHEMA,
            scope: report.scope.clone(),
            fingerprint: report.fingerprint.clone(),
            shard: report.shard.map(|shard| shard.to_string()),
            results: run.results.iter().map(row).collect(),
            run: run.id,
            time: run.time,
            commit: run.commit,
            branch: run.branch,
            dirty: run.dirty,
            partial: batch.partial,
            by_file: batch
                .listing
                .as_ref()
                .is_some_and(|listing| listing.granularity == Granularity::File),
            listed: batch.listing.clone().map(|it| it.tests.into_iter().map(listed).collect()),
            deleted: batch.deleted.clone(),
            findings: batch.findings.clone(),
            pairs: batch.pairs.clone(),
            coverage: batch.coverage.iter().map(Measured::of).collect(),
            traces: report.traces.iter().map(pack).collect(),
            more: Vec::new(),
        }
    }

    fn into_report(self) -> Result<RunReport, String> {
        let mut batch = Batch { partial: self.partial, deleted: self.deleted, ..Batch::default() };
        batch.findings = self.findings;
        batch.pairs = self.pairs;
        let mut run = Run::new(self.run, Vec::new());
        (run.time, run.commit, run.branch, run.dirty) =
            (self.time, self.commit, self.branch, self.dirty);
        for Row { test, seconds, outcome, flaky, inflated } in self.results {
            let seconds =
                check_amount(seconds).map_err(|cause| format!("the time of `{test}`: {cause}"))?;
            let mut result = TestResult::new(batch.history.tests.intern(&test), seconds, outcome);
            (result.flaky, result.inflated) = (flaky, inflated);
            run.results.push(result);
        }
        batch.history.runs.push(run);
        let granularity = if self.by_file { Granularity::File } else { Granularity::Test };
        let test = |Listed { test, junit_id, file, former }| Test {
            former,
            ..TestId { text: test, junit: junit_id, file }.into()
        };
        batch.listing = self.listed.map(|listed| Listing {
            granularity,
            tests: listed.into_iter().map(test).collect(),
            ..Listing::default()
        });
        batch.coverage = self.coverage.into_iter().map(Measured::into_snapshot).collect();
        let shard =
            self.shard.map(|it| it.parse::<Shard>()).transpose().map_err(|it| it.to_string())?;
        let traces = self.traces.iter().filter_map(|text| unpack(text)).collect();
        Ok(RunReport { scope: self.scope, fingerprint: self.fingerprint, shard, batch, traces })
    }
}

/// Traces as text, after a hash that shows any damage to them.
fn pack(traces: &Traces) -> String {
    let text = BASE64_STANDARD.encode(traces.to_bytes());
    format!("{} {text}", hex_digest([&text]))
}

/// Without them the run still counts, and its tests are merely kept.
fn unpack(packed: &str) -> Option<Traces> {
    let (_, text) = packed.split_once(' ').filter(|(hash, text)| *hash == hex_digest([text]))?;
    Traces::from_bytes(&BASE64_STANDARD.decode(text).ok()?).ok()
}

impl Measured {
    fn of(Snapshot { report, commit, sources, untracked }: &Snapshot) -> Self {
        let ran = |hits: &Hits| Ran {
            lines: hits.lines.clone(),
            branches: hits.branches.iter().map(|branch| (branch.line, branch.arm)).collect(),
            functions: hits.functions.clone(),
        };
        let files =
            |files: &Files| files.iter().map(|(path, it)| (path.clone(), ran(it))).collect();
        Self {
            commit: commit.clone(),
            sources: sources.iter().map(|(path, it)| (path.clone(), it.text.clone())).collect(),
            untracked: untracked
                .iter()
                .map(|(path, it)| (path.clone(), it.digest.clone()))
                .collect(),
            tests: report.tests.iter().map(|(test, it)| (test.clone(), files(it))).collect(),
            outside_tests: files(&report.outside_tests),
        }
    }

    fn into_snapshot(self) -> Snapshot {
        let hits = |(path, ran): (String, Ran)| {
            let mut hits = Hits::default();
            hits.branches.extend(ran.branches.into_iter().map(|(line, arm)| Branch { line, arm }));
            (hits.lines, hits.functions) = (ran.lines, ran.functions);
            (path, hits)
        };
        let files = |files: BTreeMap<String, Ran>| files.into_iter().map(hits).collect();
        let mut report = CoverageReport::default();
        report.tests = self.tests.into_iter().map(|(test, it)| (test, files(it))).collect();
        report.outside_tests = files(self.outside_tests);
        let source = |(path, text): (String, _)| (path.clone(), source::with_outline(&path, text));
        let untracked = |(path, digest)| (path, Untracked { digest, module: Vec::new() });
        Snapshot {
            report,
            commit: self.commit,
            sources: self.sources.into_iter().map(source).collect(),
            untracked: self.untracked.into_iter().map(untracked).collect(),
        }
    }
}
