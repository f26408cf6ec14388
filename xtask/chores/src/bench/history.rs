//! Recording, ordering and replaying a simulated history of JUnit reports, against testhunch.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::timing::{alternate, process, show};
use super::{TESTHUNCH, Target, row};
use crate::workspace;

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
        let commit = [
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.com",
            "commit",
            "--allow-empty",
            "-m",
            "A change",
        ];
        workspace::stdout(&mut self.command("git", &commit))?;
        let mut xml = String::from("<testsuites><testsuite name=\"bench\">\n");
        for test in 0..TESTS {
            let usual = 0.002 * 1000_f64.powf((test * 7919 % TESTS) as f64 / TESTS as f64);
            let (module, seconds) = (test / 50, usual * random.random_range(0.8..1.2));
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
}

fn is_full_order(stdout: &str) -> bool {
    stdout.lines().count() == TESTS && stdout.lines().next() == Some(RED_TEST)
}

pub fn run(prio: &Path, python: &Path, folder: &Path) -> Result<()> {
    let project = Project { folder, prio, testhunch: python.with_file_name("testhunch") };
    workspace::stdout(&mut project.command("git", &["init", "--initial-branch=main"]))?;
    fs::write(folder.join(".git/info/exclude"), "*\n")?;
    let (mut random, mut recorded) = (ChaCha8Rng::seed_from_u64(1), 0);
    let mut record = || {
        project.next_run(&mut random)?;
        let seconds = project.record()?;
        recorded += 1;
        if recorded == RUNS / 10 {
            fs::copy(folder.join("long.db"), folder.join("short.db"))?;
        }
        Ok(seconds)
    };
    let [ours, theirs] = alternate(RUNS, [&mut record, &mut || project.ingest()])?;
    let beside = |ours, theirs| format!("{}; {TESTHUNCH} {}", show(ours), show(theirs));
    row(
        "`prio record` of 10,000 cases",
        &beside(ours, theirs),
        theirs / ours,
        "×",
        Target::AtLeast(5.0),
    );

    let order = |store| {
        process(
            &mut project.command(prio, &["order", "--store", store, "--since", "HEAD~1"]),
            is_full_order,
        )
    };
    let prioritize = ["prioritize", "--repo", "bench", "--base", "HEAD~1", "--format", "keys"];
    let mut peer = || process(&mut project.command(&project.testhunch, &prioritize), is_full_order);
    let [short, long, theirs] =
        alternate(9, [&mut || order("short.db"), &mut || order("long.db"), &mut peer])?;
    row(
        "`prio order` from 200 runs of 10,000 tests",
        &beside(long, theirs),
        theirs / long,
        "×",
        Target::AtLeast(10.0),
    );
    row(
        "The same against 20 runs",
        &format!("{} to {}", show(short), show(long)),
        long / short,
        "×",
        Target::AtMost(1.5),
    );

    let per_result =
        |file| fs::metadata(folder.join(file)).map(|it| it.len() as f64 / (RUNS * TESTS) as f64);
    let theirs = format!("{TESTHUNCH} {:.0} bytes", per_result(".testhunch/history.db")?);
    row(
        "The store, for each result of those runs",
        &theirs,
        per_result("long.db")?,
        " bytes",
        Target::AtMost(10.0),
    );

    let replay = |store, runs: usize| {
        let mut command = project.command(prio, &["replay", "--store", store, "--json"]);
        process(&mut command, |stdout| stdout.contains(&format!("\"scored_runs\": {},", runs - 1)))
    };
    let [short, long] =
        alternate(3, [&mut || replay("short.db", RUNS / 10), &mut || replay("long.db", RUNS)])?;
    row(
        "`prio replay` on ten times the runs",
        &format!("{} to {}", show(short), show(long)),
        long / short,
        "×",
        Target::AtMost(12.0),
    );
    Ok(())
}
