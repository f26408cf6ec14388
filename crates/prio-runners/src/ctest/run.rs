//! One run of CTest, from the listing to the results.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Instant;

use prio_suite::{Listing, Schedule};
use tracing::debug;

use super::arguments::Arguments;
use super::error::{CTestWarning, Hindrance};
use super::own_order::COST_DATA;
use super::query::Query;
use super::results::Log;
use super::test_list::TestList;
use super::{folder, listing, selection};
use crate::preserved::Preserved;
use crate::process::{self, Running};
use crate::scratch::Scratch;
use crate::{CannotControl, Planner, Ran, Request, SuiteRun, Warning};

/// What a run leaves in `Testing/Temporary` for the user, for `--rerun-failed` and for `-F`.
const LOGS: [&str; 4] =
    ["LastTest.log", "LastTestsFailed.log", "LastTestsDisabled.log", "CTestCheckpoint.txt"];

pub(super) fn run(request: &Request, planner: &mut dyn Planner) -> Result<Ran, CannotControl> {
    let arguments = Arguments::parse(&request.command)?;
    let query = Query { arguments: &arguments, request };
    let scratch = Scratch::new()?;
    let build = query.build_folder()?;
    let mut preserved = Preserved::default();
    if request.is_trial {
        // Even a listing writes to some of them.
        preserve_outputs(&mut preserved, &arguments, &build)?;
    }
    let list = query.tests(&[])?;
    let mut listing = listing::of(&list, &arguments, &build, &request.root);
    debug!(tests = listing.tests.len(), workers = listing.workers, "CTest listed its tests");

    let mut flags = Vec::new();
    let mut warnings = Vec::new();
    if let Some(schedule) = planner.plan(&mut listing) {
        let order = schedule.ids(&listing);
        if order.is_empty() && !listing.tests.is_empty() {
            return run_no_test(query, listing);
        }
        flags = selection::flags(query, &list, &order, &scratch)?;
        if !is_own_order(&schedule, &listing, request) {
            let to_folder = folder::create(&scratch.file("tests"), &build, &order)?;
            let moved = [flags.as_slice(), &to_folder].concat();
            if let Some(hindrance) = hindrance(query, &list, &build, &moved, &order) {
                warnings.push(Warning::particular(CTestWarning::KeepsOwnOrder(hindrance)));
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
    let log = Log::new(&arguments, &scratch);
    flags.extend(log.flags());
    // Its path would start from the folder that CTest is run from.
    if let Some(junit) = arguments.junit() {
        flags.extend(["--output-junit".into(), build.join(junit).into()]);
    }
    if let Some(ran) = process::called_off() {
        return Ok(ran);
    }

    let mut ran = run_with(query, &flags)?;
    ran.warnings = warnings;
    let mut suite = log.read(&list, &listing, &mut ran);
    suite.listed = Some((listing, 0));
    ran.suites.push(suite);
    Ok(ran)
}

fn run_with(query: Query, flags: &[OsString]) -> Result<Ran, CannotControl> {
    let started = Instant::now();
    let mut command = process::command(&query.arguments.with(flags), query.request);
    let ran = Running::start(&mut command)?.finish();
    debug!(code = ran.code, elapsed = ?started.elapsed(), "CTest ran its tests");
    Ok(ran)
}

/// CTest is started only for the reports that the command asks for.
fn run_no_test(query: Query, listing: Listing) -> Result<Ran, CannotControl> {
    let asks_for_a_report = query.arguments.junit().is_some() || query.arguments.log().is_some();
    let mut ran = Ran::default();
    if asks_for_a_report && !query.request.is_trial {
        let flags = selection::flags_for_none(query)?;
        ran = match process::called_off() {
            Some(ran) => ran,
            None => run_with(query, &flags)?,
        };
    }
    ran.suites.push(SuiteRun { listed: Some((listing, 0)), ..SuiteRun::default() });
    Ok(ran)
}

fn preserve_outputs(
    preserved: &mut Preserved,
    arguments: &Arguments,
    build: &Path,
) -> io::Result<()> {
    for name in LOGS {
        preserved.add(&build.join("Testing/Temporary").join(name))?;
    }
    preserved.add(&build.join(COST_DATA))?;
    if let Some(junit) = arguments.junit() {
        preserved.add(&build.join(junit))?;
    }
    if let Some(log) = arguments.log() {
        preserved.add(Path::new(log))?;
    }
    Ok(())
}

fn is_own_order(schedule: &Schedule, listing: &Listing, request: &Request) -> bool {
    // A trial runs one test at a time, and then CTest does not look at its cache.
    if request.is_trial {
        return schedule.order().is_sorted();
    }
    let places = listing.own_places();
    schedule.order().is_sorted_by_key(|test| places[test])
}

/// Why CTest cannot run `order` with the flags that have `moved` it to prio's folder.
fn hindrance(
    query: Query,
    list: &TestList,
    build: &Path,
    moved: &[OsString],
    order: &[&str],
) -> Option<Hindrance> {
    if let Some(hindrance) = folder::hindrance(query.arguments, list, build) {
        return Some(hindrance);
    }
    match query.tests(moved) {
        Ok(there) if there.has_exactly(order) && there.is_part_of(list) => None,
        _ => Some(Hindrance::OtherTests),
    }
}

#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing([list, log_text, _]: [&[u8]; 3]) -> Option<SuiteRun> {
    let root = Path::new("/project");
    let arguments = Arguments::parse(&[]).ok()?;
    let scratch = Scratch::new().ok()?;
    let list: TestList = serde_json::from_slice(list).ok()?;
    let log = Log::new(&arguments, &scratch);
    scratch.write("log", log_text).ok()?;
    Some(log.read(&list, &listing::of(&list, &arguments, root, root), &mut Ran::default()))
}
