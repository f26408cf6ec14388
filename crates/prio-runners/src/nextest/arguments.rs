//! The user's `nextest run` line, and the lines that prio derives from it.

use std::ffi::OsString;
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
const THREAD_OPTIONS: &[&str] = &["-j", "--jobs", "--test-threads"];
/// The listing must unpack an archive elsewhere, or the run refuses the folder that it has filled.
const EXTRACTION_OPTIONS: &[&str] = &["--extract-to"];
const EXTRACTION_SWITCHES: &[&str] = &["--extract-overwrite", "--persist-extract-tempdir"];
/// nextest joins filtersets with "or", so prio's take the place of the user's, which the listing
/// has applied already. A partition by count would change under them.
const FILTERS: &[&str] = &["-E", "--filterset", "--filter-expr", "--partition", "--no-tests"];

pub(super) struct Arguments<'a> {
    /// What starts nextest, up to and including its name.
    pub(super) launcher: &'a [OsString],
    /// The words before and after `run`, up to any `--`.
    flags: Vec<OsString>,
    /// `--` and what follows it.
    rest: &'a [OsString],
}

impl<'a> Arguments<'a> {
    pub(super) fn parse(words: &'a [OsString]) -> Option<Self> {
        let is_run = |word: &OsString| word == "run" || word == "r";
        let name = match words.iter().position(|word| word == "nextest") {
            Some(name) => name,
            // Under --runner, a wrapper that passes its arguments on.
            None if COMMANDS.position_of_program(words).is_none() => {
                words.iter().position(is_run)?.checked_sub(1)?
            }
            None => return None,
        };
        let (launcher, words) = words.split_at(name + 1);
        let dashes = words.iter().position(|word| word == "--").unwrap_or(words.len());
        let mut flags = words[..dashes].to_vec();
        flags.remove(flags.iter().position(is_run)?);
        let runs_nothing =
            |flag: &OsString| ["--no-run", "--help", "-h"].iter().any(|it| flag == it);
        (!flags.iter().any(runs_nothing)).then_some(Self {
            launcher,
            flags,
            rest: &words[dashes..],
        })
    }

    /// The value of the last flag with one of these names.
    pub(super) fn value(&self, names: &[&str]) -> Option<&str> {
        (0..self.flags.len()).rev().find_map(|at| match joined_value(&self.flags[at], names)? {
            Some(value) => Some(value),
            None => self.flags.get(at + 1)?.to_str(),
        })
    }

    /// How many tests run at once, as far as flags and the environment say.
    pub(super) fn threads(&self) -> usize {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut words = self.flags.iter().chain(self.rest);
        if words.any(|word| word == "--no-capture" || word == "--nocapture") {
            return 1;
        }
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
    pub(super) fn to_run(&self, extra: &[String], filters: Option<Vec<String>>) -> Vec<OsString> {
        let Some(filters) = filters else { return self.line("run", self.flags.clone(), extra) };
        let mut flags = self.without(FILTERS, &[]);
        flags.push("--no-tests=pass".into());
        flags.extend(filters.into_iter().flat_map(|filter| ["-E".into(), filter.into()]));
        self.line("run", flags, extra)
    }

    fn line(&self, verb: &str, flags: Vec<OsString>, extra: &[String]) -> Vec<OsString> {
        let extra: Vec<OsString> = extra.iter().map(Into::into).collect();
        [self.launcher, &[verb.into()], &flags, &extra, self.rest].concat()
    }

    fn without(&self, options: &[&str], switches: &[&str]) -> Vec<OsString> {
        let (mut kept, mut flags) = (Vec::new(), self.flags.iter());
        while let Some(flag) = flags.next() {
            match joined_value(flag, options) {
                Some(Some(_)) => {}
                Some(None) => drop(flags.next()),
                None if switches.iter().any(|switch| flag == switch) => {}
                None => kept.push(flag.clone()),
            }
        }
        kept
    }
}

/// If `word` is one of the flags `names`, the value that it holds, as in `-j4` or `--jobs=4`.
fn joined_value<'a>(word: &'a OsString, names: &[&str]) -> Option<Option<&'a str>> {
    names.iter().find_map(|name| match word.to_str()?.strip_prefix(name)? {
        "" => Some(None),
        value if name.len() == 2 => Some(Some(value.strip_prefix('=').unwrap_or(value))),
        value => value.strip_prefix('=').map(Some),
    })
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
