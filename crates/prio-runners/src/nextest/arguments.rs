//! The user's `nextest run` line, and the lines that prio derives from it.

use std::ffi::{OsStr, OsString};
use std::{env, thread};

use crate::Commands;

pub(super) const COMMANDS: Commands =
    Commands { programs: &["nextest", "cargo-nextest"], ..Commands::DEFAULT };

/// The flags of `nextest run` that `nextest list` refuses, by whether they take a value.
const RUN_OPTIONS: &[&str] = &[
    "-j",
    "--jobs",
    "--test-threads",
    "-R",
    "--rerun",
    "--retries",
    "--flaky-result",
    "--max-fail",
    "--debugger",
    "--tracer",
    "--no-tests",
    "--stress-count",
    "--stress-duration",
    "--failure-output",
    "--success-output",
    "--status-level",
    "--final-status-level",
    "--show-progress",
    "--max-progress-running",
    "--message-format",
    "--message-format-version",
    "--cargo-message-format",
];
const RUN_SWITCHES: &[&str] = &[
    "--fail-fast",
    "--ff",
    "--no-fail-fast",
    "--nff",
    "--no-capture",
    "--nocapture",
    "--no-output-indent",
    "--hide-progress-bar",
    "--no-input-handler",
];
const RUN_NO_TESTS: &[&str] = &["--no-run", "--help", "-h"];
const NO_CAPTURE: &[&str] = &["--no-capture", "--nocapture"];
const THREAD_OPTIONS: &[&str] = &["-j", "--jobs", "--test-threads"];
/// The listing must unpack an archive elsewhere, or the run refuses the folder that it has filled.
const EXTRACTION_OPTIONS: &[&str] = &["--extract-to"];
const EXTRACTION_SWITCHES: &[&str] = &["--extract-overwrite", "--persist-extract-tempdir"];
/// nextest joins filtersets with "or", so prio's take the place of the user's, which the listing
/// has applied already. A partition by count would change under them.
const FILTERS: &[&str] = &["-E", "--filterset", "--filter-expr", "--partition", "--no-tests"];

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
