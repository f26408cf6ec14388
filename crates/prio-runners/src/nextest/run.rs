//! One run of nextest, from the listing to the coverage.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Instant, SystemTime};

use prio_suite::{Environment, Listing, Schedule};
use tracing::debug;

use super::arguments::Arguments;
use super::artifacts::Artifacts;
use super::build::Build;
use super::error::{CoverageError, MissingReport, NextestError};
use super::filters::{self, TestName};
use super::instrument::Instruments;
use super::listing::{Listed, TestList};
use super::profiles::Measured;
use super::workspace::Workspace;
use super::{environment, profiles, results, tool_config, traces, user_config};
use crate::preserved::Preserved;
use crate::process::{self, Running};
use crate::scratch::Scratch;
use crate::{
    CannotControl, Planner, Ran, Request, SuiteRun, Traced, Tracing, UnownedFailure, Warning,
    reports,
};

/// nextest's exit code when the tests do not compile.
const BUILD_FAILED: i32 = 101;
const SETUP_SCRIPT_FAILED: i32 = 105;
const WRITE_FAILED: i32 = 110;
/// Its codes for a bad filterset, a bad config, and a report that it cannot write.
const REFUSALS: [i32; 3] = [94, 96, WRITE_FAILED];

/// Whether this process has started a run before, so that another is a second try.
static HAS_RUN: AtomicBool = AtomicBool::new(false);

pub(super) fn run(request: &Request, planner: &mut dyn Planner) -> Result<Ran, CannotControl> {
    let started = SystemTime::now();
    let nextest = Invocation::new(request)?;
    let (mut ran, json) = nextest.list()?;
    if ran.interrupted {
        return Ok(ran);
    }
    if ran.code == BUILD_FAILED {
        let unowned_failure = Some(UnownedFailure::Loading);
        ran.suites.push(SuiteRun { unowned_failure, ..SuiteRun::default() });
        return Ok(ran);
    }
    let list: TestList = serde_json::from_slice(&json).map_err(|_| NextestError::NotListed)?;
    let Listed { mut listing, names } =
        list.listed(&nextest.workspace, &request.root, nextest.arguments.threads());
    debug!(
        tests = listing.tests.len(),
        filtered_out = listing.filtered_out.len(),
        "nextest listed its tests"
    );
    let mut artifacts = Artifacts::default();
    if request.selects || request.coverage {
        artifacts = nextest.artifacts(&list);
        listing.environment = Some(nextest.environment(&artifacts));
    }

    let schedule = planner.plan(&mut listing);
    if let Some(ran) = process::called_off() {
        return Ok(ran);
    }
    let (mut ran, mut suite) = nextest.test(&Steering::new(schedule.as_ref(), &names), &listing)?;
    if request.coverage {
        match nextest.coverage(&list, &artifacts) {
            Ok(measured) => {
                suite.traced = nextest.traces(&measured, &artifacts, &listing, started);
                suite.coverage = Some(measured.report);
            }
            Err(cause) => ran.warn(Warning::no_coverage(cause)),
        }
    }
    suite.listed = Some((listing, 0));
    ran.suites.push(suite);
    Ok(ran)
}

/// A schedule in nextest's terms.
#[derive(Default)]
struct Steering {
    priorities: toml::Table,
    /// `None` if no test is left out.
    filters: Option<Vec<String>>,
    /// Whether the schedule has any test, so that a report is due.
    expects_results: bool,
}

impl Steering {
    fn new(schedule: Option<&Schedule>, names: &[TestName]) -> Self {
        let Some(schedule) = schedule else { return Self::default() };
        let order: Vec<TestName> = schedule.order().map(|test| names[test]).collect();
        let mut steering =
            Self { expects_results: !schedule.batches.is_empty(), ..Self::default() };
        // In nextest's own order, prio's priorities could only get between the user's.
        if !schedule.order().is_sorted() {
            steering.priorities = tool_config::priorities(&order);
        }
        if order.len() < names.len() {
            steering.filters = Some(filters::matching(&order));
        }
        steering
    }
}

/// What the listing and the run have in common.
struct Invocation<'a> {
    request: &'a Request,
    arguments: Arguments<'a>,
    scratch: Scratch,
    workspace: Workspace,
    instruments: Option<Instruments>,
}

impl<'a> Invocation<'a> {
    fn new(request: &'a Request) -> Result<Self, CannotControl> {
        let mut arguments = Arguments::parse(&request.command).ok_or(NextestError::NotARun)?;
        if request.is_trial {
            arguments.make_trial();
        } else if HAS_RUN.swap(true, Ordering::Relaxed) {
            arguments.unpack_again();
        }
        let scratch = Scratch::new()?;
        let workspace = Workspace::find(&arguments);
        let mut instruments = None;
        if request.coverage && cfg!(unix) {
            instruments = Some(Instruments::new(&scratch, &workspace)?);
        }
        Ok(Self { request, arguments, scratch, workspace, instruments })
    }

    /// Builds the tests, and gives what `nextest list` prints.
    fn list(&self) -> Result<(Ran, Vec<u8>), CannotControl> {
        let started = Instant::now();
        let words = self.arguments.to_list(&self.build_flags());
        let (ran, json) = process::capture(&mut self.command(&words))?;
        debug!(code = ran.code, elapsed = ?started.elapsed(), "nextest built its tests");
        Ok((ran, json))
    }

    /// All is built by now, so cargo only tells of it.
    fn artifacts(&self, list: &TestList) -> Artifacts {
        let started = Instant::now();
        let Some(words) = self.arguments.to_build(&self.build_flags()) else {
            return Artifacts::default();
        };
        let artifacts = Artifacts::parse(&self.ask(&words));
        let is_same_build = artifacts.has_all(list.test_binaries());
        debug!(is_same_build, elapsed = ?started.elapsed(), "asked cargo what it has built");
        if is_same_build { artifacts } else { Artifacts::default() }
    }

    fn environment(&self, artifacts: &Artifacts) -> Environment {
        let mut words = self.arguments.to_start("rustc", "RUSTC");
        words.push("-vV".into());
        environment::of(artifacts, &self.ask(&words), &self.arguments, &self.request.root)
    }

    /// What the command prints, or nothing if it fails.
    fn ask(&self, words: &[OsString]) -> Vec<u8> {
        match process::capture(self.command(words).stdin(Stdio::null()).stderr(Stdio::null())) {
            Ok((ran, printed)) if ran.code == 0 => printed,
            _ => Vec::new(),
        }
    }

    /// Runs the tests, and reads their results.
    fn test(
        &self,
        steering: &Steering,
        listing: &Listing,
    ) -> Result<(Ran, SuiteRun), CannotControl> {
        let mut flags = self.flags_for(steering)?;
        let without_report = self.arguments.to_run(&flags, steering.filters.as_deref());
        let users_report = user_config::report_path(&self.arguments, &self.workspace);
        let is_own_report = users_report.is_none();
        let report = users_report.unwrap_or_else(|| self.scratch.file("junit.xml"));
        let mut preserved = Preserved::default();
        if is_own_report {
            let config = tool_config::junit_report(&report);
            flags.push(tool_config::write(&self.scratch, "report", &config)?);
        } else if self.request.is_trial {
            preserved.add(&report)?;
        }

        let written_before = reports::written(&report);
        let mut ran = self.run(&self.arguments.to_run(&flags, steering.filters.as_deref()))?;
        let is_written = reports::written(&report) != written_before;
        if REFUSALS.contains(&ran.code) && !is_written {
            return Err(NextestError::ConfigRefused.into());
        }

        let is_interactive = self.arguments.is_interactive();
        let mut suite = SuiteRun { is_interactive, ..SuiteRun::default() };
        if ran.code == WRITE_FAILED {
            suite.has_lost_results = true;
            // That code hides the verdict, and the plain command would have written no report.
            if is_own_report && !ran.interrupted && !is_interactive {
                ran = self.run(&without_report)?;
            }
        } else if is_written {
            suite.cases = results::read(&report, listing, &mut ran);
            debug!(results = suite.cases.len(), "read nextest's report");
        } else if ran.code == 0 && steering.expects_results {
            ran.warn(Warning::particular(MissingReport(report)));
        }
        suite.unowned_failure = match ran.code {
            BUILD_FAILED => Some(UnownedFailure::Loading),
            SETUP_SCRIPT_FAILED if !ran.interrupted => Some(UnownedFailure::Running),
            _ => None,
        };
        Ok((ran, suite))
    }

    fn coverage(&self, list: &TestList, artifacts: &Artifacts) -> Result<Measured, CoverageError> {
        let instruments = self.instruments.as_ref().ok_or(CoverageError::NoShell)?;
        let mut programs = [list.programs(), artifacts.programs()].concat();
        programs.sort();
        programs.dedup();
        profiles::read(&instruments.profiles, &programs, &self.request.root)
    }

    fn traces(
        &self,
        measured: &Measured,
        artifacts: &Artifacts,
        listing: &Listing,
        started: SystemTime,
    ) -> Option<Traced> {
        if self.request.tracing == Tracing::Never {
            return None;
        }
        let root = &self.request.root;
        let environment = listing.environment.as_ref()?;
        let build = Build::of(artifacts, &self.workspace, root);
        Some(Traced::new(traces::of(measured, &build, environment, &self.workspace, root), started))
    }

    /// The listing and the run must both have these, or the second would build again.
    fn build_flags(&self) -> Vec<String> {
        self.instruments.as_ref().map(Instruments::flags).unwrap_or_default()
    }

    fn flags_for(&self, steering: &Steering) -> io::Result<Vec<String>> {
        let mut flags = self.build_flags();
        flags.push(tool_config::write(&self.scratch, "nextest", &steering.priorities)?);
        Ok(flags)
    }

    fn run(&self, words: &[OsString]) -> Result<Ran, CannotControl> {
        let started = Instant::now();
        let ran = match Running::start(&mut self.command(words)) {
            Ok(running) => running.finish(),
            Err(error) if error.cause.kind() == ErrorKind::ArgumentListTooLong => {
                return Err(NextestError::TooManyToKeep.into());
            }
            Err(error) => return Err(error.into()),
        };
        debug!(code = ran.code, elapsed = ?started.elapsed(), "nextest ran its tests");
        Ok(ran)
    }

    fn command(&self, words: &[OsString]) -> Command {
        let mut command = process::command(words, self.request);
        if let Some(instruments) = &self.instruments {
            instruments.catch_strays(&mut command);
        }
        // The user's config may have runs recorded, and `--rerun latest` must not find a trial.
        if self.request.is_trial && self.arguments.value(&["-R", "--rerun"]).is_none() {
            command.env("NEXTEST_USER_CONFIG_FILE", "none");
        }
        command
    }
}

#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing([list, report, metadata]: [&[u8]; 3]) -> Option<SuiteRun> {
    let list: TestList = serde_json::from_slice(list).ok()?;
    let workspace: Workspace = serde_json::from_slice(metadata).ok()?;
    let listing = list.listed(&workspace, std::path::Path::new("/project"), 1).listing;
    let scratch = Scratch::new().ok()?;
    scratch.write("junit.xml", report).ok()?;
    // An interrupted run's report is read a second way too.
    let mut ran = Ran { interrupted: true, ..Ran::default() };
    let cases = results::read(&scratch.file("junit.xml"), &listing, &mut ran);
    Some(SuiteRun { cases, ..SuiteRun::default() })
}
