//! Every test of the project, against the real runners.

pub mod jvm;
pub mod needs;
mod python_package;
pub mod runners;

use std::env;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::workspace;

const PYTHON_PACKAGE: &str = "NumPy and its kin";

/// Parts of the contract that try prio's own reasoning with many starts each, and the runners that
/// are too slow to start for that. The quicker runners go through them in every run.
const SLOW_REPEATS: [(&str, &[&str]); 5] = [
    (
        "a_polluter_is_named_and_the_next_run_is_green",
        &["maven", "gradle", "playwright", "jest", "vitest"],
    ),
    ("a_budget_holds", &["maven", "gradle"]),
    ("a_failure_that_only_the_runners_own_order_shows_stays_red", &["maven", "gradle"]),
    ("each_process_of_a_script_has_a_plan_or_the_script_runs_unchanged", &["maven", "gradle"]),
    ("history_follows_a_moved_file", &["maven", "gradle"]),
];

/// Install the pinned test runners under target/, and run each test whose needs are met
#[derive(clap::Args)]
pub struct Args {
    /// Only install the runners, after which `cargo test -- --include-ignored` finds them
    #[arg(long)]
    install_only: bool,

    /// Also repeat the longest parts of the contract on the runners that are slow to start
    #[arg(long)]
    thorough: bool,

    /// Passed on to nextest, such as a part of a test's name
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    filters: Vec<String>,
}

/// What cannot be had here, in the words of the tests' `ignore` attributes.
struct Missing {
    needs: &'static [&'static str],
    cause: anyhow::Error,
}

pub fn run(args: Args) -> Result<()> {
    let missing = install();
    let needs = Vec::from_iter(missing.iter().flat_map(|missing| missing.needs).copied());
    let tested = if args.install_only { Ok(()) } else { test(&needs, &args) };
    for Missing { needs, cause } in &missing {
        eprintln!("skipped: the tests that need {}: {cause:#}", needs.join(" or "));
    }
    tested?;
    let is_in_ci = env::var("CI").is_ok_and(|value| value == "true");
    ensure!(missing.is_empty() || !is_in_ci, "in CI no test may be skipped");
    Ok(())
}

fn install() -> Vec<Missing> {
    let attempts: [(&[&str], Result<()>); _] = [
        (&["pytest"], runners::python().map(drop)),
        (&["Python's frameworks"], runners::frameworks().map(drop)),
        (&["Vitest", "Jest", "Playwright", "Mocha"], runners::javascript()),
        (&["Go", "CTest"], runners::programs()),
        (&["gotestsum"], runners::gotestsum()),
        (&["Maven", "Gradle"], jvm::install(".", &runners::home("jvm"))),
        (&["SeaweedFS"], runners::install_programs("s3.txt", &runners::home("s3"))),
        (&["nextest"], runners::nextest()),
        (&["nextest 0.9.116"], runners::check_nextest(runners::NEXTEST_WITH_COVERAGE)),
        (&["strace"], workspace::stdout(Command::new("strace").arg("true")).map(drop)),
        (&["../shared"], check_reference_data()),
        (&[PYTHON_PACKAGE], python_package::install().map(drop)),
    ];
    let mut missing = Vec::new();
    for (needs, attempt) in attempts {
        if let Err(cause) = attempt {
            missing.push(Missing { needs, cause });
        }
    }
    missing
}

fn check_reference_data() -> Result<()> {
    ensure!(workspace::root().join("../shared").is_dir(), "it is not beside the checkout");
    Ok(())
}

fn slow_repeats() -> Vec<String> {
    let mut tests = Vec::new();
    for (rule, runners) in SLOW_REPEATS {
        tests.extend(runners.iter().map(|runner| format!("contract::{runner}::{rule}")));
    }
    tests
}

fn test(missing: &[&str], args: &Args) -> Result<()> {
    let filters = &args.filters;
    let mut skipped = needs::tests_that_need(missing, &["--tests"])?;
    if !args.thorough && filters.is_empty() {
        let repeats = slow_repeats();
        eprintln!(
            "left out: {} slow repeats of the contract, which `--thorough` adds",
            repeats.len()
        );
        skipped.extend(repeats);
    }
    let mut tested = if missing.contains(&"nextest") {
        with_cargo(&skipped, filters)
    } else {
        with_nextest(&skipped, filters)
    };
    if filters.is_empty() && !missing.contains(&PYTHON_PACKAGE) {
        tested = tested.and(python_package::test());
    }
    tested
}

fn with_cargo(skipped: &[String], filters: &[String]) -> Result<()> {
    let mut cargo = workspace::cargo();
    cargo.args(["test", "--workspace", "--no-fail-fast", "--", "--include-ignored"]);
    for test in skipped {
        cargo.args(["--skip", test]);
    }
    workspace::run(cargo.args(filters))
}

/// prio orders its own tests.
fn with_nextest(skipped: &[String], filters: &[String]) -> Result<()> {
    let mut prio = Command::new(workspace::prio()?);
    prio.current_dir(workspace::root()).env("PATH", runners::path_with_nextest()?);
    prio.args(["run", "--", "cargo", "nextest", "run", "--workspace", "--no-fail-fast"]);
    prio.arg("--run-ignored=all");
    if !skipped.is_empty() {
        prio.args(["-E", &needs::all_but(skipped)]);
    }
    workspace::run(prio.args(filters))?;
    // nextest runs no doctests.
    if filters.is_empty() {
        workspace::run(workspace::cargo().args(["test", "--workspace", "--doc", "--quiet"]))?;
    }
    Ok(())
}
