//! What prio adds to the wall time of a green run of arch's suite, which has many module fixtures.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use xtask::{median, workspace};

use super::alternation::Alternation;
use super::suite::Suite;

const TARGET_RATIO: f64 = 1.05;
/// Its wheel holds its tests.
const PACKAGE: &str = "arch==9.0.0";
const REQUIREMENTS: [&str; 6] = [
    "pytest==9.2.0",
    "pytest-xdist==3.9.0",
    "numpy==2.4.6",
    "pandas==3.1.2",
    "scipy==1.17.1",
    "statsmodels==0.15.0",
];
/// The part of the suite that takes just over a minute.
const PATHS: [&str; 3] =
    ["arch/tests/bootstrap", "arch/tests/covariance", "arch/tests/univariate/test_forecast.py"];

/// Prints the figures for each of pytest's `modes`, and gives those that miss the target.
pub(super) fn measure(
    prio: &Path,
    modes: &[&str],
    only: &[String],
    pairs: u16,
) -> Result<Vec<String>> {
    let suite = Suite::prepare("arch", "python3", &REQUIREMENTS, |python, tree| {
        let pip = ["-m", "pip", "install", "--quiet", "--no-deps", PACKAGE, "--target"];
        workspace::stdout(Command::new(python).args(pip).arg(tree))?;
        Ok(fs::write(tree.join("pytest.ini"), "[pytest]\n")?)
    })?;
    let paths = if only.is_empty() { PATHS.map(String::from).into() } else { only.to_vec() };
    // Warms the caches, and teaches prio the costs.
    let (_, tally) = time(&suite, Some(prio), modes[0], &paths)?;
    println!("Wall time of {PACKAGE} {} ({tally}); target {TARGET_RATIO}", paths.join(" "));
    let mut misses = Vec::new();
    for mode in modes {
        let runs = Alternation::of(pairs, |with_prio| {
            let (seconds, this) = time(&suite, with_prio.then_some(prio), mode, &paths)?;
            ensure!(this == tally, "one run had {this}, and another {tally}");
            Ok(seconds)
        })?;
        let ratios = runs.paired(|&it| it, |a, b| a / b);
        let control = runs.control(|&it| it, |a, b| a / b);
        let ratio = median(&ratios);
        println!(
            "pytest {mode}: {:.1} s; with prio {ratio:.3} {ratios:.3?}; against itself {:.3} {control:.3?}",
            median(&runs.plain),
            median(&control),
        );
        if ratio > TARGET_RATIO {
            misses.push(format!("{ratio:.3} with {mode}"));
        }
    }
    Ok(misses)
}

/// The seconds that a green run took, and its count of passed tests.
fn time(suite: &Suite, prio: Option<&Path>, mode: &str, paths: &[String]) -> Result<(f64, String)> {
    let mut command = suite.command(prio.unwrap_or(&suite.python));
    if prio.is_some() {
        command.args(["run", "--"]).arg(&suite.python);
    }
    command.args(["-m", "pytest", "--skip-slow", mode]).args(paths);
    command.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1");
    let start = Instant::now();
    let output = workspace::stdout(&mut command)?;
    let seconds = start.elapsed().as_secs_f64();
    let (before, _) = output.rsplit_once(" passed").context("pytest passed no test")?;
    Ok((seconds, format!("{} passed", before.rsplit(' ').next().unwrap_or_default())))
}
