//! Every test of the project, against the real runners.

mod choice;
pub mod jvm;
pub mod needs;
mod python_package;
pub mod runners;

use std::env;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::workspace;

use self::choice::Part;

const PYTHON_PACKAGE: &str = "NumPy and its kin";

/// Install the pinned test runners under target/, and run every kind of test
#[derive(clap::Args)]
pub struct Args {
    /// Only install the runners, after which `cargo test -- --include-ignored` finds them
    #[arg(long)]
    install_only: bool,

    /// Run the tests with runners and public data that are otherwise left out, which takes long
    #[arg(long, conflicts_with = "filters")]
    rest: bool,

    /// Passed on to nextest, such as a part of a test's name. No test that it names is left out
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    filters: Vec<String>,
}

impl Args {
    fn part(&self) -> Part {
        if self.rest {
            Part::Rest
        } else if self.filters.is_empty() && !self.install_only {
            Part::Usual
        } else {
            Part::Named
        }
    }
}

/// What cannot be had here, in the words of the tests' `ignore` attributes.
struct Missing {
    needs: &'static [&'static str],
    cause: anyhow::Error,
}

pub fn run(args: Args) -> Result<()> {
    let missing = install(args.part());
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

fn install(part: Part) -> Vec<Missing> {
    let attempts: [(&[&str], Result<()>); _] = [
        (&["pytest"], runners::python().map(drop)),
        (&["Python's frameworks"], runners::frameworks().map(drop)),
        (&["Vitest", "Jest", "Playwright", "Mocha"], runners::javascript()),
        (&["Go", "CTest"], runners::programs()),
        // It has to be built, and the sample has no test of it.
        (&["gotestsum"], if part == Part::Usual { Ok(()) } else { runners::gotestsum() }),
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

fn test(missing: &[&str], args: &Args) -> Result<()> {
    let part = args.part();
    let skipped = part.left_out(missing)?;
    let mut tested = if missing.contains(&"nextest") {
        with_cargo(part, &skipped, &args.filters)
    } else {
        with_nextest(part, &skipped, &args.filters)
    };
    if part == Part::Usual && !missing.contains(&PYTHON_PACKAGE) {
        tested = tested.and(python_package::test());
    }
    tested
}

fn with_cargo(part: Part, skipped: &[String], filters: &[String]) -> Result<()> {
    let mut cargo = workspace::cargo();
    cargo.args(["test", "--workspace", "--no-fail-fast", "--"]);
    cargo.arg(if part == Part::Rest { "--ignored" } else { "--include-ignored" });
    for test in skipped {
        cargo.args(["--skip", test]);
    }
    ensure!(cargo.args(filters).status()?.success(), "tests have failed");
    Ok(())
}

/// prio orders its own tests.
fn with_nextest(part: Part, skipped: &[String], filters: &[String]) -> Result<()> {
    let mut prio = Command::new(workspace::prio()?);
    prio.current_dir(workspace::root()).env("PATH", runners::path_with_nextest()?);
    prio.args(["run", "--", "cargo", "nextest", "run", "--workspace", "--no-fail-fast"]);
    prio.arg(if part == Part::Rest { "--run-ignored=only" } else { "--run-ignored=all" });
    if !skipped.is_empty() {
        prio.args(["-E", &needs::all_but(skipped)]);
    }
    ensure!(prio.args(filters).status()?.success(), "tests have failed");
    // nextest runs no doctests.
    if part == Part::Usual {
        workspace::run(workspace::cargo().args(["test", "--workspace", "--doc", "--quiet"]))?;
    }
    Ok(())
}
