//! pytest. The plugin in `prio_pytest/` lists the tests once they are collected, and waits for the
//! plan, so nothing is collected twice.

mod coverage_py;
mod embedded;
mod junit;
mod loading;
mod lock_files;
mod packages;
mod recipe;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use prio_formats::CoverageReport;
use prio_impact::{Edit, Traces};
use serde_json::json;

use crate::description::{Advice, Control, Coverage, Description, Replaceable};
use crate::error::CannotControl;
use crate::planner::Planner;
use crate::protocol::{Exchange, Particulars};
use crate::ran::Ran;
use crate::recipe::Recipe;
use crate::request::Request;
use crate::runner::Runner;
use crate::warning::Warning;

const DESCRIPTION: Description = Description {
    name: "pytest",
    commands: loading::COMMANDS,
    control: Control::Environment,
    coverage: Coverage::Lines,
    advice: Advice {
        how_to_trace: Some(
            "each run on Python 3.12 or later leaves traces, and before that one with `--select`",
        ),
        per_test_coverage: Some("pytest-cov's `--cov-context=test`"),
        replaces: Some(Replaceable {
            matches: is_django_or_unittest,
            message: "prio cannot order the runners of Django and unittest, so the command ran unchanged\n  \
                      pytest runs the same tests: `python -m pytest -o 'python_files=test*.py'`\n  \
                      for Django, install pytest-django and add `--ds=SETTINGS_MODULE`",
        }),
        ..Advice::DEFAULT
    },
    left_behind: &["__pycache__", ".pytest_cache", ".coverage", ".coverage.*"],
    ..Description::DEFAULT
};

fn is_django_or_unittest(words: &[&str]) -> bool {
    words.windows(2).any(|pair| {
        matches!(pair, ["manage.py" | "django" | "django-admin", "test"] | ["-m", "unittest"])
    })
}

#[derive(Debug, thiserror::Error)]
#[error(
    "pytest did not load prio's plugin, so prio ordered nothing and recorded nothing\n  \
     the command must pass PYTHONPATH, PYTEST_ADDOPTS and PRIO_PYTEST on to pytest"
)]
struct PluginNotLoaded;

pub(crate) struct Pytest;

impl Runner for Pytest {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        loading::check(&request.command).map_err(CannotControl::particular)?;
        let cache = request.cache.as_deref().and_then(Path::to_str);
        let exchange = Exchange::new(request, json!({ "cache": cache }))?;
        let mut command = loading::command_with_plugin(request, &exchange)?;
        let mut ran = exchange.run(&mut command, planner, self)?;
        if ran.suites.is_empty() && !ran.interrupted {
            ran.warn(Warning::particular(PluginNotLoaded));
        }
        Ok(ran)
    }

    fn changes_packages(&self, edit: &Edit, traces: &Traces) -> bool {
        lock_files::changes_packages(edit, traces)
    }

    fn recipe(&self, folder: &Path) -> Option<Recipe> {
        recipe::of(folder)
    }

    fn read_coverage_database(
        &self,
        path: &Path,
    ) -> Option<Result<CoverageReport, prio_formats::Error>> {
        Some(coverage_py::read_file(path))
    }
}

impl Particulars for Pytest {
    fn junit_name(&self, id: &str) -> Option<String> {
        Some(junit::name_of(id))
    }

    fn installed_packages(&self, folders: &[PathBuf]) -> BTreeMap<String, String> {
        packages::installed_in(folders)
    }

    fn distributions_in(&self, version: &str) -> Vec<String> {
        packages::named_in(version)
    }

    fn coverage(&self, folder: &Path) -> Result<Option<CoverageReport>, prio_formats::Error> {
        let data = folder.join(".coverage");
        if !data.exists() {
            return Ok(None);
        }
        coverage_py::read_file(&data).map(Some)
    }
}
