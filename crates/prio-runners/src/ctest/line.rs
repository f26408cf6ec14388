//! The user's `ctest` command, and what prio asks CTest through it.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;

use super::listing::Tests;
use super::presets::Preset;
use crate::command::program_name;
use crate::{CannotControl, Request, process};

/// The starts of the flags with which it runs no tests, or runs them for a dashboard.
const OTHER_MODES: &str = "-N --show-only --print-labels --list-presets --help -h --version --build-and-test \
    -S --script -D --dashboard -T --test-action -M --test-model --";

pub(super) struct Line<'a> {
    request: &'a Request,
    /// What follows the program's name.
    words: Vec<&'a str>,
    preset: Preset,
}

impl<'a> Line<'a> {
    pub(super) fn of(request: &'a Request) -> Result<Self, CannotControl> {
        let after = request.command.iter().skip_while(|it| program_name(it) != "ctest");
        let words: Vec<&str> = after.skip(1).filter_map(|word| word.to_str()).collect();
        let mut line = Self { request, words, preset: Preset::default() };
        if let Some(flag) = OTHER_MODES.split_whitespace().find(|flag| line.has(&[flag])) {
            return Err(CannotControl::particular(format!("prio does not steer `ctest {flag}`")));
        }
        if let Some(name) = line.value(&["--preset"]) {
            line.preset = Preset::named(name)?;
        }
        Ok(line)
    }

    pub(super) fn has(&self, flags: &[&str]) -> bool {
        self.words.iter().any(|word| flags.contains(&word.split('=').next().unwrap_or(word)))
    }

    /// The last value of any of `flags`, which may follow a short one without a space.
    fn value(&self, flags: &[&str]) -> Option<&'a str> {
        self.words.iter().enumerate().rev().find_map(|(at, word)| {
            let (flag, rest) =
                flags.iter().find_map(|flag| Some((flag, word.strip_prefix(flag)?)))?;
            match rest {
                "" => self.words.get(at + 1).copied(),
                _ => rest.strip_prefix('=').or((flag.len() == 2).then_some(rest)),
            }
        })
    }

    /// The log that it asks for. The path starts from the current folder.
    pub(super) fn log(&self) -> Option<&str> {
        self.value(&["-O", "--output-log"]).or(self.preset.log.as_deref())
    }

    /// The JUnit report that it asks for. The path starts from the build folder.
    pub(super) fn junit(&self) -> Option<&str> {
        self.value(&["--output-junit"]).or(self.preset.junit.as_deref())
    }

    pub(super) fn resource_spec(&self) -> Option<&str> {
        self.value(&["--resource-spec-file"]).or(self.preset.resource_spec.as_deref())
    }

    /// Whether a test is run again when it fails, and not until it does.
    pub(super) fn retries(&self) -> bool {
        let mode = self.value(&["--repeat"]).or(self.preset.repeat.as_deref());
        mode.is_some_and(|it| !it.starts_with("until-fail"))
    }

    /// How many tests run at once.
    pub(super) fn workers(&self) -> usize {
        let level = env::var("CTEST_PARALLEL_LEVEL").ok();
        let asked = self.value(&["-j", "--parallel"]).or(self.preset.jobs.as_deref());
        asked.or(level.as_deref()).and_then(|it| it.parse().ok()).unwrap_or(1).max(1)
    }

    pub(super) fn with(&self, flags: &[OsString]) -> Vec<OsString> {
        [&self.request.command[..], flags].concat()
    }

    fn ask(&self, flags: &[OsString]) -> Result<Vec<u8>, CannotControl> {
        let mut words = self.with(flags);
        words.retain(|word| {
            !["-Q", "--quiet", "-V", "-VV", "--verbose", "--extra-verbose"]
                .iter()
                .any(|it| word == it)
        });
        let mut command = process::command(&words, self.request);
        Ok(process::capture(command.stderr(Stdio::null()))?.1)
    }

    /// CTest is asked only where that is not plain to see, since it then empties its last log.
    pub(super) fn build_folder(&self) -> Result<PathBuf, CannotControl> {
        if let Some(folder) = self.named_folder() {
            return Ok(folder);
        }
        let text = self.ask(&["-N".into()])?;
        let text = String::from_utf8_lossy(&text);
        let folder = text.lines().find_map(|line| line.strip_prefix("Test project "));
        folder.map(PathBuf::from).ok_or_else(unlisted)
    }

    fn named_folder(&self) -> Option<PathBuf> {
        // A launcher may start it in another folder.
        if program_name(self.request.command.first()?) != "ctest" {
            return None;
        }
        let folder = match (self.has(&["--preset"]), self.value(&["--test-dir"])) {
            (false, folder) => folder.unwrap_or("."),
            (true, None) => self.preset.build_folder.as_deref()?,
            // Versions differ on which of the two counts.
            (true, Some(_)) => return None,
        };
        let folder = dunce::canonicalize(folder).ok()?;
        folder.join("CTestTestfile.cmake").is_file().then_some(folder)
    }

    /// The tests that it would run with `flags` added.
    pub(super) fn tests(&self, flags: &[OsString]) -> Result<Tests, CannotControl> {
        let json = self.ask(&[flags, &["--show-only=json-v1".into()]].concat())?;
        // A script that discovers tests may print something first, and a post-test command after.
        let start = json.windows(2).position(|it| it == b"{\n" || it == b"{\r").unwrap_or(0);
        let mut values = serde_json::Deserializer::from_slice(&json[start..]).into_iter();
        values.next().and_then(Result::ok).ok_or_else(unlisted)
    }
}

fn unlisted() -> CannotControl {
    CannotControl::particular("CTest did not list its tests with these flags")
}
