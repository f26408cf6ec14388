//! Any other command: it runs unchanged, and the JUnit reports that it wrote are read.

use std::ffi::OsString;

use crate::process::{self, Running};
use crate::{Error, Ran, Request};

/// Runs `command` as if prio were not there.
pub fn run_unchanged(command: &[OsString]) -> Result<Ran, Error> {
    Ok(Running::start(&mut process::command(command))?.finish())
}

pub(crate) fn run(request: &Request) -> Result<Ran, Error> {
    run_unchanged(&request.command)
}
