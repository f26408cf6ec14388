//! Recording, ordering and replaying a simulated history of JUnit reports, against testhunch.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xtask::{median, workspace};

use super::peers::TESTHUNCH;
use super::table::{Target, row};
use super::timing::{alternate, process, show};

const TESTS: usize = 10_000;
const RUNS: usize = 200;
/// The quickest test, which fails in every run and so must lead any sensible order.
const RED_TEST: &str = "tests.module_0.TestThing::test_case_0";

/// A git repository in which both tools keep their stores.
struct Project<'a> {
    folder: &'a Path,
    prio: &'a Path,
    testhunch: PathBuf,
}

impl Project<'_> {
    fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder).args(args);
        command
    }

    /// A new commit, and the report of a run on it. Durations vary by a fifth from run to run.
    fn next_run(&self, random: &mut ChaCha8Rng) -> Result<()> {
        let identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
        let commit = ["commit", "--allow-empty", "-m", "A change"];
        workspace::stdout(self.command("git", &identity).args(commit))?;
        let mut xml = String::from("<testsuites><testsuite name=\"bench\">\n");
        for test in 0..TESTS {
            let usual = 0.002 * 1000_f64.powf((test * 7919 % TESTS) as f64 / TESTS as f64);
            let seconds = usual * random.random_range(0.8..1.2);
            let module = test / 50;
            let failure = if test == 0 || random.random_bool(0.0005) {
                "<failure message=\"no\"/>"
            } else {
                ""
            };
            let name =
                format!(r#"classname="tests.module_{module}.TestThing" name="test_case_{test}""#);
            writeln!(xml, r#"<testcase {name} time="{seconds:.3}">{failure}</testcase>"#)?;
        }
        Ok(fs::write(self.folder.join("report.xml"), xml + "</testsuite></testsuites>\n")?)
    }

    fn record(&self) -> Result<f64> {
        let mut command =
            self.command(self.prio, &["record", "report.xml", "--json", "--store", "long.db"]);
        process(&mut command, |stdout| stdout.contains(&format!("\"cases\": {TESTS}")))
    }

    fn ingest(&self) -> Result<f64> {
        let mut command =
            self.command(&self.testhunch, &["ingest", "report.xml", "--repo", "bench"]);
        process(&mut command, |stdout| stdout.contains(&TESTS.to_string()))
    }

    fn order(&self, store: &str) -> Result<f64> {
        let args = ["order", "--store", store, "--since", "HEAD~1"];
        process(&mut self.command(self.prio, &args), is_full_order)
    }

    fn prioritize(&self) -> Result<f64> {
        let args = ["prioritize", "--repo", "bench", "--base", "HEAD~1", "--format", "keys"];
        process(&mut self.command(&self.testhunch, &args), is_full_order)
    }

    fn replay(&self, store: &str, runs: usize) -> Result<f64> {
        let mut command = self.command(self.prio, &["replay", "--store", store, "--json"]);
        process(&mut command, |stdout| stdout.contains(&format!("\"scored_runs\": {},", runs - 1)))
    }

    fn bytes_for_each_result(&self, store: &str) -> Result<f64> {
        Ok(fs::metadata(self.folder.join(store))?.len() as f64 / (RUNS * TESTS) as f64)
    }
}

fn is_full_order(stdout: &str) -> bool {
    stdout.lines().count() == TESTS && stdout.lines().next() == Some(RED_TEST)
}

pub fn run(prio: &Path, python: &Path, folder: &Path) -> Result<()> {
    let project = Project { folder, prio, testhunch: python.with_file_name("testhunch") };
    workspace::stdout(&mut project.command("git", &["init", "--initial-branch=main"]))?;
    fs::write(folder.join(".git/info/exclude"), "*\n")?;
    recording(&project)?;
    ordering(&project)?;

    let ours = project.bytes_for_each_result("long.db")?;
    let theirs = project.bytes_for_each_result(".testhunch/history.db")?;
    let theirs = format!("{TESTHUNCH} {theirs:.0} bytes");
    row("The store, for each result of those runs", &theirs, ours, " bytes", Target::AtMost(10.0));

    let [short, long] = alternate(
        3,
        [&mut || project.replay("short.db", RUNS / 10), &mut || project.replay("long.db", RUNS)],
    )?;
    let times = format!("{} to {}", show(short), show(long));
    row("`prio replay` on ten times the runs", &times, long / short, "×", Target::AtMost(12.0));
    Ok(())
}

/// Fills both tools' stores, and leaves prio's first tenth of the runs in `short.db`.
fn recording(project: &Project) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    for run in 1..=RUNS {
        project.next_run(&mut random)?;
        ours.push(project.record()?);
        theirs.push(project.ingest()?);
        if run == RUNS / 10 {
            fs::copy(project.folder.join("long.db"), project.folder.join("short.db"))?;
        }
    }
    beside_testhunch("`prio record` of 10,000 cases", median(&ours), median(&theirs), 5.0);
    Ok(())
}

fn ordering(project: &Project) -> Result<()> {
    let [short, long, theirs] = alternate(
        9,
        [&mut || project.order("short.db"), &mut || project.order("long.db"), &mut || {
            project.prioritize()
        }],
    )?;
    beside_testhunch("`prio order` from 200 runs of 10,000 tests", long, theirs, 10.0);
    let times = format!("{} to {}", show(short), show(long));
    row("The same against 20 runs", &times, long / short, "×", Target::AtMost(1.5));
    Ok(())
}

fn beside_testhunch(work: &str, ours: f64, theirs: f64, least_ratio: f64) {
    let times = format!("{}; {TESTHUNCH} {}", show(ours), show(theirs));
    row(work, &times, theirs / ours, "×", Target::AtLeast(least_ratio));
}
