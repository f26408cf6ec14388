//! The temporary folder through which prio talks to its plugin inside a runner.
//!
//! The plugin puts `listing.json` there and waits for `plan.json`; both appear by renaming, so
//! neither is ever seen in part. Each process then appends what happens to its own `*.jsonl`.
//! Files, unlike pipes, reach through `uv run`, `npx` and a runner's workers.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::process::Running;
use crate::{Listing, Planner};

/// Each wake-up costs CPU time, and collecting the tests can take seconds.
const POLL: Duration = Duration::from_millis(20);

pub(crate) struct Exchange(TempDir);

/// A test that is in neither list is one that prio was not told of. It runs, and first.
#[derive(Serialize)]
struct Plan<'a> {
    order: Vec<&'a str>,
    batch_sizes: Vec<usize>,
    left_out: Vec<&'a str>,
}

impl Exchange {
    /// A folder that holds `files`, given as path and text.
    pub(crate) fn with(files: &[(&str, &str)]) -> io::Result<Self> {
        let exchange = Self(tempfile::Builder::new().prefix("prio-").tempdir()?);
        fs::write(exchange.file("pid"), std::process::id().to_string())?;
        for (name, text) in files {
            let path = exchange.file(name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text)?;
        }
        Ok(exchange)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub(crate) fn into_folder(self) -> TempDir {
        self.0
    }

    /// Waits for the plugin's listing and answers it. Gives `None` if the runner ends without one.
    pub(crate) fn serve<T: DeserializeOwned + Into<Listing>>(
        &self,
        runner: &mut Running,
        planner: Planner,
    ) -> Result<Option<Listing>, String> {
        let path = self.file("listing.json");
        while !path.exists() {
            if runner.has_ended() {
                return Ok(None);
            }
            thread::sleep(POLL);
        }
        let answered = (|| {
            let listing = serde_json::from_slice::<T>(&fs::read(&path)?)?.into();
            let plan = planner(&listing).map(|schedule| Plan {
                order: schedule.ids(&listing),
                batch_sizes: schedule.batches.iter().map(Vec::len).collect(),
                left_out: schedule.left_out(&listing).iter().map(|test| &*test.id).collect(),
            });
            fs::write(self.file("plan.part"), serde_json::to_vec(&plan)?)?;
            fs::rename(self.file("plan.part"), self.file("plan.json"))?;
            Ok(Some(listing))
        })();
        answered.map_err(|cause: io::Error| {
            // Taking the listing away tells the plugin to go on alone, and needs no free space.
            let _ = fs::remove_file(&path);
            format!("prio could not hand the runner its plan ({cause}), so every test ran")
        })
    }

    /// What the plugin's processes logged. A line that a kill cut short is passed over.
    pub(crate) fn events<T: DeserializeOwned>(&self) -> Vec<T> {
        let files = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let mut events = Vec::new();
        for log in files.map(|file| file.path()) {
            if log.extension().is_some_and(|extension| extension == "jsonl") {
                let bytes = fs::read(log).unwrap_or_default();
                let lines = bytes.split(|&byte| byte == b'\n');
                events.extend(lines.filter_map(|line| serde_json::from_slice(line).ok()));
            }
        }
        events
    }
}

/// How a plugin spells an outcome.
#[derive(serde::Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Passed,
    /// Passed on a retry.
    Flaky,
    Failed,
    Skipped,
}

impl Ending {
    pub(crate) fn case(self, id: impl Into<String>, seconds: f64) -> prio_formats::Case {
        let outcome = match self {
            Self::Passed | Self::Flaky => prio_core::Outcome::Passed,
            Self::Failed => prio_core::Outcome::Failed,
            Self::Skipped => prio_core::Outcome::Skipped,
        };
        // A test that fakes the clock can make its own duration negative, or absurd.
        let seconds = seconds.clamp(0.0, prio_core::MAX_AMOUNT);
        let mut case = prio_formats::Case::new(id, seconds, outcome);
        case.flaky = matches!(self, Self::Flaky);
        case
    }
}
