//! Runs a command under a runner's control, or else as it is.

use std::sync::Arc;
use std::time::Instant;

use crate::RUNNERS;
use crate::error::{CannotControl, Error};
use crate::planner::Planner;
use crate::process::run_unchanged;
use crate::ran::Ran;
use crate::request::Request;
use crate::runner::Runner;
use crate::users_reports;
use crate::warning::Warning;

/// Runs the command as `planner` says, which is asked once for each suite. Whatever stops prio from
/// controlling `runner` is a warning, and then every test runs.
pub fn run(
    runner: &dyn Runner,
    request: &Request,
    planner: &mut dyn Planner,
) -> Result<Ran, Error> {
    let started = Instant::now();
    let ran = match control(runner, request, planner) {
        Ok(ran) => ran,
        Err(CannotControl::NotStarted(error)) => return Err(error),
        Err(cause) if request.is_trial => {
            Ran { warnings: vec![Warning::TrialNotRun(Arc::new(cause))], ..Ran::default() }
        }
        Err(cause) => {
            let mut ran = run_unchanged(&request.command)?;
            ran.warn(Warning::RanUnchanged(Arc::new(cause)));
            ran
        }
    };
    tracing::debug!(
        runner = runner.name(),
        is_trial = request.is_trial,
        suites = ran.suites.len(),
        code = ran.code,
        took = ?started.elapsed(),
        "the runner has ended"
    );
    Ok(ran)
}

fn control(
    runner: &dyn Runner,
    request: &Request,
    planner: &mut dyn Planner,
) -> Result<Ran, CannotControl> {
    users_reports::note_start();
    let mut _preserved = None;
    if request.is_trial {
        _preserved = Some(users_reports::preserve_named(request)?);
    }
    runner.run(request, planner, RUNNERS)
}
