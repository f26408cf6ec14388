//! The user's `nextest run` line, and the lines that prio derives from it.

use std::ffi::{OsStr, OsString};
use std::{env, thread};

use super::flags::{
    CHOOSING_OPTIONS, CHOOSING_SWITCHES, COMPILING_OPTIONS, COMPILING_SWITCHES, EXTRACTION_OPTIONS,
    EXTRACTION_SWITCHES, FILTERS, NO_CAPTURE, REUSING_OPTIONS, RUN_NO_TESTS, RUN_OPTIONS,
    RUN_SWITCHES, THREAD_OPTIONS,
};
use crate::Commands;
use crate::command::program_name;

pub(super) const COMMANDS: Commands =
    Commands { programs: &["nextest", "cargo-nextest"], ..Commands::DEFAULT };

pub(super) struct Arguments<'a> {
    /// What starts nextest, up to and including its name.
    launcher: &'a [OsString],
    /// The words before and after `run`, up to any `--`.
    flags: Vec<OsString>,
    /// `--` and what follows it.
    rest: &'a [OsString],
}

impl<'a> Arguments<'a> {
    /// `None` unless it is a `nextest run` that runs tests.
    pub(super) fn parse(command: &'a [OsString]) -> Option<Self> {
        let (launcher, words) = command.split_at(position_of_name(command)? + 1);
        let dashes = words.iter().position(|word| word == "--").unwrap_or(words.len());
        let mut flags = words[..dashes].to_vec();
        flags.remove(position_of_verb(&flags)?);
        if flags.iter().any(|flag| is_among(flag, RUN_NO_TESTS)) {
            return None;
        }
        Some(Self { launcher, flags, rest: &words[dashes..] })
    }

    /// The value of the last flag with one of these names.
    pub(super) fn value(&self, names: &[&str]) -> Option<&str> {
        for (position, word) in self.flags.iter().enumerate().rev() {
            let value = match find_value(word, names) {
                Some(Value::Joined(value)) => Some(value),
                Some(Value::NextWord) => {
                    self.flags.get(position + 1).and_then(|next| next.to_str())
                }
                None => None,
            };
            if value.is_some() {
                return value;
            }
        }
        None
    }

    /// How many tests run at once, as far as flags and the environment say.
    pub(super) fn threads(&self) -> usize {
        if self.flags.iter().chain(self.rest).any(|word| is_among(word, NO_CAPTURE)) {
            return 1;
        }
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let variable = env::var("NEXTEST_TEST_THREADS").ok();
        let asked = self.value(THREAD_OPTIONS).or(variable.as_deref());
        match asked.and_then(|count| count.parse::<isize>().ok()) {
            Some(fewer @ ..0) => cores.saturating_add_signed(fewer).max(1),
            Some(count) => count.unsigned_abs(),
            None => cores,
        }
    }

    /// Whether the tests run under a debugger or a tracer, which the user wants to see once.
    pub(super) fn is_interactive(&self) -> bool {
        self.value(&["--debugger", "--tracer"]).is_some()
    }

    /// Has one test run at a time, from an archive that is unpacked elsewhere.
    pub(super) fn make_trial(&mut self) {
        let options = [THREAD_OPTIONS, EXTRACTION_OPTIONS].concat();
        self.flags = self.without(&options, EXTRACTION_SWITCHES);
        self.flags.push("--test-threads=1".into());
    }

    /// Lets it unpack an archive over what an earlier try has unpacked.
    pub(super) fn unpack_again(&mut self) {
        if self.value(EXTRACTION_OPTIONS).is_some() {
            self.flags = self.without(&[], &["--extract-overwrite"]);
            self.flags.push("--extract-overwrite".into());
        }
    }

    pub(super) fn to_list(&self, extra: &[String]) -> Vec<OsString> {
        let mut flags = self.without(
            &[RUN_OPTIONS, EXTRACTION_OPTIONS].concat(),
            &[RUN_SWITCHES, EXTRACTION_SWITCHES].concat(),
        );
        flags.push("--message-format=json".into());
        self.line("list", flags, extra)
    }

    /// The user's line with `extra`, and limited to `filters` if there are any.
    pub(super) fn to_run(&self, extra: &[String], filters: Option<&[String]>) -> Vec<OsString> {
        let Some(filters) = filters else { return self.line("run", self.flags.clone(), extra) };
        let mut flags = self.without(FILTERS, &[]);
        flags.push("--no-tests=pass".into());
        for filter in filters {
            flags.extend(["-E".into(), filter.into()]);
        }
        self.line("run", flags, extra)
    }

    /// The `cargo test` that nextest builds with. `None` if there is none, or a script hides it.
    pub(super) fn to_build(&self, extra: &[String]) -> Option<Vec<OsString>> {
        if self.launcher.last()? != "nextest" || self.value(REUSING_OPTIONS).is_some() {
            return None;
        }
        let mut words = self.to_start("cargo", "CARGO");
        words.extend(["test", "--no-run", "--message-format=json"].map(OsString::from));
        for flag in self.cargo_flags() {
            match flag.strip_prefix("--cargo-profile") {
                Some(rest) => words.push(format!("--profile{rest}").into()),
                None => words.push(flag.into()),
            }
        }
        words.extend(extra.iter().map(OsString::from));
        Some(words)
    }

    /// What starts a tool of the same toolchain as the user's cargo, unless `variable` names one.
    pub(super) fn to_start(&self, tool: &str, variable: &str) -> Vec<OsString> {
        let Some(cargo) = self.position_of_cargo() else {
            return vec![env::var_os(variable).unwrap_or_else(|| tool.into())];
        };
        let mut words = self.launcher[..self.launcher.len() - 1].to_vec();
        if tool == "cargo" {
            return words;
        }
        if let Some(named) = env::var_os(variable) {
            return vec![named];
        }
        let toolchain = words.split_off(cargo).into_iter().find(is_toolchain);
        words.push(tool.into());
        words.extend(toolchain);
        words
    }

    fn position_of_cargo(&self) -> Option<usize> {
        let (_, before_name) = self.launcher.split_last()?;
        before_name.iter().rposition(|word| program_name(word) == "cargo")
    }

    pub(super) fn cargo_flags(&self) -> Vec<String> {
        let options = [CHOOSING_OPTIONS, COMPILING_OPTIONS].concat();
        self.only(&options, &[CHOOSING_SWITCHES, COMPILING_SWITCHES].concat())
    }

    /// The words that a result may rest on, and that cargo's account of the build does not show.
    /// A launcher may set variables.
    pub(super) fn decisive(&self) -> Vec<String> {
        let mut words = self.only(COMPILING_OPTIONS, COMPILING_SWITCHES);
        for word in &self.launcher[..self.position_of_cargo().unwrap_or(0)] {
            words.push(word.to_string_lossy().into());
        }
        words
    }

    /// Those of the flags that are `switches`, or `options` with their values.
    fn only(&self, options: &[&str], switches: &[&str]) -> Vec<String> {
        let mut kept = Vec::new();
        let mut words = self.flags.iter();
        while let Some(word) = words.next() {
            match find_value(word, options) {
                Some(Value::NextWord) => kept.extend([word].into_iter().chain(words.next())),
                Some(Value::Joined(_)) => kept.push(word),
                None if is_among(word, switches) => kept.push(word),
                None => {}
            }
        }
        kept.iter().map(|word| word.to_string_lossy().into()).collect()
    }

    fn line(&self, verb: &str, flags: Vec<OsString>, extra: &[String]) -> Vec<OsString> {
        let extra: Vec<OsString> = extra.iter().map(Into::into).collect();
        [self.launcher, &[verb.into()], &flags, &extra, self.rest].concat()
    }

    /// The flags, but for `switches`, and for `options` with their values.
    fn without(&self, options: &[&str], switches: &[&str]) -> Vec<OsString> {
        let mut kept = Vec::new();
        let mut words = self.flags.iter();
        while let Some(word) = words.next() {
            match find_value(word, options) {
                Some(Value::Joined(_)) => {}
                Some(Value::NextWord) => _ = words.next(),
                None if is_among(word, switches) => {}
                None => kept.push(word.clone()),
            }
        }
        kept
    }
}

/// Where the word is after which nextest's own arguments start.
fn position_of_name(command: &[OsString]) -> Option<usize> {
    if let Some(name) = command.iter().position(|word| word == "nextest") {
        return Some(name);
    }
    if COMMANDS.position_of_program(command).is_some() {
        return None;
    }
    // Under --runner, a wrapper that passes its arguments on.
    position_of_verb(command)?.checked_sub(1)
}

fn position_of_verb(words: &[OsString]) -> Option<usize> {
    words.iter().position(|word| word == "run" || word == "r")
}

fn is_toolchain(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"+")
}

fn is_among(word: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|name| word == *name)
}

/// Where a flag has its value.
enum Value<'a> {
    /// As in `-j4` or `--jobs=4`.
    Joined(&'a str),
    NextWord,
}

/// `None` if `word` is none of the flags `names`.
fn find_value<'a>(word: &'a OsStr, names: &[&str]) -> Option<Value<'a>> {
    let word = word.to_str()?;
    for name in names {
        let Some(rest) = word.strip_prefix(name) else { continue };
        if rest.is_empty() {
            return Some(Value::NextWord);
        }
        if let Some(value) = rest.strip_prefix('=') {
            return Some(Value::Joined(value));
        }
        let is_short = name.len() == 2;
        if is_short {
            return Some(Value::Joined(rest));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(Into::into).collect()
    }

    #[test]
    fn the_listing_keeps_the_filters_and_drops_what_only_a_run_takes() {
        let line = words("cargo nextest -P ci r -j2 --retries 3 --nff -E all() a -- --skip b");
        let arguments = Arguments::parse(&line).unwrap();
        assert_eq!(
            arguments.to_list(&[]),
            words("cargo nextest list -P ci -E all() a --message-format=json -- --skip b")
        );
        assert_eq!((arguments.threads(), arguments.value(&["-P"])), (2, Some("ci")));
    }

    #[test]
    fn cargo_is_asked_with_the_flags_that_nextest_gives_it() {
        let line = words("env A=1 cargo +beta nextest run -P ci --cargo-profile=a -F b --tests c");
        let arguments = Arguments::parse(&line).unwrap();
        assert_eq!(
            arguments.to_build(&[]).unwrap(),
            words(
                "env A=1 cargo +beta test --no-run --message-format=json --profile=a -F b --tests"
            )
        );
        assert_eq!(arguments.to_start("rustc", "NO_SUCH"), words("env A=1 rustc +beta"));
        assert_eq!(arguments.decisive(), ["--cargo-profile=a", "env", "A=1"]);
    }

    #[test]
    fn only_a_command_that_runs_tests_is_taken() {
        for (line, is_taken) in [
            ("cargo nextest run", true),
            ("./wrapper.sh run -j2", true),
            ("cargo-nextest run", false),
            ("cargo nextest list -- run", false),
            ("cargo nextest run --no-run", false),
        ] {
            assert_eq!(Arguments::parse(&words(line)).is_some(), is_taken, "{line}");
        }
    }

    #[test]
    fn the_filters_of_a_plan_take_the_place_of_the_users() {
        let line = words("cargo nextest run -Eall() --partition count:1/2 --no-tests=fail a");
        let run = Arguments::parse(&line).unwrap().to_run(&[], Some(&["none()".into()]));
        assert_eq!(run, words("cargo nextest run a --no-tests=pass -E none()"));
    }

    #[test]
    fn only_the_run_unpacks_an_archive_where_the_user_says() {
        let line = words("cargo nextest run --archive-file a --extract-to b --extract-overwrite");
        let arguments = Arguments::parse(&line).unwrap();
        assert_eq!(
            arguments.to_list(&[]),
            words("cargo nextest list --archive-file a --message-format=json")
        );
        assert_eq!(arguments.to_run(&[], None), line);
    }
}
