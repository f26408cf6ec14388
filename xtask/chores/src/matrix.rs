//! The tests of `prio run` against each end of the ranges of versions that prio supports.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, iter};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use xtask::workspace;

use crate::test::{jvm, needs, runners};

/// Test `prio run` with the oldest and the newest Python, Node and runners; it needs micromamba
#[derive(clap::Args)]
pub struct Args {
    /// Which end [default: both]
    end: Option<End>,

    /// Only install the runners
    #[arg(long)]
    install_only: bool,

    /// Passed on to nextest, such as a part of a test's name
    #[arg(last = true)]
    filters: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum End {
    Oldest,
    Newest,
}

impl End {
    /// Also the folder of its pins in `tests/runners/`.
    fn name(self) -> &'static str {
        match self {
            End::Oldest => "oldest",
            End::Newest => "newest",
        }
    }

    /// The runners of which the usual pins are this end, so that `cargo test-all` has tested it.
    fn among_usual_pins(self) -> &'static [&'static str] {
        match self {
            // Even the oldest Playwright takes a newer Node than the oldest.
            End::Oldest => &["Playwright", "SeaweedFS", "gotestsum"],
            End::Newest => &["Go", "CTest", "nextest", "Maven", "Gradle", "SeaweedFS"],
        }
    }

    /// The versions that some tests need, and that this end is too old for.
    fn too_old_for(self) -> &'static [&'static str] {
        match self {
            End::Oldest => &["Vitest 3", "nextest 0.9.116", "CTest 3.29"],
            End::Newest => &[],
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let ends = args.end.map_or(End::value_variants().to_vec(), |end| vec![end]);
    let mut failed = Vec::new();
    for end in ends {
        let folder = workspace::target().join("matrix").join(end.name());
        install(end, &folder)?;
        if !args.install_only && !passes(end, &folder, &args.filters)? {
            failed.push(end.name());
        }
    }
    ensure!(failed.is_empty(), "tests fail with the {} versions", failed.join(" and the "));
    Ok(())
}

fn install(end: End, folder: &Path) -> Result<()> {
    let pins = end.name();
    runners::nextest()?;
    runners::install_programs(&format!("{pins}/conda.txt"), &folder.join("conda"))?;
    let python = folder.join("conda/bin/python").display().to_string();
    runners::install_python(&python, &format!("{pins}/requirements.txt"), &folder.join("python"))?;
    runners::install_python(
        &python,
        &format!("{pins}/frameworks.txt"),
        &folder.join("frameworks"),
    )?;
    if end == End::Oldest {
        jvm::install(pins, &folder.join("jvm"))?;
    }
    let mut npm = Command::new("npm");
    npm.env("PATH", path_with_programs_of(folder)?);
    runners::install_javascript(npm, pins, &folder.join("node"))
}

fn path_with_programs_of(folder: &Path) -> Result<OsString> {
    let usual = runners::path_with_nextest()?;
    Ok(env::join_paths(iter::once(folder.join("conda/bin")).chain(env::split_paths(&usual)))?)
}

fn passes(end: End, folder: &Path, filters: &[String]) -> Result<bool> {
    let left_out = [end.among_usual_pins(), end.too_old_for()].concat();
    eprintln!("left out: the tests that need {}", left_out.join(" or "));
    let skipped = needs::Needs::list(&["--test", "run"])?.tests_that_need(&left_out);

    let mut tests = workspace::cargo();
    tests.env("PATH", path_with_programs_of(folder)?).env("TEST_RUNNERS", folder);
    // A test that is not ignored uses no runner.
    tests.args(["nextest", "run", "--workspace", "--test", "run", "--run-ignored=only"]);
    tests.args(["--no-fail-fast", "-E", &needs::all_but(&skipped)]).args(filters);
    Ok(tests.status()?.success())
}
