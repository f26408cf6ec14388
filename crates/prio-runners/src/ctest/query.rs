//! What prio asks CTest through the user's command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use tracing::debug;

use super::arguments::Arguments;
use super::error::CTestError;
use super::folder::TEST_FILE;
use super::test_list::TestList;
use crate::{CannotControl, Request, process};

/// These would hide the answer, or bury it.
const VERBOSITY: [&str; 6] = ["-Q", "--quiet", "-V", "-VV", "--verbose", "--extra-verbose"];

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) arguments: &'a Arguments<'a>,
    pub(super) request: &'a Request,
}

impl Query<'_> {
    /// CTest is asked only where that is not plain to see, since it then empties its last log.
    pub(super) fn build_folder(self) -> Result<PathBuf, CannotControl> {
        if let Some(named) = self.arguments.build_folder()
            && let Ok(folder) = dunce::canonicalize(named)
            && folder.join(TEST_FILE).is_file()
        {
            return Ok(folder);
        }
        let output = self.ask(&["-N".into()])?;
        let text = String::from_utf8_lossy(&output);
        let folder = text.lines().find_map(|line| line.strip_prefix("Test project "));
        Ok(folder.ok_or(CTestError::NotListed)?.into())
    }

    /// The tests that the command would run with `flags` added.
    pub(super) fn tests(self, flags: &[OsString]) -> Result<TestList, CannotControl> {
        let output = self.ask(&[flags, &["--show-only=json-v1".into()]].concat())?;
        Ok(TestList::find_in(&output).ok_or(CTestError::NotListed)?)
    }

    fn ask(self, flags: &[OsString]) -> Result<Vec<u8>, CannotControl> {
        let started = Instant::now();
        let mut words = self.arguments.with(flags);
        words.retain(|word| !VERBOSITY.iter().any(|flag| word == flag));
        let mut command = process::command(&words, self.request);
        let (ran, output) = process::capture(command.stderr(Stdio::null()))?;
        debug!(code = ran.code, elapsed = ?started.elapsed(), "asked CTest for its tests");
        Ok(output)
    }
}
