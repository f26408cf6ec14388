//! The user's `ctest` command, with the preset that it names.

use std::env;
use std::ffi::OsString;

use super::error::CTestError;
use super::presets::Preset;
use crate::command::program_name;

/// The flags with which it runs no tests, or runs them for a dashboard.
const OTHER_MODES: &str = "-N --show-only --print-labels --list-presets --help -h --version --build-and-test \
    -S --script -D --dashboard -T --test-action -M --test-model --";
const FILTERS: &str = "-R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -I \
    --rerun-failed --tests-from-file --exclude-from-file";

pub(super) struct Arguments<'a> {
    command: &'a [OsString],
    /// What follows the program's name.
    words: Vec<&'a str>,
    preset: Preset,
}

impl<'a> Arguments<'a> {
    pub(super) fn parse(command: &'a [OsString]) -> Result<Self, CTestError> {
        let from_program = command.iter().skip_while(|word| program_name(word) != "ctest");
        let words = from_program.skip(1).filter_map(|word| word.to_str()).collect();
        let mut arguments = Self { command, words, preset: Preset::default() };
        for flag in OTHER_MODES.split_whitespace() {
            if arguments.has(flag) {
                return Err(CTestError::OtherMode { flag });
            }
        }
        if let Some(name) = arguments.value(&["--preset"]) {
            arguments.preset = Preset::named(name)?;
        }
        Ok(arguments)
    }

    /// The command, with `flags` at its end.
    pub(super) fn with(&self, flags: &[OsString]) -> Vec<OsString> {
        [self.command, flags].concat()
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.words.iter().any(|word| word.split('=').next() == Some(flag))
    }

    /// The last value of any of `flags`.
    fn value(&self, flags: &[&str]) -> Option<&'a str> {
        for position in (0..self.words.len()).rev() {
            if let Some(value) = flags.iter().find_map(|flag| self.value_at(position, flag)) {
                return Some(value);
            }
        }
        None
    }

    /// The value of `flag` if that stands at `position`, as in `-j 4`, `-j4` or `--parallel=4`.
    fn value_at(&self, position: usize, flag: &str) -> Option<&'a str> {
        let rest = self.words[position].strip_prefix(flag)?;
        if rest.is_empty() {
            return self.words.get(position + 1).copied();
        }
        if let Some(value) = rest.strip_prefix('=') {
            return Some(value);
        }
        let is_short = flag.len() == 2;
        if is_short { Some(rest) } else { None }
    }

    pub(super) fn has_filter(&self) -> bool {
        FILTERS.split_whitespace().any(|flag| self.has(flag))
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
        mode.is_some_and(|mode| !mode.starts_with("until-fail"))
    }

    /// How many tests run at once.
    pub(super) fn workers(&self) -> usize {
        let variable = env::var("CTEST_PARALLEL_LEVEL").ok();
        let asked = self.value(&["-j", "--parallel"]).or(self.preset.jobs.as_deref());
        let Some(count) = asked.or(variable.as_deref()) else { return 1 };
        count.parse().unwrap_or(1).max(1)
    }

    /// The build folder, where the command leaves no doubt of it.
    pub(super) fn build_folder(&self) -> Option<&str> {
        // A launcher may start it in another folder.
        if program_name(self.command.first()?) != "ctest" {
            return None;
        }
        let named = self.value(&["--test-dir"]);
        if !self.has("--preset") {
            return Some(named.unwrap_or("."));
        }
        // Versions differ on which of the two counts.
        if named.is_some() {
            return None;
        }
        self.preset.build_folder.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn the_last_value_of_a_flag_counts_however_it_is_spelled() {
        for (line, log) in [
            ("ctest -O a", Some("a")),
            ("ctest -Oa --output-log=b", Some("b")),
            ("ctest --output-log b -Oa", Some("a")),
            ("ctest --output-logs", None),
            ("launch -O a ctest", None),
        ] {
            assert_eq!(Arguments::parse(&words(line)).unwrap().log(), log, "{line}");
        }
    }

    #[test]
    fn the_build_folder_is_known_only_without_a_launcher() {
        for (line, folder) in
            [("ctest", Some(".")), ("ctest --test-dir b", Some("b")), ("env ctest", None)]
        {
            assert_eq!(Arguments::parse(&words(line)).unwrap().build_folder(), folder, "{line}");
        }
    }

    #[test]
    fn a_command_that_runs_no_tests_is_refused() {
        for (line, flag) in [("ctest -N", "-N"), ("ctest --show-only=json-v1", "--show-only")] {
            assert_eq!(Arguments::parse(&words(line)).err(), Some(CTestError::OtherMode { flag }));
        }
    }
}
