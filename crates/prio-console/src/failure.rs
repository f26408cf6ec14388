//! Turns an error into a message and an exit code.

use std::fmt;
use std::io;
use std::process::ExitCode;

use crate::output;

/// An error that the user can mend in a flag or a file.
#[derive(Debug)]
struct BadInput(String);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// An error that ends in exit code 2. Any other ends in 1.
pub fn bad_input(message: impl fmt::Display) -> anyhow::Error {
    BadInput(message.to_string()).into()
}

/// A reader's error, with the exit code that it deserves.
pub fn explain_format(error: prio_formats::Error) -> anyhow::Error {
    if error.is_bad_input() { bad_input(error) } else { error.into() }
}

/// Prints `error`, and gives its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    let closed_pipe = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    if error.downcast_ref().is_some_and(closed_pipe) {
        return ExitCode::SUCCESS;
    }
    output::say(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
}
