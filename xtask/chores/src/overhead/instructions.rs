//! The instructions of a whole untraced `prio run`, counted by Valgrind in every process.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xtask::workspace;

use super::marshmallow::{self, RELEASE};
use super::suite::Suite;

const TARGET_PERCENT: f64 = 3.0;

/// Prints the figures, and gives those that miss the target.
pub(super) fn measure(prio: &Path, python: &str) -> Result<Vec<String>> {
    let suite = marshmallow::prepare("marshmallow", python, &[])?;
    let with_prio = [prio, "run".as_ref(), "--no-trace".as_ref(), "--".as_ref()];
    // These warm the caches, and give the store a history.
    for _ in 0..3 {
        workspace::stdout(&mut marshmallow::pytest(&suite, &with_prio))?;
    }
    let plain = count(&suite, &[], &[])?;
    // Each is counted while the other runs at full speed, or it would be counted as it waits.
    let pytest = count(&suite, &[&with_prio[..], &["env".as_ref()]].concat(), &[])?;
    let others = count(
        &suite,
        &[],
        &[&["--trace-children-skip=*/python".as_ref()], &with_prio[..]].concat(),
    )?;
    let percent = 100.0 * ((pytest + others) / plain - 1.0);
    println!(
        "Instructions on marshmallow {RELEASE}: {percent:+.1}%, target {TARGET_PERCENT}% \
         (millions: plain pytest {plain:.0}, the plugin {:.0}, prio and git {others:.0})",
        pytest - plain
    );
    if percent > TARGET_PERCENT {
        return Ok(vec![format!("{percent:.1}% instructions")]);
    }
    Ok(Vec::new())
}

/// The millions of instructions that Valgrind counts, where it stands between `before` and `after`.
fn count(suite: &Suite, before: &[&Path], after: &[&Path]) -> Result<f64> {
    let scratch = tempfile::tempdir()?;
    let out = format!("--cachegrind-out-file={}/%p", scratch.path().display());
    let valgrind =
        ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes", &out];
    let words = [before, &valgrind.map(Path::new), after].concat();
    let stdout = workspace::stdout(&mut marshmallow::pytest(suite, &words));
    ensure!(stdout.context("is Valgrind installed?")?.contains(" passed"), "no test ran");
    let mut count = 0.0;
    for file in fs::read_dir(scratch.path())? {
        let text = fs::read_to_string(file?.path())?;
        let summary = text.lines().rev().find_map(|line| line.strip_prefix("summary: "));
        count += summary.context("Valgrind gave no summary")?.trim().parse::<f64>()? / 1e6;
    }
    Ok(count)
}
