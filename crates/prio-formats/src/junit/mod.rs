//! JUnit XML, as real reporters write it.

mod join;
mod names;
mod start;
mod suite;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use prio_core::Outcome;

pub use self::join::join_reports;
pub use self::names::split_qualifier;
use self::start::Stamp;
use self::suite::Reporter;
pub(crate) use self::suite::Suite;
use crate::error::{Warnings, quoted};
use crate::input::Input;
use crate::limits::{self, PATH_BYTES, TESTS};
use crate::numbers::Numbers;
use crate::time::{is_placeholder, lacks_offset};
use crate::xml::{self, ElementError, Tag, Visitor};
use crate::{Case, Parsed, Report, Result, parse_time};

/// The id of a case that has no name, in a suite that has none.
const UNNAMED: &str = "(unnamed)";

/// Reads a JUnit report. One that is cut short, or is other XML, is refused.
pub fn read_junit(path: impl AsRef<Path>) -> Result<Parsed<Report>> {
    report(Input::open(path.as_ref())?)
}

/// The same from a stream. `name` stands for its file in messages.
pub fn parse_junit(name: impl AsRef<Path>, bytes: impl Read) -> Result<Parsed<Report>> {
    report(Input::new(name.as_ref(), bytes)?)
}

/// Whether the file begins as XML of another kind. One that cannot be read does not.
pub fn is_other_xml(path: &Path) -> bool {
    let root = Input::open(path).ok().and_then(|input| xml::root_name(&input));
    root.is_some_and(|root| !Junit::ROOTS.contains(&root.as_str()))
}

fn report(input: Input) -> Result<Parsed<Report>> {
    let file = input.name.clone();
    let mut junit = Junit::default();
    xml::visit(input, &mut junit)?;
    let (seconds, doubt) = junit.seconds.finish(false);
    if let Some(doubt) = doubt {
        let taken = if doubt.guessed { " seconds; the first is taken" } else { "" };
        junit.warnings.add(
            "separator",
            Some(doubt.line),
            format!("the time {}{taken}", doubt.message),
        );
    }
    suite::drop_machines(&mut junit.suites, junit.reporter);
    let suites = Vec::from_iter(junit.suites.into_iter().map(Arc::new));
    let mut rest = junit.texts.as_str();
    let mut cases = Vec::with_capacity(junit.entries.len());
    for (entry, seconds) in junit.entries.iter().zip(seconds) {
        let [classname, name, own_file] = entry.lengths.map(|length| {
            let text;
            (text, rest) = rest.split_at(length as usize);
            non_empty(text)
        });
        let suite = entry.suite.map(|suite| &suites[suite as usize]);
        cases.push(Case {
            id: case_id(classname, name, suite.map(Arc::as_ref)),
            classname: classname.map(String::from),
            name: name.map(String::from),
            file: own_file.or(suite.and_then(|it| it.file.as_deref())).map(String::from),
            seconds,
            outcome: entry.outcome,
            flaky: entry.retried && entry.outcome == Outcome::Passed,
            suite: suite.cloned(),
        });
    }
    let start = start::earliest(&junit.stamps);
    let report = Report {
        cases,
        time: start.map(|it| it.time),
        time_lacks_offset: start.is_some_and(|it| it.lacks_offset),
    };
    Ok(Parsed::new(report, junit.warnings.about(&file)))
}

fn case_id(classname: Option<&str>, name: Option<&str>, suite: Option<&Suite>) -> String {
    match (classname, name) {
        (Some(classname), Some(name)) => [classname, "::", name].concat(),
        (Some(only), None) | (None, Some(only)) => only.into(),
        (None, None) => suite.and_then(|suite| non_empty(&suite.name)).unwrap_or(UNNAMED).into(),
    }
}

fn non_empty(text: &str) -> Option<&str> {
    if text.is_empty() { None } else { Some(text) }
}

/// A case in little space, so that a report past the limit is refused before it fills memory.
struct Entry {
    /// The lengths of its classname, name and file in [`Junit::texts`].
    lengths: [u32; 3],
    suite: Option<u32>,
    outcome: Outcome,
    retried: bool,
}

#[derive(Default)]
struct Junit {
    entries: Vec<Entry>,
    texts: String,
    seconds: Numbers,
    suites: Vec<Suite>,
    /// The depth and the number of each suite and case that is open.
    open_suites: Vec<(usize, u32)>,
    open_cases: Vec<(usize, usize)>,
    stamps: Vec<Stamp>,
    reporter: Reporter,
    warnings: Warnings,
}

impl Visitor for Junit {
    const KIND: &str = "a JUnit report";
    const ROOTS: &[&str] = &["testsuites", "testsuite"];

    fn open(&mut self, tag: &Tag, depth: usize) -> Result<(), ElementError> {
        let parent = self.open_cases.last().filter(|(at, _)| at + 1 == depth);
        match (tag.name(), parent.map(|&(_, case)| &mut self.entries[case])) {
            ("testsuites" | "testsuite", _) => self.open_suite(tag, depth)?,
            ("testcase", _) => self.open_case(tag, depth)?,
            ("failure" | "error", Some(case)) => case.outcome = Outcome::Failed,
            ("skipped", Some(case)) if case.outcome == Outcome::Passed => {
                case.outcome = Outcome::Skipped
            }
            (
                "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" | "rerun",
                Some(case),
            ) => {
                case.retried = true;
            }
            ("failure" | "error", None) if self.open_cases.is_empty() => {
                let message =
                    "a failure stands outside any test case, so no test is marked with it";
                self.warnings.add("stray failure", Some(tag.line), message);
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, depth: usize, _: &str) -> Result<(), ElementError> {
        self.open_cases.pop_if(|(at, _)| *at == depth);
        self.open_suites.pop_if(|(at, _)| *at == depth);
        Ok(())
    }
}

impl Junit {
    fn open_suite(&mut self, tag: &Tag, depth: usize) -> Result<(), ElementError> {
        let [name, file, path, timestamp, hostname] =
            tag.attributes(["name", "file", "filepath", "timestamp", "hostname"])?;
        limits::ensure(file.len().max(path.len()), PATH_BYTES, "bytes in a path")?;
        let name = &name[..name.floor_char_boundary(PATH_BYTES)];
        let is_wrapper = tag.name() == "testsuites";
        if is_wrapper && self.suites.is_empty() {
            self.reporter = Reporter::of(tag, name);
        }
        let time = self.time(&timestamp, tag.line);
        let own_file = non_empty(&file).or(non_empty(&path));
        let outer = self.open_suites.last().map(|&(_, suite)| &self.suites[suite as usize]);
        let suite = Suite {
            name: name.into(),
            // A wrapper's name and time are the run's, and a merge gives it others.
            path: suite::path(outer.map_or("", |it| &it.path), if is_wrapper { "" } else { name }),
            time: if is_wrapper { None } else { time },
            file: own_file.map(String::from).or_else(|| outer?.file.clone()),
            project: suite::project(name, &hostname),
        };
        self.open_suites.push((depth, self.suites.len() as u32));
        self.suites.push(suite);
        Ok(limits::ensure(self.suites.len(), TESTS, "suites")?)
    }

    fn time(&mut self, timestamp: &str, line: u64) -> Option<i64> {
        let Some(time) = parse_time(timestamp) else {
            if !timestamp.is_empty() {
                let shown = quoted(timestamp);
                let message = format_args!("the timestamp {shown} is not ISO 8601, and is ignored");
                self.warnings.add("timestamp", Some(line), message);
            }
            return None;
        };
        if is_placeholder(time) {
            return None;
        }
        self.stamps.push(Stamp { time, lacks_offset: lacks_offset(timestamp) });
        Some(time)
    }

    fn open_case(&mut self, tag: &Tag, depth: usize) -> Result<(), ElementError> {
        let [classname, name, file, time, status, result] =
            tag.attributes(["classname", "name", "file", "time", "status", "result"])?;
        if time.is_empty() {
            self.seconds.push(0.0);
        } else if let Err(fault) = self.seconds.read_amount(&time, tag.line) {
            let message = format_args!("the time of {} {fault}; it is taken as 0", quoted(&name));
            self.warnings.add("time", Some(tag.line), message);
            self.seconds.push(0.0);
        }
        if classname.is_empty() && name.is_empty() {
            let message = "a case has no name, and goes by its suite's";
            self.warnings.add("unnamed", Some(tag.line), message);
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            let message =
                format_args!("the name {} may not be in the file's encoding", quoted(&name));
            self.warnings.add("encoding", Some(tag.line), message);
        }
        let lengths = [classname, name, file].map(|text| {
            self.texts.push_str(&text);
            text.len() as u32
        });
        let suite = self.open_suites.last().map(|&(_, suite)| suite);
        self.open_cases.push((depth, self.entries.len()));
        self.entries.push(Entry {
            lengths,
            suite,
            outcome: stated_outcome(&status, &result),
            retried: false,
        });
        Ok(limits::ensure(self.entries.len(), TESTS, "test cases")?)
    }
}

/// What a case's attributes say, before any element inside it is seen.
fn stated_outcome(status: &str, result: &str) -> Outcome {
    if any_is_among([status, result], &["fail", "failed", "error"]) {
        Outcome::Failed
    } else if any_is_among([status, result], &["notrun", "disabled", "skipped", "suppressed"]) {
        Outcome::Skipped
    } else {
        Outcome::Passed
    }
}

fn any_is_among(values: [&str; 2], words: &[&str]) -> bool {
    values.iter().any(|value| words.iter().any(|word| word.eq_ignore_ascii_case(value)))
}
