//! What a release's tests cost and cover when no fault is seeded.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use prio_core::{Ids, Outcome};
use prio_formats::{Branch, CoverageReport};
use prio_runners::Ran;
use serde::{Deserialize, Serialize};
use xtask::median;

use super::checkout::Checkout;
use super::program::Program;
use super::progress::Progress;
use crate::remembered::remembered;

pub struct Baseline {
    pub checkout: Checkout,
    /// The tests that passed in every run, in pytest's order. That leaves out flaky tests, and those
    /// whose ids hold the time.
    pub tests: Ids,
    /// Each one's median duration, in seconds.
    pub costs: Vec<f64>,
    /// The seconds after which a run with a fault counts as hung.
    pub time_limit: u64,
    /// Only the package's own code, with paths from its root.
    pub coverage: CoverageReport,
    pub program: Program,
}

#[derive(Serialize, Deserialize)]
struct Timing {
    seconds: f64,
    passed: Vec<(String, f64)>,
}

/// What a test, or with `None` no test, ran of one file.
#[derive(Serialize, Deserialize)]
struct Row {
    test: Option<String>,
    path: String,
    lines: BTreeSet<u32>,
    branches: Vec<(u32, i64)>,
}

impl Baseline {
    pub fn measure(checkout: Checkout, repeats: u16, progress: &Progress) -> Result<Self> {
        // Coverage comes first, so that no timed run has to compile the tests.
        let (covered, rows) = remembered(&checkout.results.join("covered.json"), || {
            progress.show(&checkout.version, "coverage");
            let (timing, ran) = time(&checkout, true)?;
            let Some(coverage) = ran.suites.iter().find_map(|suite| suite.coverage.as_ref()) else {
                let warnings = Vec::from_iter(ran.warnings.iter().map(ToString::to_string));
                bail!("{} gave no coverage: {}", checkout.version, warnings.join("; "));
            };
            Ok((timing, to_rows(coverage)))
        })?;
        let mut durations: HashMap<String, Vec<f64>> = HashMap::new();
        for repeat in 1..=repeats {
            let timing =
                remembered(&checkout.results.join(format!("timing-{repeat}.json")), || {
                    progress.show(&checkout.version, format_args!("timing {repeat} of {repeats}"));
                    Ok(time(&checkout, false)?.0)
                })?;
            for (test, seconds) in timing.passed {
                durations.entry(test).or_default().push(seconds);
            }
        }
        durations.retain(|_, durations| durations.len() == usize::from(repeats));
        let passed = covered.passed.iter().map(|(test, _)| test);
        let tests: Ids = passed.filter(|test| durations.contains_key(*test)).collect();
        let costs = tests.iter().map(|test| to_the_microsecond(median(&durations[test]))).collect();

        let coverage = own_code(from_rows(rows), &checkout);
        let program = Program::read(&checkout.source, coverage.outside_tests.keys())?;
        ensure!(
            program.functions().next().is_some(),
            "the tests import none of the package's code"
        );
        let time_limit = 30 + 5 * covered.seconds as u64;
        Ok(Self { checkout, tests, costs, time_limit, coverage, program })
    }
}

fn time(checkout: &Checkout, coverage: bool) -> Result<(Timing, Ran)> {
    let start = Instant::now();
    let ran = checkout.test(coverage, 0)?;
    let passed = ran.cases().filter(|case| case.outcome == Outcome::Passed && !case.flaky);
    let passed: Vec<_> = passed.map(|case| (case.id.clone(), case.seconds)).collect();
    ensure!(
        ran.code <= 1 && !passed.is_empty(),
        "the tests of {} do not run; see {}\n  `--with` installs what they lack, or an older pytest",
        checkout.version,
        checkout.log().display()
    );
    Ok((Timing { seconds: start.elapsed().as_secs_f64(), passed }, ran))
}

fn to_rows(report: &CoverageReport) -> Vec<Row> {
    let tests = report.tests.iter().map(|(test, files)| (Some(test), files));
    let mut rows = Vec::new();
    for (test, files) in tests.chain([(None, &report.outside_tests)]) {
        rows.extend(files.iter().map(|(path, hits)| Row {
            test: test.cloned(),
            path: path.clone(),
            lines: hits.lines.clone(),
            branches: hits.branches.iter().map(|branch| (branch.line, branch.arm)).collect(),
        }));
    }
    rows
}

fn from_rows(rows: Vec<Row>) -> CoverageReport {
    let mut report = CoverageReport::default();
    for Row { test, path, lines, branches } in rows {
        let hits = report.hits_mut(test.as_deref(), &path);
        hits.lines = lines;
        hits.branches.extend(branches.into_iter().map(|(line, arm)| Branch { line, arm }));
    }
    report
}

fn to_the_microsecond(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

fn own_code(mut report: CoverageReport, checkout: &Checkout) -> CoverageReport {
    let root = format!("{}/", checkout.tree.display());
    let mut own = HashMap::new();
    for path in report.outside_tests.keys() {
        let Some(relative) = path.strip_prefix(&root) else { continue };
        if !is_test_code(relative) && checkout.source.join(relative).exists() {
            own.insert(path.clone(), relative.to_owned());
        }
    }
    for files in report.tests.values_mut().chain([&mut report.outside_tests]) {
        let all = std::mem::take(files).into_iter();
        *files = all.filter_map(|(path, hits)| Some((own.get(&path)?.clone(), hits))).collect();
    }
    report
}

fn is_test_code(path: &str) -> bool {
    path.trim_end_matches(".py").split('/').any(|part| {
        let is_named_so = part.starts_with("test_") || part.ends_with("_test");
        is_named_so || ["test", "tests", "testing", "conftest"].contains(&part)
    })
}
