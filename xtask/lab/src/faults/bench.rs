//! Runs the plain command and the tools on faults, each time from the same passing state.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::slice;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use xtask::workspace;

use super::fault::{Contents, Fault};
use super::outcome::Outcome;
use super::search::Effect;
use super::snapshot::Snapshot;
use crate::remembered::remembered;
use crate::trial::{Runner, Seen, Tool, Trial, Until, Variation, hash};

/// An edit to a manifest must not make a package manager fetch whatever it now names.
const OFFLINE: [(&str, &str); 8] = [
    ("CARGO_NET_OFFLINE", "true"),
    ("COREPACK_ENABLE_NETWORK", "0"),
    ("GOPROXY", "off"),
    ("GOTOOLCHAIN", "local"),
    ("PIP_NO_INDEX", "1"),
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("UV_OFFLINE", "1"),
    ("npm_config_offline", "true"),
];

/// What is needed of a plain run.
#[derive(Serialize, Deserialize)]
pub struct Plain {
    pub effect: Effect,
    pub broken: BTreeSet<String>,
}

/// A tool that has learnt the passing state.
pub struct Ready {
    pub tool: Tool,
    /// The share of the test time that it selects when nothing has changed.
    pub idle_share: f64,
    results: PathBuf,
}

pub struct Bench<'a> {
    trial: &'a Trial,
    rebuild: Option<String>,
    snapshot: Snapshot,
    plain_results: PathBuf,
    pub usual: Seen,
    pub tools: Vec<Ready>,
}

impl<'a> Bench<'a> {
    pub fn new(trial: &'a Trial, tools: &[Tool], rebuild: Option<String>) -> Result<Self> {
        trial.check_out(&trial.tip)?;
        let variation = variation(trial.runner, &[]);
        if let Some(script) = &rebuild {
            ensure!(trial.succeeds(script, &variation)?, "--rebuild fails; see {}", trial.logs());
        }
        let method = hash((&trial.tip, &rebuild));
        let plain_results = trial.results(None, method)?;
        // The first run compiles the code, so its times are not the usual ones.
        passing(trial.run_plainly(&variation)?, "the plain command", trial)?;
        let usual: Seen = remembered(&plain_results.join("usual.json"), || {
            passing(trial.run_plainly(&variation)?, "the plain command", trial)
        })?;
        ensure!(usual.is_whole(), "no test is reported; is --runner right? See {}", trial.logs());

        learn(trial, tools, &variation)?;
        // Cargo's builds are not put back, so it must see each file that is as a new one.
        let snapshot = Snapshot::take(&trial.tree, trial.runner != Runner::Nextest)?;
        let mut bench = Self { trial, rebuild, snapshot, plain_results, usual, tools: Vec::new() };
        for &tool in tools {
            let results = trial.results(Some(tool), method)?;
            let mut ready = Ready { tool, idle_share: 0.0, results };
            ready.idle_share = bench.outcome(&ready, &[], &BTreeSet::new())?.share;
            bench.tools.push(ready);
        }
        Ok(bench)
    }

    /// The content of each tracked file, but for links and submodules.
    pub fn tracked(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let mut tracked = BTreeMap::new();
        for path in self.trial.git(&["ls-files", "-z"])?.split('\0') {
            if let Some(bytes) = self.snapshot.file(path) {
                tracked.insert(path.into(), bytes.into());
            }
        }
        Ok(tracked)
    }

    /// The plain command with all of `batch`. It names the broken tests only of a single fault.
    pub fn plain(&self, batch: &[Fault]) -> Result<Plain> {
        let file = self.plain_results.join(format!("{:016x}.json", hash(batch)));
        remembered(&file, || self.run_plainly(batch))
    }

    /// What is left of `first` without the tests that pass on a second run, or fail without the fault.
    pub fn confirmed(&self, fault: &Fault, first: &Plain) -> Result<Plain> {
        let file = self.plain_results.join(format!("{:016x}-again.json", hash(fault)));
        remembered(&file, || {
            let again = self.run_plainly(slice::from_ref(fault))?;
            let without = self.run_plainly(&[])?;
            let broken = &(&first.broken & &again.broken) - &without.broken;
            let holds = if first.broken.is_empty() {
                again.effect == Effect::Breaks && without.effect == Effect::Harmless
            } else {
                !broken.is_empty()
            };
            Ok(Plain { effect: if holds { Effect::Breaks } else { Effect::Flaky }, broken })
        })
    }

    fn run_plainly(&self, batch: &[Fault]) -> Result<Plain> {
        let mut variation = variation(self.trial.runner, batch);
        variation.until = if batch.len() > 1 { Until::Red } else { Until::Unloadable };
        self.trial.limit_time(&self.usual, self.spare_seconds());
        if !self.set_up(batch, &variation)? {
            return Ok(Plain { effect: Effect::Unloadable, broken: BTreeSet::new() });
        }
        let seen = self.trial.run_plainly(&variation)?;
        let effect = if seen.is_green() {
            Effect::Harmless
        } else if seen.has_hung {
            Effect::Hangs
        } else if seen.is_whole() {
            Effect::Breaks
        } else {
            Effect::Unloadable
        };
        Ok(Plain { effect, broken: seen.failed })
    }

    /// The usual run compiles nothing, and one with a fault may compile much.
    fn spare_seconds(&self) -> u64 {
        if matches!(self.trial.runner, Runner::Go | Runner::Nextest | Runner::Maven) {
            60
        } else {
            10
        }
    }

    pub fn outcomes(&self, fault: &Fault, broken: &BTreeSet<String>) -> Result<Vec<Outcome>> {
        let batch = slice::from_ref(fault);
        self.tools.iter().map(|ready| self.outcome(ready, batch, broken)).collect()
    }

    fn outcome(
        &self,
        ready: &Ready,
        batch: &[Fault],
        broken: &BTreeSet<String>,
    ) -> Result<Outcome> {
        remembered(&ready.results.join(format!("{:016x}.json", hash((batch, broken)))), || {
            let mut variation = variation(self.trial.runner, batch);
            variation.broken.clone_from(broken);
            // The plain command has ended, so this limit is only for a tool that hangs.
            self.trial.limit_time(&self.usual, 60 + 4 * self.usual.wall as u64);
            ensure!(self.set_up(batch, &variation)?, "--rebuild fails; see {}", self.trial.logs());
            Ok(Outcome::of(&self.trial.try_out(ready.tool, &variation)?, broken, &self.usual))
        })
    }

    /// Makes the faults of `batch` and no others, and says whether the project still builds.
    fn set_up(&self, batch: &[Fault], variation: &Variation) -> Result<bool> {
        self.snapshot.restore_with(&batch.iter().flat_map(Fault::contents).collect())?;
        match &self.rebuild {
            Some(script) => self.trial.succeeds(script, variation),
            None => Ok(true),
        }
    }

    /// A patch for `git apply`, which is empty for an option or a variable.
    pub fn diff(&self, fault: &Fault) -> Result<String> {
        let contents: Contents = fault.contents();
        if contents.is_empty() {
            return Ok(String::new());
        }
        self.snapshot.restore_with(&contents)?;
        workspace::stdout(self.git().args(["read-tree", "HEAD"]))?;
        let update = ["update-index", "--add", "--remove", "--"];
        workspace::stdout(self.git().args(update).args(contents.keys()))?;
        let diff = ["diff-index", "--cached", "--patch", "--binary", "--find-renames", "HEAD"];
        Ok(String::from_utf8_lossy(&self.git().args(diff).output()?.stdout).into_owned())
    }

    /// With an index of its own, since the tools look at the clone's.
    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.trial.tree).env("GIT_INDEX_FILE", self.trial.home.join("index"));
        git
    }
}

fn learn(trial: &Trial, tools: &[Tool], variation: &Variation) -> Result<()> {
    for &tool in tools {
        trial.forget(tool)?;
    }
    // Twice, since a first run leaves files that a tool may take for a change.
    for tool in tools.repeat(2) {
        if tool.learns() {
            passing(trial.select(tool, variation)?, tool.name(), trial)?;
        }
    }
    Ok(())
}

fn variation(runner: Runner, batch: &[Fault]) -> Variation {
    let mut variation = Variation::default();
    variation.variables.extend(OFFLINE.map(|(name, value)| (name.into(), value.into())));
    if runner == Runner::Pytest {
        // Showing a failure takes far longer than most tests do.
        variation.add_flags(["--tb=no"]);
    }
    if runner == Runner::Maven {
        variation.add_flags(["--offline"]);
    }
    for fault in batch {
        if let Fault::Variable { name, value } = fault {
            variation.variables.insert(name.clone(), value.clone());
        } else if let Fault::Option(option) = fault {
            variation.flags.push(option.clone());
        }
    }
    variation
}

fn passing(seen: Seen, what: &str, trial: &Trial) -> Result<Seen> {
    if seen.is_green() {
        return Ok(seen);
    }
    let failed: String = seen.failed.iter().map(|test| format!("\n  {test}")).collect();
    bail!("{what} must pass without a fault; see {}{failed}", trial.logs())
}
