//! What every runner does. `CONTRIBUTING.md` has the contract that each keeps.

use std::any::Any;
use std::path::Path;

use prio_formats::CoverageReport;
use prio_impact::{Edit, Traces};

use crate::description::Description;
use crate::error::CannotControl;
use crate::planner::Planner;
use crate::ran::Ran;
use crate::recipe::Recipe;
use crate::request::Request;
use crate::script::Script;

/// A program that runs tests.
pub trait Runner: Any + Sync {
    /// The constant that describes it.
    fn description(&self) -> &Description;

    /// Runs the command as `planner` says. `runners` are all that prio knows, since a command may
    /// start others beside this one.
    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        runners: &[&dyn Runner],
    ) -> Result<Ran, CannotControl>;

    /// Whether it is worth looking for behind a command in which no runner is named. A wrong guess
    /// must leave the command as it is.
    fn may_be_started_by(&self, _script: &Script) -> bool {
        false
    }

    /// How to run the tests of the project in `folder`, if its files show that it uses this runner.
    fn recipe(&self, _folder: &Path) -> Option<Recipe> {
        None
    }

    /// Whether `edit` is to a lock file, and once installed may reach the tests of `traces`.
    fn changes_packages(&self, edit: &Edit, traces: &Traces) -> bool {
        let (folder, name) = edit.path.rsplit_once('/').unwrap_or(("", &edit.path));
        self.description().lock_files.contains(&name) && traces.has_code_below(folder)
    }

    /// Reads the SQLite file at `path`, if its coverage tool writes such files.
    fn read_coverage_database(
        &self,
        _path: &Path,
    ) -> Option<Result<CoverageReport, prio_formats::Error>> {
        None
    }
}

impl dyn Runner {
    /// What `--runner` and the scopes call it.
    pub fn name(&self) -> &'static str {
        self.description().name
    }
}
