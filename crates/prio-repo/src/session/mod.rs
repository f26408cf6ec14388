//! One `prio run`, from start to end: ask for a plan, run it, confirm the verdict, and record what came of it.
//!
//! Nothing that goes wrong on prio's side stops the tests or changes their exit code. It becomes a
//! warning, and if it leaves prio without a plan, every test runs.

mod attempt;
mod confirm;
mod decision;
mod diagnose;
mod planning;
mod recording;
mod retry;
mod skipping;
mod summary;
mod tracing;
mod trials;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prio_runners::{RUNNERS, Runner};
use prio_store::Store;
use prio_suite::{Granularity, Listing};

pub use self::confirm::{Doubt, Progress};
pub use self::diagnose::Diagnosed;
use self::recording::Moment;
use self::retry::Retries;
pub use self::summary::Summary;
use crate::{PlanOptions, Repository};

/// What to run, and how.
pub struct Session<'a> {
    /// The repository that the current folder lies in.
    pub repo: &'a Repository,
    /// The store's file.
    pub store: PathBuf,
    /// The scope, in place of the runner and its project folder.
    pub scope: Option<String>,
    /// The test command.
    pub command: Vec<OsString>,
    /// The runner that it starts.
    pub runner: &'static dyn Runner,
    /// The technique and the limits.
    pub plan: PlanOptions<'a>,
    /// Run also what the limits leave out, and see what they would have missed.
    pub shadow: bool,
    /// Record what each test covers.
    pub coverage: bool,
    /// Take no traces.
    pub without_traces: bool,
    /// The least that is moved, kept or sharded by itself.
    pub smallest: Granularity,
    /// Run tests again where the verdict may not be the plain command's.
    pub confirms: bool,
    /// Repeat the last order.
    pub again: bool,
    /// Globs of the JUnit reports that a command of no known runner writes.
    pub junit: Vec<String>,
    /// Write the results here, and leave the store alone.
    pub report: Option<PathBuf>,
}

impl Session<'_> {
    /// Runs the tests, and has `tell` announce each further start of the command. It fails only if
    /// the command does not start.
    pub fn run(&self, tell: &mut dyn FnMut(Progress)) -> Result<Summary, prio_runners::Error> {
        let mut summary = Summary { warnings: self.unsupported_flags(), ..Summary::default() };
        let (started, clock) = (jiff::Timestamp::now(), SystemTime::now());
        // If this shard never gets to report, an earlier report must not stand in for it.
        let _ = self.own_report().map(std::fs::remove_file);
        // The tests may leave files behind.
        let dirty = self.repo.is_dirty();
        let first = self.attempt(&Retries::new())?;
        let confirmed = self.confirm(first, clock, tell);
        summary.tally(self, &confirmed);
        let moment = Moment { started, clock, dirty, interrupted: confirmed.attempt.interrupted };
        self.record(confirmed, moment, &mut summary);
        Ok(summary)
    }

    /// What the flags ask for and this runner cannot do.
    fn unsupported_flags(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.runner.description().takes_a_plan() {
            let advice =
                "name the runner with `--runner`, or record its reports with `--junit GLOB`";
            if self.junit.is_empty() {
                let own = RUNNERS
                    .iter()
                    .find_map(|runner| runner.description().advice.on_command(&self.command));
                warnings.push(own.map(String::from).unwrap_or_else(|| {
                    format!("this is no runner that prio knows, so it runs unchanged\n  {advice}")
                }));
            } else if self.is_limited() || self.plan.shard.is_some() || self.again {
                warnings.push("prio cannot order or cut this command, so every test runs".into());
            }
        } else if !self.junit.is_empty() {
            warnings.push(format!(
                "--junit is not needed: {} tells prio its results",
                self.runner.name()
            ));
        }
        if self.coverage
            && !self.runner.description().measures_coverage()
            && self.runner.description().advice.how_to_trace.is_none()
        {
            let able = RUNNERS.iter().filter(|runner| runner.description().measures_coverage());
            let able = able.map(|runner| runner.name()).collect::<Vec<_>>().join(" and ");
            warnings.push(format!("no coverage is recorded: only {able} measure it by test"));
        }
        warnings
    }

    /// It lies in `.prio`, once a run has made that.
    fn cache(&self) -> Option<PathBuf> {
        let store = Store::default_path(self.repo.root());
        store.exists().then(|| store.with_file_name("cache"))
    }

    fn is_limited(&self) -> bool {
        self.plan.budget.is_some() || self.plan.catch.is_some() || self.plan.selector.is_some()
    }

    /// Every shard must plan from the same store, so none may write to it.
    fn leaves_store_alone(&self) -> bool {
        self.report.is_some() || self.plan.shard.is_some()
    }

    /// A command of no known runner shares the scope of `prio record`, whose reports it writes.
    fn scope(&self, listing: Option<&Listing>) -> String {
        let Some(listing) = listing else {
            return self.scope.clone().unwrap_or_else(|| prio_store::UNSCOPED.into());
        };
        let folder = &listing.project;
        match &self.scope {
            None if folder.is_empty() => listing.runner.clone(),
            None => format!("{}:{folder}", listing.runner),
            Some(name) if self.is_one_of_many(listing) => format!("{name}:{folder}"),
            Some(name) => name.clone(),
        }
    }

    /// Whether a script has gone down into the package that listed this, as in a workspace. The
    /// files of two packages may have the same names.
    fn is_one_of_many(&self, listing: &Listing) -> bool {
        let here = self.repo.relative(Path::new(".")).unwrap_or_default();
        !Path::new(&here).starts_with(&listing.project)
            && prio_runners::detect(&self.command, false).description().commands.runs_workspaces
    }
}
