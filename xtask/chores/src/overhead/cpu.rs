//! prio's own CPU time on marshmallow's suite.
//!
//! A shell around prio and another around pytest each report their children's CPU time. Their
//! difference is prio's process and the git that it starts. The plugin's part is what pytest takes
//! beyond a plain pytest.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Alternation;
use super::suite::Suite;
use crate::measure::checkout::{download, unpack};
use crate::median::median;
use crate::workspace;

const TARGET_MILLIS: f64 = 100.0;
const RELEASE: &str = "4.4.0";
const REQUIREMENTS: [&str; 4] =
    ["pytest==9.2.0", "coverage==7.18.0", "simplejson==4.3.0", "tzdata==2026.6"];
const EDITED: &str = "src/marshmallow/fields.py";
/// An edit to a function that changes no result.
const EDIT: (&str, &str) = ("self._validate_all(value)", "_ = self._validate_all(value)");

/// Milliseconds of CPU.
struct Spent {
    pytest: f64,
    prio: f64,
}

/// Prints the figures, and gives those that miss the target.
pub(super) fn measure(prio: &Path, pairs: u16) -> Result<Vec<String>> {
    let suite = Suite::prepare("marshmallow", &REQUIREMENTS, |_, tree| {
        unpack(&download("python3", "marshmallow", RELEASE, &tree.with_file_name(""))?, tree)
    })?;
    let scratch = tempfile::tempdir()?;
    let run = |flags: Option<&[&str]>| spend(&suite, prio, flags, scratch.path());
    let mut misses = Vec::new();
    let mut compare = |case: &str| -> Result<()> {
        // Warms the caches, and gives the store a history.
        run(Some(&[]))?;
        let runs = Alternation::of(pairs, |with_prio| run(with_prio.then_some(&[])))?;
        let own = median(&runs.with_prio.iter().map(|it| it.prio).collect::<Vec<_>>());
        let plugin = median(&runs.paired(|it| it.pytest, |a, b| a - b));
        let control = median(&runs.control(|it| it.pytest, |a, b| a - b));
        let plain = median(&runs.plain.iter().map(|it| it.pytest).collect::<Vec<_>>());
        let total = own + plugin;
        println!(
            "{case}: {total:.0} ms = prio and git {own:.0} + plugin {plugin:.0} \
             (plain pytest {plain:.0} ms, against itself {control:+.0})"
        );
        misses.extend((total > TARGET_MILLIS).then(|| format!("{total:.0} ms {case}")));
        Ok(())
    };
    println!(
        "CPU time on marshmallow {RELEASE}, medians of {pairs} pairs; target {TARGET_MILLIS} ms"
    );
    compare("with history alone")?;
    run(Some(&["--coverage"]))?;
    let text = fs::read_to_string(suite.tree.join(EDITED))?;
    ensure!(text.contains(EDIT.0), "{EDITED} lacks the line to edit");
    fs::write(suite.tree.join(EDITED), text.replacen(EDIT.0, EDIT.1, 1))?;
    compare("with coverage and an edit")?;
    Ok(misses)
}

/// Runs the suite, through prio if there are `flags` for it. It must pass.
fn spend(suite: &Suite, prio: &Path, flags: Option<&[&str]>, scratch: &Path) -> Result<Spent> {
    let timed = ["-c", r#""$@" && times > "$0""#];
    let (outer, inner) = (scratch.join("outer"), scratch.join("inner"));
    let mut command = suite.command("bash");
    command.args(timed).arg(&outer);
    if let Some(flags) = flags {
        command.arg(prio).args(["run", "--runner", "pytest"]).args(flags).arg("--");
    }
    command.arg("bash").args(timed).arg(&inner).arg(&suite.python).args(["-m", "pytest"]);
    command.env("PYTHONPATH", suite.tree.join("src"));
    command.env("LC_NUMERIC", "C");
    workspace::stdout(&mut command)?;
    let ([_, all], [shell, pytest]) = (times(&outer)?, times(&inner)?);
    Ok(Spent { pytest, prio: all - shell - pytest })
}

/// The shell's own milliseconds and its children's, from lines such as `0m1.204s 0m0.052s`.
fn times(file: &Path) -> Result<[f64; 2]> {
    let millis = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(60_000.0 * minutes.parse::<f64>().ok()? + 1000.0 * seconds.parse::<f64>().ok()?)
    };
    let text = fs::read_to_string(file)?;
    let sums = text.lines().map(|line| line.split(' ').map(millis).sum::<Option<f64>>());
    sums.collect::<Option<Vec<f64>>>().and_then(|it| it.try_into().ok()).context("odd `times`")
}
