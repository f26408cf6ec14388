//! One `prio run`, from start to end.

use std::time::Instant;

use prio_repo::Repository;
use prio_runners::RUNNERS;

use crate::accounting::{add_verdict, job_of};
use crate::confirm::{Progress, confirm};
use crate::context::RunContext;
use crate::options::RunOptions;
use crate::planner::{Retries, attempt};
use crate::recording::record;
use crate::sharing::Sharing;
use crate::summary::Summary;
use crate::warning::Warning;

/// Runs the tests, and has `tell` announce each further start of the command.
///
/// It fails only if the command does not start. Whatever else goes wrong on prio's side becomes a
/// warning, and if it leaves prio without a plan, every test runs.
pub fn run(
    repo: &Repository,
    options: &RunOptions,
    tell: &mut dyn FnMut(Progress),
) -> Result<Summary, prio_runners::Error> {
    let mut context = RunContext::new(repo, options);
    let mut warnings = unsupported_flags(options);
    match Sharing::of(repo, options) {
        Ok(sharing) => context.sharing = sharing,
        Err(error @ prio_repo::Error::Remote(_)) => warnings.push(Warning::NotShared(error)),
        // Planning tells of a fault in `prio.toml`.
        Err(_) => {}
    }
    let context = context;
    context.destination.remove_earlier_report();
    // The tests may leave files behind.
    let was_dirty = context.workspace.is_dirty();

    let first = attempt(&context, &Retries::new())?;
    let mut job = job_of(&context, &first);
    let confirming = Instant::now();
    let mut confirmed = confirm(&context, first, tell);
    add_verdict(&mut job, &context, &confirmed, confirming.elapsed(), was_dirty);

    let mut summary = Summary::new(&options.plan, warnings, &mut confirmed);
    summary.recorded = record(&context, confirmed, job, was_dirty, &mut summary.warnings);
    if let Some(sharing) = &context.sharing {
        summary
            .warnings
            .splice(0..0, sharing.remote.take_troubles().into_iter().map(Warning::Shared));
    }
    Ok(summary)
}

/// What the flags ask for and this runner cannot do.
fn unsupported_flags(options: &RunOptions) -> Vec<Warning> {
    let runner = options.runner.description();
    let mut warnings = Vec::new();
    if runner.takes_a_plan() {
        if !options.junit.is_empty() {
            warnings.push(Warning::JunitNotNeeded(runner.name));
        }
    } else if options.junit.is_empty() {
        let advice = RUNNERS
            .iter()
            .find_map(|other| other.description().advice.on_command(&options.command));
        warnings.push(advice.map_or(Warning::UnknownRunner, Warning::Replaceable));
    } else if options.plan.may_leave_tests_out() {
        warnings.push(Warning::CannotCut);
    }
    if options.coverage && !runner.measures_coverage() && runner.advice.how_to_trace.is_none() {
        warnings.push(Warning::NoCoverage);
    }
    warnings
}
