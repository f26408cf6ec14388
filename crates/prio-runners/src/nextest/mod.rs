//! cargo-nextest. prio lists the tests first, gives the order as priorities in a tool config, and
//! reads the results from nextest's JUnit report.

mod arguments;
mod build;
mod config;
mod filters;
mod instrument;
mod listing;
mod profiles;
mod results;

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use self::arguments::Arguments;
use self::instrument::Instruments;
use self::listing::{Suites, Workspace};
use crate::preserved::Preserved;
use crate::process::{self, Running};
use crate::reports;
use crate::scratch::Scratch;
use crate::{
    Advice, CannotControl, Control, Coverage, Description, Planner, Ran, Recipe, Replaceable,
    Request, Runner, SuiteRun, Toolchain, UnownedFailure, Warning,
};

/// nextest's exit code when the tests do not compile.
const BUILD_FAILED: i32 = 101;
const SETUP_SCRIPT_FAILED: i32 = 105;
const WRITE_FAILED: i32 = 110;
/// Its codes for a bad filterset, a bad config, and a report that it cannot write.
const REFUSALS: [i32; 3] = [94, 96, WRITE_FAILED];

/// Whether this process has started a run before, so that another is a second try.
static HAS_RUN: AtomicBool = AtomicBool::new(false);

const DESCRIPTION: Description = Description {
    name: "nextest",
    commands: arguments::COMMANDS,
    control: Control::Arguments,
    coverage: Coverage::Functions { build_of: build::of },
    advice: Advice {
        how_to_trace: Some("`prio run --coverage` leaves traces"),
        replaces: Some(Replaceable {
            program: "cargo",
            verbs: &["test", "t"],
            message: "`cargo test` ran unchanged; with `cargo nextest run`, prio would order, \
                      select, shard and record its tests",
        }),
        ..Advice::DEFAULT
    },
    ..Description::DEFAULT
};

pub(crate) struct Nextest;

impl Runner for Nextest {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn recipe(&self, folder: &Path) -> Option<Recipe> {
        folder.join("Cargo.toml").is_file().then(|| Recipe {
            toolchain: Toolchain::image("rust:1"),
            install: vec!["cargo install --locked cargo-nextest".into()],
            command: "cargo nextest run --workspace".into(),
            tracing_flags: Some("--shadow --coverage"),
        })
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        run(request, planner)
    }
}

#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing([listing, report, metadata]: [&[u8]; 3]) -> Option<SuiteRun> {
    let suites: Suites = serde_json::from_slice(listing).ok()?;
    let workspace: Workspace = serde_json::from_slice(metadata).ok()?;
    let (listing, _) = suites.listing(&workspace, Path::new("/project"), 1);
    let scratch = Scratch::new().ok()?;
    std::fs::write(scratch.file("junit.xml"), report).ok()?;
    // An interrupted run's report is read a second way too.
    let mut ran = Ran { interrupted: true, ..Ran::default() };
    let cases = results::read(&scratch.file("junit.xml"), &listing, &mut ran);
    Some(SuiteRun { cases, ..SuiteRun::default() })
}

fn run(request: &Request, planner: &mut dyn Planner) -> Result<Ran, CannotControl> {
    let Some(mut arguments) = Arguments::parse(&request.command) else {
        return Err(CannotControl::particular("the command is no `nextest run` that runs tests"));
    };
    if request.is_trial {
        arguments.make_trial();
    } else if HAS_RUN.swap(true, Ordering::Relaxed) {
        arguments.unpack_again();
    }
    let scratch = Scratch::new()?;
    let workspace = Workspace::find(&arguments);
    let measures = request.coverage && cfg!(unix);
    let instruments = measures.then(|| Instruments::new(&scratch, &workspace)).transpose()?;
    let command = |words: Vec<OsString>| {
        let mut command = process::command(&words, request);
        instruments.iter().for_each(|instruments| instruments.catch_strays(&mut command));
        // The user's config may have runs recorded, and `--rerun latest` must not find a trial.
        if request.is_trial && arguments.value(&["-R", "--rerun"]).is_none() {
            command.env("NEXTEST_USER_CONFIG_FILE", "none");
        }
        command
    };
    let instrumenting = instruments.as_ref().map(Instruments::flags).unwrap_or_default();

    let (mut listed, json) = process::capture(&mut command(arguments.to_list(&instrumenting)))?;
    if listed.interrupted {
        return Ok(listed);
    }
    if listed.code == BUILD_FAILED {
        let unowned_failure = Some(UnownedFailure::Loading);
        listed.suites.push(SuiteRun { unowned_failure, ..SuiteRun::default() });
        return Ok(listed);
    }
    let suites: Suites = serde_json::from_slice(&json)
        .map_err(|_| CannotControl::particular("`nextest list` failed with these flags"))?;
    let (mut listing, cases) = suites.listing(&workspace, &request.root, arguments.threads());
    let schedule = planner.plan(&mut listing);
    if let Some(ran) = process::called_off() {
        return Ok(ran);
    }

    let mut priorities = String::new();
    let mut filters = None;
    if let Some(schedule) = &schedule {
        let order: Vec<_> = schedule.order().map(|test| &cases[test]).collect();
        // In nextest's own order, prio's priorities could only get between the user's.
        if !schedule.order().is_sorted() {
            priorities = config::priorities(&order);
        }
        filters = (order.len() < cases.len()).then(|| filters::covering(&order));
    }
    let mut flags = instrumenting;
    flags.push(config::flag(&scratch, "nextest", &priorities)?);
    let without_report = arguments.to_run(&flags, filters.clone());
    let users_report = config::report_path(&arguments, &workspace);
    let report = users_report.clone().unwrap_or_else(|| scratch.file("junit.xml"));
    let mut preserved = Preserved::default();
    if users_report.is_none() {
        flags.push(config::flag(&scratch, "report", &config::junit_table(&report))?);
    } else if request.is_trial {
        preserved.add(&report)?;
    }

    let before = reports::written(&report);
    let mut ran = match Running::start(&mut command(arguments.to_run(&flags, filters))) {
        Err(error) if error.cause.kind() == std::io::ErrorKind::ArgumentListTooLong => {
            return Err(CannotControl::particular("the tests to keep overflow a command line"));
        }
        started => started?.finish(),
    };
    let is_written = reports::written(&report) != before;
    if REFUSALS.contains(&ran.code) && !is_written {
        return Err(CannotControl::particular("nextest refused the run with prio's config"));
    }
    let mut suite = SuiteRun { is_interactive: arguments.is_interactive(), ..SuiteRun::default() };
    if ran.code == WRITE_FAILED {
        suite.has_lost_results = true;
        // That code hides the verdict, and the plain command would have written no report.
        if users_report.is_none() && !ran.interrupted && !suite.is_interactive {
            ran = Running::start(&mut command(without_report))?.finish();
        }
    } else if is_written {
        suite.cases = results::read(&report, &listing, &mut ran);
    } else if ran.code == 0 && schedule.is_some_and(|schedule| !schedule.batches.is_empty()) {
        ran.warnings.push(Warning::particular(format!(
            "nothing is recorded: nextest wrote no {}",
            report.display()
        )));
    }
    suite.unowned_failure = match ran.code {
        BUILD_FAILED => Some(UnownedFailure::Loading),
        SETUP_SCRIPT_FAILED if !ran.interrupted => Some(UnownedFailure::Running),
        _ => None,
    };
    suite.listed = Some((listing, 0));
    if request.coverage && !measures {
        ran.warn(Warning::no_coverage("under nextest that takes a POSIX shell"));
    }
    if let Some(instruments) = instruments {
        match profiles::read(&instruments.profiles, &suites.binaries(), &request.root) {
            Ok(report) => suite.coverage = Some(report),
            Err(cause) => ran.warnings.push(Warning::no_coverage(cause.to_string())),
        }
    }
    ran.suites.push(suite);
    Ok(ran)
}
