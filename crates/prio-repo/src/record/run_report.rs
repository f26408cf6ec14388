//! The file that `prio run --report` writes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{self, Path};
use std::{iter, mem};

use base64::prelude::{BASE64_STANDARD, Engine};
use prio_accounts::{Account, LeftOut};
use prio_core::check_amount;
use prio_formats::{Error, read_json};
use prio_impact::Traces;
use prio_store::Batch;
use prio_suite::{SetupCosts, hex_digest};
use prio_techniques::Shard;

use super::error::BadInput;
use super::run_json::{FORMAT, HeadJson, RunJson, SCHEMA};

/// What a message calls the file.
const KIND: &str = "a report of `prio run`";
/// The name of the format stands within this many bytes of the start.
const HEAD_BYTES: u64 = 64;

/// One run, or one shard of it, to be recorded later.
#[derive(Debug, Clone, Default)]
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
    /// What its shared set-ups took.
    pub setup_costs: SetupCosts,
    /// The jobs that ran it. Only one suite of a command has the job.
    pub jobs: Vec<Job>,
}

/// What one `prio run` measured and left out.
#[derive(Debug, Clone)]
pub struct Job {
    /// Its account.
    pub account: Account,
    /// The tests.
    pub left_out: Vec<LeftOut>,
}

impl RunReport {
    /// Writes the suites of one command to one file, whole or not at all, and makes the folders
    /// above it.
    pub fn write_all(suites: &[Self], path: impl AsRef<Path>) -> Result<(), crate::Error> {
        // Suites that run at once may start in another order in each shard.
        let mut suites: Vec<&Self> = suites.iter().collect();
        suites.sort_by(|one, other| one.scope.cmp(&other.scope));
        let Some((first, more)) = suites.split_first() else { return Ok(()) };
        let mut json = first.to_json();
        json.more = more.iter().map(|suite| suite.to_json()).collect();
        let path = path.as_ref();
        write_atomically(&json, path).map_err(|cause| Error::io(path, &cause))?;
        Ok(())
    }

    /// Has it and its jobs count for another scope. It must be the only suite of its command.
    pub(super) fn move_to(&mut self, scope: &str) {
        self.scope = scope.into();
        for job in &mut self.jobs {
            job.account.scopes = vec![scope.into()];
            for test in &mut job.left_out {
                test.scope = scope.into();
            }
        }
    }

    /// This suite alone, as the same JSON.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(&self.to_json()).expect("a report is plain data")
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::from_json(serde_json::from_slice(bytes).ok()?).ok()
    }

    /// Whether the file at `path` begins as such a report does.
    pub(super) fn is_at(path: &Path) -> bool {
        let Ok(file) = File::open(path) else { return false };
        let mut head = Vec::new();
        file.take(HEAD_BYTES).read_to_end(&mut head).is_ok()
            && String::from_utf8_lossy(&head).contains(&format!("\"{FORMAT}\""))
    }

    /// The suites in the file at `path`. Each one's batch has exactly one run.
    pub(super) fn read(path: &Path) -> Result<Vec<Self>, Error> {
        // The head is read by itself, or other JSON would be refused for some key that it lacks.
        let head: HeadJson = read_json(path, KIND)?;
        if head.format.as_deref() != Some(FORMAT) {
            return Err(BadInput::OtherJson.at(path));
        }
        if head.schema.is_some_and(|schema| schema > SCHEMA) {
            return Err(BadInput::NewerSchema.at(path));
        }

        let mut first: RunJson = read_json(path, KIND)?;
        let more = mem::take(&mut first.more);
        let mut suites = Vec::new();
        for json in iter::once(first).chain(more) {
            suites.push(Self::from_json(json).map_err(|cause| cause.at(path))?);
        }
        Ok(suites)
    }

    fn to_json(&self) -> RunJson {
        let mut json = RunJson::from_batch(&self.batch);
        json.scope.clone_from(&self.scope);
        json.fingerprint.clone_from(&self.fingerprint);
        json.shard = self.shard.map(|shard| shard.to_string());
        json.traces = self.traces.iter().map(encode_traces).collect();
        json.setups.clone_from(&self.setup_costs);
        if let Some(job) = self.jobs.first() {
            json.account = Some(job.account.clone());
            json.left_out.clone_from(&job.left_out);
        }
        json
    }

    fn from_json(mut json: RunJson) -> Result<Self, BadInput> {
        let batch = json.take_batch()?;
        json.setups.retain(|_, seconds| check_amount(*seconds).is_ok());
        let mut jobs = Vec::new();
        if let Some(account) = json.account {
            if !account.is_plausible() {
                return Err(BadInput::Account);
            }
            jobs.push(Job { account, left_out: json.left_out });
        }
        Ok(Self {
            batch,
            jobs,
            setup_costs: json.setups,
            scope: json.scope,
            fingerprint: json.fingerprint,
            shard: json.shard.as_deref().map(str::parse).transpose()?,
            traces: json.traces.iter().filter_map(|text| decode_traces(text)).collect(),
        })
    }
}

fn write_atomically(json: &RunJson, path: &Path) -> io::Result<()> {
    let path = path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Made in the usual way, since a temporary file would be readable by its owner alone.
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    write_json(json, draft.as_file())?;
    draft.persist(&path)?;
    Ok(())
}

fn write_json(json: &RunJson, file: &File) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    serde_json::to_writer(&mut out, json)?;
    writeln!(out)?;
    out.flush()
}

/// Traces as text, after a hash that shows any damage to them.
fn encode_traces(traces: &Traces) -> String {
    let text = BASE64_STANDARD.encode(traces.to_bytes());
    format!("{} {text}", hex_digest([&text]))
}

/// Without them the run still counts, and its tests are merely kept.
fn decode_traces(encoded: &str) -> Option<Traces> {
    let (hash, text) = encoded.split_once(' ')?;
    if hash != hex_digest([text]) {
        return None;
    }
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    Traces::from_bytes(&bytes).ok()
}
