//! A history as CSV: a row for each result.

mod error;
mod times;

use std::io::{self, Read, Write};
use std::path::Path;

use prio_core::{History, Ids, Outcome, Run, TestResult};

use self::error::HistoryError;
use self::times::Times;
use crate::error::{Warnings, quoted};
use crate::input::Input;
use crate::limits::{self, TESTS};
use crate::table::{Columns, CsvWriter, Row, Table, id, is_total, yes_or_no};
use crate::time::format_time;
use crate::{Error, Parsed, Result};

const REQUIRED: [&str; 4] = ["build", "test", "duration", "outcome"];
const OPTIONAL: [&str; 5] = ["time", "commit", "branch", "flaky", "dirty"];

const PASSED: &[&str] = &[
    "pass",
    "passed",
    "passing",
    "p",
    "ok",
    "success",
    "succeeded",
    "successful",
    "xpassed",
    "flaky",
];
const FAILED: &[&str] = &[
    "fail",
    "failed",
    "failing",
    "failure",
    "f",
    "not ok",
    "error",
    "errored",
    "broken",
    "timeout",
    "timed out",
    "timedout",
    "crashed",
];
const SKIPPED: &[&str] = &[
    "skip", "skipped", "s", "ignored", "disabled", "pending", "todo", "not run", "notrun", "xfail",
    "xfailed",
];

/// Reads a history CSV. Builds keep the file's order, unless each has a time and the times say
/// otherwise.
pub fn read_history(path: impl AsRef<Path>) -> Result<Parsed<History>> {
    history(Input::open(path.as_ref())?)
}

/// The same from a stream. `name` stands for its file in messages.
pub fn parse_history(name: impl AsRef<Path>, bytes: impl Read) -> Result<Parsed<History>> {
    history(Input::new(name.as_ref(), bytes)?)
}

/// Writes a history CSV with every column. A run with no result leaves no row.
pub fn write_history(history: &History, out: impl Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    csv.row(REQUIRED.iter().chain(&OPTIONAL))?;
    for run in &history.runs {
        let time = run.time.map(format_time).unwrap_or_default();
        let [commit, branch] = [&run.commit, &run.branch].map(|it| it.as_deref().unwrap_or(""));
        for result in &run.results {
            let outcome = match result.outcome {
                Outcome::Passed => PASSED[0],
                Outcome::Failed => FAILED[0],
                Outcome::Skipped => SKIPPED[0],
            };
            let test = &history.tests[result.test];
            let seconds = result.seconds.to_string();
            let flaky = if result.flaky { "true" } else { "false" };
            let dirty = if run.dirty { "true" } else { "false" };
            csv.row([&run.id, test, &seconds, outcome, &time, commit, branch, flaky, dirty])?;
        }
    }
    csv.finish().map(drop)
}

fn history(input: Input) -> Result<Parsed<History>> {
    let mut table = Table::new(input, Columns::new(&REQUIRED, &OPTIONAL))?;
    let mut reader = Reader::default();
    for (column, name) in reader.required.iter_mut().zip(REQUIRED) {
        *column = table.column(name)?;
    }
    for (column, name) in reader.optional.iter_mut().zip(OPTIONAL) {
        *column = table.find(name)?;
    }
    let title = table.header.get(reader.required[2]);
    let per_second =
        units_per_second(title).map_err(|cause| table.invalid(&table.header, cause))?;
    table.each_row(|table, row| reader.add_row(table, row))?;
    let Reader { tests, mut runs, row_runs, .. } = reader;
    if runs.is_empty() {
        return Err(Error::invalid(table.name(), None, "the history has no result"));
    }
    let by_time = check_order(&runs, &mut table.warnings);
    let Parsed { value: durations, warnings } = table.finish()?;
    let mut filled = vec![0; runs.len()];
    for (run, duration) in row_runs.into_iter().zip(durations) {
        runs[run].results[filled[run]].seconds = duration / per_second;
        filled[run] += 1;
    }
    if by_time {
        runs.sort_by_key(|run| run.time);
    }
    Ok(Parsed::new(History::new(tests, runs), warnings))
}

#[derive(Default)]
struct Reader {
    required: [usize; 4],
    optional: [Option<usize>; 5],
    tests: Ids,
    builds: Ids,
    runs: Vec<Run>,
    /// Each row's run, by which it gets its duration when the table's numbers are settled.
    row_runs: Vec<usize>,
    times: Times,
}

impl Reader {
    fn add_row(&mut self, table: &mut Table, row: &Row) -> Result<(), HistoryError> {
        let [build, test, duration, outcome] = self.required;
        let [time, commit, branch, flaky, dirty] = self.optional.map(|column| row.get(column));
        let word = row.get(outcome).trim();
        if word.is_empty() && row.cells().any(is_total) {
            table.warnings.add("totals", Some(row.line), "a row of totals is left out");
            return Ok(());
        }
        let build = id(row, build, "build")?;
        let test = id(row, test, "test")?;
        let mut result = TestResult::new(self.tests.intern(test), 0.0, parse_outcome(word)?);
        limits::ensure(self.tests.len(), TESTS, "tests")?;
        result.flaky = flag(flaky, "flaky")? || word.eq_ignore_ascii_case("flaky");
        if row.get(duration).is_empty() {
            if result.outcome != Outcome::Skipped {
                let message =
                    format_args!("the duration of {} is empty, and taken as 0", quoted(test));
                table.warnings.add("duration", Some(row.line), message);
            }
            table.numbers.push(0.0);
        } else {
            table.amount(row, duration, ("duration", test))?;
        }
        let time = self.times.read(time, row.line, &mut table.warnings)?;
        let number = self.builds.intern(build);
        if number == self.runs.len() {
            self.runs.push(Run::new(build, Vec::new()));
        }
        let run = &mut self.runs[number];
        run.time = run.time.into_iter().chain(time).min();
        run.dirty |= flag(dirty, "dirty")?;
        agree(&mut run.commit, commit, "commit")?;
        agree(&mut run.branch, branch, "branch")?;
        run.results.push(result);
        self.row_runs.push(number);
        Ok(())
    }
}

fn parse_outcome(word: &str) -> Result<Outcome, HistoryError> {
    let spellings =
        [(PASSED, Outcome::Passed), (FAILED, Outcome::Failed), (SKIPPED, Outcome::Skipped)];
    for (words, outcome) in spellings {
        if words.iter().any(|known| known.eq_ignore_ascii_case(word)) {
            return Ok(outcome);
        }
    }
    Err(HistoryError::Outcome(word.into()))
}

fn flag(cell: &str, column: &'static str) -> Result<bool, HistoryError> {
    yes_or_no(cell).ok_or_else(|| HistoryError::Flag { column, cell: cell.into() })
}

/// Keeps a build's commit or branch, which any of its rows may give.
fn agree(known: &mut Option<String>, cell: &str, column: &'static str) -> Result<(), HistoryError> {
    if !cell.is_empty() && known.get_or_insert_with(|| cell.into()) != cell {
        return Err(HistoryError::Disagrees { column, cell: cell.into() });
    }
    Ok(())
}

/// For a title such as `Duration (ms)`.
fn units_per_second(title: &str) -> Result<f64, HistoryError> {
    let unit = title.split(['(', '[', ')', ']']).nth(1).unwrap_or("s");
    match unit.trim().to_lowercase().as_str() {
        "s" | "sec" | "secs" | "seconds" => Ok(1.0),
        "ms" | "milliseconds" => Ok(1000.0),
        _ => Err(HistoryError::Unit(unit.into())),
    }
}

/// Warns if the builds do not seem to stand oldest first, and says whether their times mend that.
fn check_order(runs: &[Run], warnings: &mut Warnings) -> bool {
    let times: Option<Vec<i64>> = runs.iter().map(|run| run.time).collect();
    let numbers: Option<Vec<u64>> = runs.iter().map(|run| run.id.parse().ok()).collect();
    let by_time = times.as_ref().is_some_and(|times| !times.is_sorted());
    if by_time {
        warnings.add(
            "order",
            None,
            "the builds do not stand oldest first, and are taken by their times",
        );
    } else if times.is_none() && numbers.is_some_and(|numbers| !numbers.is_sorted()) {
        warnings.add(
            "order",
            None,
            "the builds' numbers do not rise, yet the first is taken as the oldest",
        );
    }
    by_time
}
