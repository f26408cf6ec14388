//! A new job's start and the report, on a bucket with a long, simulated history.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use anyhow::{Result, ensure};
use prio_accounts::{Account, Tests, TimedTest, Times, Trial};
use prio_bucket::{Address, Bucket, Packed};
use prio_core::{Outcome, Run, TestResult};
use prio_store::{Batch, Pack};
use prio_suite::{Listing, TestId, hex_digest};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xtask::{median, workspace};

use super::table::{Target, row};
use super::timing::{process, show};

const TESTS: usize = 10_000;
const RUNS: i64 = 10_000;
/// The runs in a snapshot, and the most that come after one.
const SNAPSHOT: i64 = 200;
const TAIL: i64 = 8;
const MILLIS_BETWEEN_RUNS: i64 = 60_000;
const SCOPE: &str = "bench";
const ANSWER_WITHIN: Duration = Duration::from_secs(60);

/// Writes objects in the layout of prio-session's `sharing`, since 10,000 real jobs would take hours.
struct History {
    bucket: Bucket,
    batch: Batch,
    random: ChaCha8Rng,
    now: i64,
}

fn test_id(test: usize) -> String {
    format!("tests/test_module_{}.py::test_case_{test}", test / 50)
}

impl History {
    fn new(remote: &str) -> Result<Self> {
        let address = Address::parse(remote, Path::new(""))?;
        let bucket = Bucket::open(&address, Instant::now() + ANSWER_WITHIN)?;
        ensure!(
            bucket.folders("", Instant::now() + ANSWER_WITHIN)?.is_empty(),
            "{address} is in use"
        );
        let listing = Listing::of((0..TESTS).map(|test| TestId::new(test_id(test))));
        let mut batch = Batch::default();
        batch.history.tests = listing.ids().map(|id| &id.text).collect();
        batch.listing = Some(listing);
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis() as i64;
        Ok(Self { bucket, batch, random: ChaCha8Rng::seed_from_u64(1), now })
    }

    /// Adds the runs of these ages. Times vary by a fifth, and the first test always fails.
    fn add(&mut self, ages: Range<i64>) -> Result<()> {
        for age in ages {
            let mut run = Run::new(age.to_string(), Vec::new());
            run.time = Some(self.now - age * MILLIS_BETWEEN_RUNS);
            for test in 0..TESTS {
                let usual = 0.002 * 1000_f64.powf((test * 7919 % TESTS) as f64 / TESTS as f64);
                let outcome = if test == 0 { Outcome::Failed } else { Outcome::Passed };
                let seconds = usual * self.random.random_range(0.8..1.2);
                run.results.push(TestResult::new(test, seconds, outcome));
            }
            let account = account_of(&run);
            let stem =
                format!("{:013}-{}", 9_999_999_999_999 - account.time, hex_digest([&run.id]));
            self.batch.history.runs = vec![run];
            let name = format!("default/history/{SCOPE}-{}/{stem}.run", hex_digest([SCOPE]));
            self.put(&name, &Pack::of(SCOPE, &self.batch).to_bytes())?;
            self.put(&format!("default/accounts/{stem}.account"), &serde_json::to_vec(&account)?)?;
        }
        Ok(())
    }

    fn put(&self, name: &str, content: &[u8]) -> Result<()> {
        self.bucket.add(name, &Packed::new(content), Instant::now() + ANSWER_WITHIN)?;
        Ok(())
    }
}

fn account_of(run: &Run) -> Account {
    let seconds = run.results.iter().map(|result| result.seconds).sum();
    let left_out = Tests { count: TESTS / 2, seconds: seconds / 2.0 };
    let mut account = Account {
        id: run.id.clone(),
        run: run.id.clone(),
        time: run.time.unwrap_or_default(),
        times: Times { runner: seconds, own: 1.0, confirming: 0.0 },
        ran: Tests { count: TESTS, seconds },
        ..Account::default()
    };
    for flags in ["--select", "--select=direct", "--budget 50%"] {
        let flags = flags.into();
        account.trials.push(Trial {
            flags,
            is_shadow: true,
            left_out,
            failures: 1,
            ..Trial::default()
        });
    }
    for result in &run.results[..Account::TESTS_NAMED] {
        account.slowest.push(TimedTest { test: test_id(result.test), seconds: result.seconds });
    }
    account
}

/// A checkout that forgets its store before each command.
struct Checkout<'a> {
    prio: &'a Path,
    folder: &'a Path,
    remote: &'a str,
}

impl Checkout<'_> {
    fn prio(&self, args: &[&str]) -> Command {
        let _ = fs::remove_dir_all(self.folder.join(".prio"));
        let mut prio = Command::new(self.prio);
        prio.current_dir(self.folder).args(args).env("PRIO_REMOTE", self.remote);
        prio
    }

    fn order(&self) -> Command {
        self.prio(&["order", "--scope", SCOPE])
    }

    fn seconds_to_plan(&self) -> Result<f64> {
        let is_right =
            |order: &str| order.lines().count() == TESTS && order.starts_with(&test_id(0));
        let times: Result<Vec<f64>> =
            (0..5).map(|_| process(&mut self.order(), is_right)).collect();
        Ok(median(&times?))
    }

    fn requests_to_plan(&self) -> Result<f64> {
        let log = self.order().env("PRIO_LOG", "debug").output()?.stderr;
        Ok(String::from_utf8_lossy(&log).matches("prio_bucket").count() as f64)
    }
}

/// `remote` is an empty bucket, or else a folder is used.
pub fn run(prio: &Path, remote: Option<&str>, scratch: &Path) -> Result<()> {
    let folder = &scratch.join("checkout");
    let own_remote = scratch.join("remote").display().to_string();
    fs::create_dir(&own_remote)?;
    workspace::stdout(Command::new("git").args(["init", "--initial-branch=main"]).arg(folder))?;
    let identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
    let commit = ["commit", "--allow-empty", "-m", "A change"];
    workspace::stdout(Command::new("git").args(identity).args(commit).current_dir(folder))?;
    let checkout = Checkout { prio, folder, remote: remote.unwrap_or(&own_remote) };
    let mut history = History::new(checkout.remote)?;

    // One real job makes the snapshot.
    history.add(1..RUNS / 10 - TAIL)?;
    let report =
        format!("echo '<testsuite><testcase name=\"{}\"/></testsuite>' > out.xml", test_id(1));
    let mut job =
        checkout.prio(&["run", "--scope", SCOPE, "--junit=out.xml", "--", "sh", "-c", &report]);
    workspace::stdout(job.env("PRIO_REMOTE_WRITE", "1"))?;
    history.add(-2 * TAIL..-TAIL)?;
    let mut tests = checkout.prio(&["tests", "--json", "--scope", SCOPE, "*::test_case_0"]);
    let known = format!("\"runs\": {},", SNAPSHOT - 1 + TAIL);
    ensure!(workspace::stdout(&mut tests)?.contains(&known), "a new checkout lacks some runs");
    let short = checkout.seconds_to_plan()?;

    history.add(RUNS / 10..RUNS)?;
    let long = checkout.seconds_to_plan()?;
    row(
        "A new checkout plans from 10,000 runs of 10,000 tests",
        "",
        long,
        " s",
        Target::AtMost(3.0),
    );
    row("Its requests", "", checkout.requests_to_plan()?, "", Target::AtMost(50.0));
    let times = format!("{} to {}", show(short), show(long));
    row("The same against 1,000 runs", &times, long / short, "×", Target::AtMost(1.5));
    let has_all = |report: &str| report.contains(&format!("\"runs\": {RUNS},"));
    let seconds = process(&mut checkout.prio(&["report", "--json"]), has_all)?;
    row("`prio report` on them, in a new checkout", "", seconds, " s", Target::AtMost(10.0));
    Ok(())
}
