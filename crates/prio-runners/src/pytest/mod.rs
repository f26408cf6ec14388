//! pytest. The plugin in `prio_pytest/` lists the tests once they are collected, and waits for the
//! plan, so nothing is collected twice.

mod coverage_py;
mod environment;
mod events;
mod listing;
mod loading;
mod recipe;
mod traces;
mod undoing;

use std::path::Path;

use prio_formats::CoverageReport;

use self::listing::Collected;
use crate::exchange::Suite;
use crate::{
    Advice, CannotControl, Control, Coverage, Description, Planner, Ran, Recipe, Request, Runner,
    SuiteRun, Warning,
};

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
        ..Advice::DEFAULT
    },
    left_behind: &["__pycache__", ".pytest_cache", ".coverage", ".coverage.*"],
    ..Description::DEFAULT
};

pub(crate) struct Pytest;

impl Runner for Pytest {
    fn description(&self) -> &Description {
        &DESCRIPTION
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

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        let (exchange, mut command) = loading::prepare(request)?;
        let to_listing = |collected: Collected| collected.into_listing(&request.root);
        let (mut ran, suites) = exchange.serve(&mut command, to_listing, planner)?;
        if suites.is_empty() && !ran.interrupted {
            ran.warn(Warning::particular(
                "pytest did not load prio's plugin, so prio ordered nothing and recorded nothing\n  \
                 the command must pass PYTHONPATH, PYTEST_ADDOPTS and PRIO_PYTEST on to pytest")
            );
        }
        ran.suites = suites.into_iter().map(|suite| read(suite, &mut ran)).collect();
        Ok(ran)
    }
}

#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing(files: [&[u8]; 3]) -> Option<SuiteRun> {
    let to_listing = |collected: Collected| collected.into_listing("/project".as_ref());
    let (_folder, suite) = Suite::for_fuzzing(files, to_listing)?;
    Some(read(suite, &mut Ran::default()))
}

fn read(suite: Suite, ran: &mut Ran) -> SuiteRun {
    if let Err(error) = undoing::put_back(&suite) {
        ran.warn(Warning::NotPutBack(error.into()));
    }
    let mut run = events::tally(&suite, ran);
    let data = Some(suite.folder.join(".coverage")).filter(|data| data.exists());
    match data.map(|data| coverage_py::read_file(&data)).transpose() {
        Ok(coverage) => run.coverage = coverage,
        Err(error) => ran.warn(Warning::no_coverage(error)),
    }
    run.traced = traces::read(&suite);
    SuiteRun { listed: suite.listed, ..run }
}
