//! The wall time of a whole `prio run --select=direct` after an edit to one line, beside pytest-testmon's.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use xtask::{median, workspace};

use super::alternation::Alternation;
use super::marshmallow::{self, RELEASE};
use super::suite::Suite;

const TESTMON: &str = "pytest-testmon==2.2.0";
/// Lines that few, some and many tests run.
const EDITS: [(&str, &str); 3] = [
    (
        "src/marshmallow/validate.py",
        "return self.error.format(input=value, regex=self.regex.pattern)",
    ),
    ("src/marshmallow/fields.py", "return uuid.UUID(value)"),
    ("src/marshmallow/fields.py", "self._validate_all(value)"),
];

/// Prints the figures, and gives those that miss the target.
pub(super) fn measure(prio: &Path, python: &str, pairs: u16) -> Result<Vec<String>> {
    // pytest loads every installed plugin, so each tool has an environment with only its own needs.
    let ours = marshmallow::prepare("marshmallow", python, &[])?;
    let theirs = marshmallow::prepare("marshmallow-testmon", python, &[TESTMON])?;
    let mut rivals = Rivals { prio, ours, theirs, edits: 0 };
    println!(
        "Wall time of selecting on marshmallow {RELEASE}, medians of {pairs} pairs; target 1×"
    );
    let mut misses = Vec::new();
    for place in EDITS {
        // The first run of each has every test to trace, or the last edit to forget.
        rivals.edit_and_run(place, true)?;
        rivals.edit_and_run(place, false)?;
        let runs = Alternation::of(pairs, |with_prio| rivals.edit_and_run(place, with_prio))?;
        let ratio = median(&runs.paired(|run| run.seconds, |a, b| a / b));
        let control = median(&runs.control(|run| run.seconds, |a, b| a / b));
        let (_, line) = place;
        println!(
            "`{line}`: {ratio:.2}× (prio {}, {TESTMON} {}, control {control:.2}×)",
            describe(&runs.with_prio),
            describe(&runs.plain)
        );
        if ratio > 1.0 {
            misses.push(format!("{ratio:.2}× at `{line}`"));
        }
    }
    Ok(misses)
}

struct Rivals<'a> {
    prio: &'a Path,
    ours: Suite,
    theirs: Suite,
    /// How many have been made.
    edits: usize,
}

struct Run {
    seconds: f64,
    tests: usize,
}

impl Rivals<'_> {
    fn edit_and_run(&mut self, place: (&str, &str), with_prio: bool) -> Result<Run> {
        self.edits += 1;
        let mut command;
        if with_prio {
            marshmallow::edit(&self.ours, place, self.edits)?;
            let before = [self.prio, "run".as_ref(), "--select=direct".as_ref(), "--".as_ref()];
            command = marshmallow::pytest(&self.ours, &before);
        } else {
            marshmallow::edit(&self.theirs, place, self.edits)?;
            command = marshmallow::pytest(&self.theirs, &[]);
            command.arg("--testmon");
        }
        let started = Instant::now();
        let stdout = workspace::stdout(&mut command)?;
        let seconds = started.elapsed().as_secs_f64();
        Ok(Run { seconds, tests: passed(&stdout).context("no test passed")? })
    }
}

fn describe(runs: &[Run]) -> String {
    let seconds = median(&Vec::from_iter(runs.iter().map(|run| run.seconds)));
    format!("{seconds:.2} s for {} tests", runs[0].tests)
}

/// From pytest's last line.
fn passed(stdout: &str) -> Option<usize> {
    stdout.rsplit_once(" passed")?.0.rsplit(' ').next()?.parse().ok()
}
