//! CTest. It starts tests by their `COST`, so for another order than its own, prio runs it from a
//! folder whose test file takes in the real one and then sets each cost.

mod folder;
mod line;
mod listing;
mod own_order;
mod presets;
mod results;
mod selection;

use std::ffi::OsString;
use std::io;
use std::path::Path;

use prio_suite::{Listing, Schedule};

use self::line::Line;
use self::listing::Tests;
use self::own_order::COST_DATA;
use self::results::Reports;
use crate::preserved::Preserved;
use crate::process::{self, Running};
use crate::recipe::text_of;
use crate::scratch::Scratch;
use crate::{
    CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner, SuiteRun,
    Toolchain, Warning,
};

/// What a run leaves in `Testing/Temporary` for the user, for `--rerun-failed` and for `-F`.
const LOGS: [&str; 4] =
    ["LastTest.log", "LastTestsFailed.log", "LastTestsDisabled.log", "CTestCheckpoint.txt"];

const DESCRIPTION: Description = Description {
    name: "ctest",
    commands: Commands { programs: &["ctest"], ..Commands::DEFAULT },
    control: Control::Arguments,
    ..Description::DEFAULT
};

pub(crate) struct CTest;

impl Runner for CTest {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn recipe(&self, folder: &Path) -> Option<Recipe> {
        let lists = text_of(folder, "CMakeLists.txt").to_lowercase();
        let mut toolchain = Toolchain::image("gcc:14");
        toolchain.missing_from_image = Some("apt-get update && apt-get install --yes cmake");
        // Only the top folder's lists may turn testing on.
        ["enable_testing", "include(ctest)"].iter().any(|it| lists.contains(it)).then(|| Recipe {
            toolchain,
            install: vec!["cmake -B build".into(), "cmake --build build --parallel 4".into()],
            command: "ctest --test-dir build --output-on-failure".into(),
            tracing_flags: None,
        })
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        let line = Line::of(request)?;
        let scratch = Scratch::new()?;
        let build = line.build_folder()?;
        // Even a listing writes to some of them.
        let mut preserved =
            if request.is_trial { outputs(&line, &build)? } else { Preserved::default() };
        let tests = line.tests(&[])?;
        let mut listing = tests.listing(&line, &build, &request.root);
        let schedule = planner.plan(&mut listing);

        let mut flags = Vec::new();
        let mut warnings = Vec::new();
        if let Some(schedule) = &schedule {
            let order = schedule.ids(&listing);
            if order.is_empty() && !listing.tests.is_empty() {
                return run_no_test(&line, request, listing);
            }
            flags = selection::flags(&line, &tests, &order, &scratch)?;
            if !is_own_order(schedule, &listing, request) {
                let moved = folder::flags(&scratch.file("tests"), &build, &order)?;
                let moved = [flags.as_slice(), &moved].concat();
                if let Some(cause) = hindrance(&line, &tests, &build, &moved, &order) {
                    warnings.push(Warning::particular(format!(
                        "CTest keeps its own order, since {cause}"
                    )));
                } else {
                    flags = moved;
                    // CTest would take prio's costs for times, and order its later runs by them.
                    preserved.add(&build.join(COST_DATA))?;
                }
            }
        }
        if request.is_trial {
            flags.push("-j1".into());
        }
        let reports = Reports::new(&line, &scratch, &build, &mut flags);
        if let Some(ran) = process::called_off() {
            return Ok(ran);
        }
        let mut ran = Running::start(&mut process::command(&line.with(&flags), request))?.finish();
        ran.warnings = warnings;
        let mut suite = reports.read(&tests, &listing, &mut ran);
        suite.listed = Some((listing, 0));
        ran.suites.push(suite);
        Ok(ran)
    }
}

#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing([listing, log, _]: [&[u8]; 3]) -> Option<crate::SuiteRun> {
    let (request, root) = (Request::default(), Path::new("/project"));
    let (line, scratch) = (Line::of(&request).ok()?, Scratch::new().ok()?);
    let tests: Tests = serde_json::from_slice(listing).ok()?;
    let reports = Reports::new(&line, &scratch, root, &mut Vec::new());
    std::fs::write(scratch.file("log"), log).ok()?;
    Some(reports.read(&tests, &tests.listing(&line, root, root), &mut Ran::default()))
}

/// The files that a run writes.
fn outputs(line: &Line, build: &Path) -> io::Result<Preserved> {
    let mut paths = Vec::from(LOGS.map(|name| build.join("Testing/Temporary").join(name)));
    paths.push(build.join(COST_DATA));
    paths.extend(line.junit().map(|path| build.join(path)));
    paths.extend(line.log().map(Into::into));
    let mut preserved = Preserved::default();
    for path in paths {
        preserved.add(&path)?;
    }
    Ok(preserved)
}

/// CTest is started only for the reports that the command asks for.
fn run_no_test(line: &Line, request: &Request, listing: Listing) -> Result<Ran, CannotControl> {
    let mut ran = Ran::default();
    if !request.is_trial && (line.junit().is_some() || line.log().is_some()) {
        let Some(flags) = selection::flags_for_none(line) else {
            return Err(CannotControl::particular(selection::REFUSED));
        };
        ran = match process::called_off() {
            Some(ran) => ran,
            None => Running::start(&mut process::command(&line.with(&flags), request))?.finish(),
        };
    }
    ran.suites.push(SuiteRun { listed: Some((listing, 0)), ..SuiteRun::default() });
    Ok(ran)
}

fn is_own_order(schedule: &Schedule, listing: &Listing, request: &Request) -> bool {
    let cached = match &listing.cached_order {
        // A trial runs one test at a time, and then CTest does not look at its cache.
        Some(cached) if !request.is_trial => cached,
        _ => return schedule.order().is_sorted(),
    };
    let mut rest = cached.iter();
    schedule.order().all(|test| rest.any(|&it| it == test))
}

/// Why CTest cannot run `order` with the flags that have `moved` it to prio's folder.
fn hindrance(
    line: &Line,
    tests: &Tests,
    build: &Path,
    moved: &[OsString],
    order: &[&str],
) -> Option<&'static str> {
    folder::hindrance(line, tests, build).or_else(|| match line.tests(moved) {
        Ok(listed) if listed.are(order) && listed.are_as_in(tests) => None,
        _ => Some("it lists other tests outside the build folder"),
    })
}
